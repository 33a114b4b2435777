//! `woc --dump-bc`.

use std::process::ExitCode;

use crate::failure::{Failure, Outcome};
use crate::options::{CompileArgs, ProjectPath};
use crate::pipeline::{self, Purpose};
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,

    #[command(flatten)]
    compile: CompileArgs,
}

pub fn run(args: Args) -> Outcome {
    let image = match args.project.image()? {
        Some(image) => image,
        None => pipeline::compile(&args.project.open()?, &args.compile, Purpose::Image)?.image,
    };
    let listing = wo_emit::disassemble(&image);
    report::print(
        listing.map_err(|error| Failure::new(format!("{} {error}", args.project.path.display())))?,
    )?;
    Ok(ExitCode::SUCCESS)
}
