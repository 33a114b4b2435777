//! `woc verify`.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::failure::Outcome;
use crate::packaging::Built;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    /// An app for any target, or a `.wob`
    file: PathBuf,
}

pub fn run(args: Args) -> Outcome {
    Built::read(&args.file)?.verify()?;
    report::print(format!("{} is intact\n", args.file.display()))?;
    Ok(ExitCode::SUCCESS)
}
