//! `woc check`.

use std::process::ExitCode;

use crate::failure::Outcome;
use crate::options::{CompileArgs, ProjectPath};
use crate::packaging::PackArgs;
use crate::{pipeline, report};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,

    #[command(flatten)]
    compile: CompileArgs,

    #[command(flatten)]
    pack: PackArgs,
}

pub fn run(args: Args) -> Outcome {
    let project = args.project.open()?;
    let targets = args.pack.targets(&project)?;
    let targets = targets.supported_by(&pipeline::check(&project, &args.compile)?)?;
    report::lines(targets.describe_left_out())?;
    args.pack.assets(&project, &[])?;
    Ok(ExitCode::SUCCESS)
}
