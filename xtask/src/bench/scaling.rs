//! The `scaling` section: `tests/bench/scaling` times the builtins and judges them itself.

use std::process::Stdio;

use anyhow::{Result, ensure};

use super::Bench;

pub fn run(bench: &Bench) -> Result<()> {
    eprintln!("Running scaling");
    let scratch = bench.shell.create_temp_dir()?;
    // The table comes on standard error, since one of the cases prints.
    let ran = bench.app("scaling", scratch.path())?.command().stdout(Stdio::null()).output()?;
    println!("## Scaling of the builtins\n\n```\n{}```\n", String::from_utf8_lossy(&ran.stderr));
    ensure!(ran.status.success(), "scaling ended with {}", ran.status);
    Ok(())
}
