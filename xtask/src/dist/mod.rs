//! `cargo xtask dist`: builds a release of the toolchain, tries every file in it, and only then calls it one.

mod assemble;
pub mod binaries;
mod checks;
mod table;

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use wo_format::{Os, Target};
use wo_packager::release::Product;
use xshell::Shell;

use crate::stubs;

const DIRECTORY: &str = "target/distrib";
/// Where the files wait until every check has passed.
const CANDIDATE: &str = "target/distrib.unchecked";
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// `repository` in the workspace's Cargo.toml, or nothing.
const REPOSITORY: &str = env!("CARGO_PKG_REPOSITORY");

#[derive(clap::Args)]
pub struct Args {
    /// Release woc only for these targets; each still carries every stub
    #[arg(long, value_delimiter = ',', value_parser = native_target)]
    target: Vec<Target>,

    /// Leave out the corpus and the conformance registry on every target
    #[arg(long)]
    quick: bool,

    /// Release the stubs in this directory, and build none
    #[arg(long, value_name = "DIR")]
    stubs: Option<PathBuf>,

    /// The tag that is about to be published, which must be this version's
    #[arg(long)]
    tag: Option<String>,
}

fn native_target(name: &str) -> Result<Target> {
    let target = stubs::parse_target(name)?;
    ensure!(target.os() != Os::Wasi, "woc itself does not run on {target}");
    Ok(target)
}

pub fn run(shell: &Shell, args: Args) -> Result<()> {
    if let Some(tag) = &args.tag {
        ensure!(*tag == format!("v{VERSION}"), "the tag is {tag}, but Cargo.toml has version {VERSION}");
        ensure!(!REPOSITORY.is_empty(), "set `repository` in Cargo.toml: the installers download from there");
    }
    let base_url = format!("{}/releases/download/v{VERSION}", REPOSITORY.trim_end_matches('/'));
    let product = Product {
        name: "writeonce",
        version: Some(VERSION),
        programs: &["woc", "wovm"],
        base_url: (!REPOSITORY.is_empty()).then_some(&base_url),
    };
    let (directory, candidate) = (shell.current_dir().join(DIRECTORY), shell.current_dir().join(CANDIDATE));
    shell.remove_path(&directory)?;
    shell.remove_path(&candidate)?;
    let progress = Progress(Instant::now());

    if args.stubs.is_none() {
        progress.report("building the stubs");
        stubs::build(shell, &Target::ALL)?;
    }
    let stubs = shell.current_dir().join(args.stubs.unwrap_or_else(|| stubs::DIRECTORY.into()));
    progress.report("building woc");
    let targets = assemble::run(shell, product, &args.target, &stubs, &candidate)?;

    let passed = checks::run(shell, product, &candidate, &targets, args.quick, &progress);
    if passed.is_ok() {
        fs::rename(&candidate, &directory)?;
        progress.report(&format!("the release is in {DIRECTORY}"));
    }
    shell.remove_path(&candidate)?;
    passed.map_err(|error| error.context("there is no release"))
}

struct Progress(Instant);

impl Progress {
    fn report(&self, step: &str) {
        let seconds = self.0.elapsed().as_secs();
        eprintln!("[{:2}:{:02}] {step}", seconds / 60, seconds % 60);
    }
}
