//! `woc --emit`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use wo_packager::{Mode, Outputs};

use crate::failure::{Failure, Outcome};
use crate::options::{CompileArgs, ProjectPath};
use crate::packaging::PackArgs;
use crate::pipeline::{self, Purpose};
use crate::project::check_output_name;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,

    /// The image to write [default: target/NAME.wob]
    #[arg(short, long, value_name = "OUT.wob")]
    output: Option<PathBuf>,

    #[command(flatten)]
    compile: CompileArgs,

    #[command(flatten)]
    pack: PackArgs,
}

pub fn run(args: Args) -> Outcome {
    let project = args.project.open()?;
    let targets = args.pack.targets(&project)?;
    let compiled = pipeline::compile(&project, &args.compile, Purpose::Image)?;
    targets.supported_by(&compiled.checked)?;

    let path =
        args.output.unwrap_or_else(|| project.target_directory().join(format!("{}.wob", project.name)));
    check_output_name(&path)?;
    let mut outputs = Outputs::new(project.inputs);
    outputs
        .create(&path, Mode::Data)?
        .write_all(&compiled.image)
        .map_err(|error| Failure::io("write", &path, error))?;
    outputs.commit()?;
    Ok(ExitCode::SUCCESS)
}
