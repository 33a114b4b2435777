//! `woc completions`.

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use super::CommandLine;
use crate::failure::Outcome;
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  woc completions bash > ~/.local/share/bash-completion/completions/woc")]
pub struct Args {
    /// The shell that will load the script
    shell: Shell,
}

pub fn run(args: Args) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut CommandLine::command(), "woc", &mut script);
    report::print(script)?;
    Ok(ExitCode::SUCCESS)
}
