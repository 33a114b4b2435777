//! `woc check`.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::failure::Outcome;
use crate::options::CompileArgs;
use crate::pipeline;
use crate::project::Project;

#[derive(clap::Args)]
pub struct Args {
    /// A `.wo` file or a project's directory
    #[arg(default_value = ".")]
    path: PathBuf,

    #[command(flatten)]
    compile: CompileArgs,
}

pub fn run(args: Args) -> Outcome {
    pipeline::check(&Project::open(&args.path)?, &args.compile)?;
    Ok(ExitCode::SUCCESS)
}
