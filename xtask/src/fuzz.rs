//! The long runs of `tests/fuzz`.

use anyhow::Result;
use xshell::{Shell, cmd};

const LONG_RUNS: [&str; 4] =
    ["programs", "programs --from places", "programs --from corpus --count 20000", "parsers"];

#[derive(clap::Args)]
pub struct Args {
    /// One command for wo-fuzz, such as `programs --seed 7` [default: programs from each origin, then parsers]
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<String>,
}

pub fn run(shell: &Shell, Args { command }: Args) -> Result<()> {
    let commands = if command.is_empty() {
        LONG_RUNS.map(|run| run.split(' ').map(String::from).collect()).into()
    } else {
        vec![command]
    };
    for command in commands {
        cmd!(shell, "cargo run --release --package wo-fuzz -- {command...}").run()?;
    }
    Ok(())
}
