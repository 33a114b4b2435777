//! The project's own tasks.

mod fuzz;
mod stubs;
mod tools;

use std::path::Path;

use anyhow::Result;
use clap::Parser;
use xshell::Shell;

/// The project's own tasks
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Cross-build wovm into target/stubs, installing what that needs
    Stubs(stubs::Args),
    /// Run 100,000 generated programs, and ten minutes of mutants for each parser
    Fuzz(fuzz::Args),
}

fn main() -> Result<()> {
    let task = Task::parse();
    let shell = Shell::new()?;
    shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace"));
    match task {
        Task::Stubs(args) => stubs::run(&shell, args),
        Task::Fuzz(args) => fuzz::run(&shell, args),
    }
}
