//! `cargo xtask stubs`: `wovm` for every target, from any host.

use anyhow::{Context, Result};
use wo_format::Target;
use xshell::Shell;

use crate::compile::{Binary, cross_build};

pub const DIRECTORY: &str = "target/stubs";

#[derive(clap::Args)]
pub struct Args {
    /// Build only these stubs
    #[arg(long, value_delimiter = ',', value_parser = parse_target)]
    target: Vec<Target>,
}

pub fn parse_target(name: &str) -> Result<Target> {
    Target::parse(name)
        .with_context(|| format!("the targets are {}", Target::ALL.map(Target::name).join(", ")))
}

pub fn run(shell: &Shell, args: Args) -> Result<()> {
    build(shell, if args.target.is_empty() { &Target::ALL } else { &args.target })
}

/// Leaves the stubs that `targets` need in [`DIRECTORY`].
pub fn build(shell: &Shell, targets: &[Target]) -> Result<()> {
    let directory = shell.create_dir(DIRECTORY)?;
    let is_needed = |stub: &Target| targets.iter().any(|target| target.stub_target() == *stub);
    for target in Target::ALL.into_iter().filter(is_needed) {
        let built = cross_build(shell, &STUB, target)?;
        let stub = directory.join(target.stub_file_name());
        shell.remove_path(&stub)?;
        shell.copy_file(built, &stub)?;
        eprintln!(
            "{target:<12} {:>7} bytes  {DIRECTORY}/{}",
            stub.metadata()?.len(),
            target.stub_file_name()
        );
    }
    Ok(())
}

/// Panic messages, with the formatting that they bring along, would add a tenth to a stub. SHA-256 is rolled up
/// for the processors that have no instructions for it.
const STUB: Binary = Binary {
    name: "wovm",
    profile: "stub",
    cargo_flags: &["--no-default-features"],
    rustc_flags: &["-Zunstable-options", "-Cpanic=immediate-abort", "--cfg=sha2_backend_soft=\"compact\""],
};
