//! The project's own tasks.

mod accept;
#[cfg(target_os = "linux")]
mod bench;
mod compile;
mod demo;
mod dist;
mod example;
mod fuzz;
mod lint;
mod stubs;
mod tally;
mod test;
mod tools;

use std::path::Path;

use anyhow::Result;
use clap::Parser;
use xshell::Shell;

/// The project's own tasks
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Compile the pricing example into one file, move it to an empty directory and run it
    Demo,
    /// Run every test, and say which were skipped for want of a stub or a tool
    Test(test::Args),
    /// Check formatting, and run the linters for Rust, shell, Python and JavaScript
    Lint,
    /// Check a release build against the project's requirements, Valgrind included
    Accept,
    /// Measure speed, memory, size and build time beside C, Go, Bun and Lua
    #[cfg(target_os = "linux")]
    Bench(bench::Args),
    /// Install Wasmtime, Bun, Deno and PowerShell under target/tools, for the tests
    Tools,
    /// Cross-build wovm into target/stubs, installing what that needs
    Stubs(stubs::Args),
    /// Build and check a release of the toolchain, into target/distrib
    Dist(dist::Args),
    /// The build command in dist/dist.toml
    #[command(hide = true)]
    DistBinaries,
    /// Run 100,000 generated programs, and ten minutes of mutants for each parser
    Fuzz(fuzz::Args),
}

fn main() -> Result<()> {
    let task = Task::parse();
    let shell = Shell::new()?;
    shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace"));
    match task {
        Task::Demo => demo::run(&shell),
        Task::Test(args) => test::run(&shell, args),
        Task::Lint => lint::run(&shell),
        Task::Accept => accept::run(&shell),
        #[cfg(target_os = "linux")]
        Task::Bench(args) => bench::run(&shell, args),
        Task::Tools => tools::run(&shell),
        Task::Stubs(args) => stubs::run(&shell, args),
        Task::Dist(args) => dist::run(&shell, args),
        Task::DistBinaries => dist::binaries::run(&shell),
        Task::Fuzz(args) => fuzz::run(&shell, args),
    }
}
