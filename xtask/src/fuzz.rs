//! The long runs of `tests/fuzz`.

use anyhow::Result;
use xshell::{Shell, cmd};

#[derive(clap::Args)]
pub struct Args {
    /// One command for wo-fuzz, such as `programs --seed 7` [default: `programs`, then `parsers`]
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<String>,
}

pub fn run(shell: &Shell, Args { command }: Args) -> Result<()> {
    let commands = if command.is_empty() {
        vec![vec!["programs".into()], vec!["parsers".into()]]
    } else {
        vec![command]
    };
    for command in commands {
        cmd!(shell, "cargo run --release --package wo-fuzz -- {command...}").run()?;
    }
    Ok(())
}
