//! `cargo xtask test`: every test in the workspace, with one tally at the end.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tally::tally;

#[derive(clap::Args)]
pub struct Args {
    /// Run only the tests whose names contain this
    filter: Option<String>,
}

pub fn run(shell: &Shell, Args { filter }: Args) -> Result<()> {
    let tally = tally(cmd!(shell, "cargo test --workspace --no-fail-fast -- {filter...}"), |line| {
        println!("{line}")
    })?;
    for (reason, count) in &tally.skips {
        println!("{count} skipped: {reason}");
    }
    if tally.skipped > 0 {
        println!("docs/testing.md says how to install the stubs and tools that tests can use");
    }
    tally.failures.iter().for_each(|name| println!("failed: {name}"));
    println!("{tally}");
    if tally.failed > 0 {
        // Returning an error would print it, and the tally has to be the last line.
        std::process::exit(1);
    }
    Ok(())
}
