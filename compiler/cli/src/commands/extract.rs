//! `woc extract`.

use std::path::PathBuf;
use std::process::ExitCode;

use wo_packager::{Artifact, read_file};

use crate::failure::Outcome;
use crate::report::{self, counted};

#[derive(clap::Args)]
pub struct Args {
    /// An app, for any target
    file: PathBuf,

    /// Where to write `app.wob` and `assets/`
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

pub fn run(args: Args) -> Outcome {
    let artifact = Artifact::parse(&args.file, read_file(&args.file)?)?;
    let count = wo_packager::extract(&artifact, &args.output)?;
    report::print(format!("extracted {} into {}\n", counted(count, "file"), args.output.display()))?;
    Ok(ExitCode::SUCCESS)
}
