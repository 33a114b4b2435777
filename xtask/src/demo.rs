//! `cargo xtask demo`: the pricing example is compiled, packed into one file, moved to an empty directory and run.

use anyhow::Result;
use xshell::Shell;

use crate::compile::release_woc;
use crate::example::{App, EXAMPLE, require_expected};

pub fn run(shell: &Shell) -> Result<()> {
    println!("1. Building woc and wovm, which takes a few minutes the first time");
    let woc = release_woc(shell)?;

    println!("\n2. woc build {EXAMPLE} -o pricing");
    let (app, took) = App::build(shell, &woc, &[])?;
    println!(
        "   one file of {} KB, in {:.1} ms",
        app.path.metadata()?.len() / 1000,
        took.as_secs_f64() * 1e3
    );

    let app = app.relocate(shell)?;
    println!("\n3. Moved to an empty directory, and run there: {}\n", app.path.display());
    let output = app.output(shell)?;
    print!("{output}");
    require_expected(shell, &output)
}
