//! `cargo xtask bench`: measures writeonce and its peers side by side, and prints Markdown tables.

mod builds;
mod collector;
mod contender;
mod generate;
mod hello;
mod measure;
mod peak;
mod programs;
mod scaling;
mod shapes;
mod table;

use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use wo_format::Target;
use xshell::Shell;

use crate::compile::release_woc;
use crate::stubs;
use contender::{Contender, Toolchains};
use measure::Program;

const PROGRAMS: &str = "tests/bench";

#[derive(clap::Args)]
pub struct Args {
    /// The sections to run; the default is all of them
    sections: Vec<Section>,
    /// Run only these folders of tests/bench in `programs`
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    only: Vec<String>,
    /// How often to repeat each measurement
    #[arg(long, default_value_t = 5, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Use this woc and the stub that is in target/stubs, instead of building them
    #[arg(long, value_name = "PATH")]
    woc: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    /// Time and peak memory of the programs in tests/bench
    Programs,
    /// Size, start-up time and memory of the smallest app
    Hello,
    /// Build time of a small program, and of large generated ones
    Build,
    /// The builtins' cost per item as their input grows
    Scaling,
    /// The cycle collector's pauses
    Collector,
}

struct Bench<'a> {
    shell: &'a Shell,
    toolchains: Toolchains<'a>,
    only: Vec<String>,
    runs: usize,
}

pub fn run(shell: &Shell, args: Args) -> Result<()> {
    let host = Target::HOST;
    let woc = match args.woc {
        Some(woc) => path::absolute(woc)?,
        None => {
            stubs::build(shell, &[host])?;
            release_woc(shell)?
        }
    };
    ensure!(woc.is_file(), "there is no {}", woc.display());
    let stubs = shell.current_dir().join(stubs::DIRECTORY);
    if !stubs.join(host.stub_file_name()).exists() {
        println!(
            "There is no stub in {}, so these apps use the larger `wovm` beside `woc`.\n",
            stubs::DIRECTORY
        );
    }
    let _stubs = shell.push_env("WO_STUBS", stubs);

    let bench =
        Bench { shell, toolchains: Toolchains::new(shell, woc), only: args.only, runs: args.runs.into() };
    // Always in this order, so that small peaks of memory are measured while this process is small too.
    for section in Section::value_variants() {
        if args.sections.is_empty() || args.sections.contains(section) {
            match section {
                Section::Programs => programs::run(&bench)?,
                Section::Hello => hello::run(&bench)?,
                Section::Build => builds::run(&bench)?,
                Section::Scaling => scaling::run(&bench)?,
                Section::Collector => collector::run(&bench)?,
            }
        }
    }
    bench.toolchains.print_versions()
}

impl Bench<'_> {
    fn folder(&self, name: &str) -> PathBuf {
        self.shell.current_dir().join(PROGRAMS).join(name)
    }

    /// Builds a folder that has no ports.
    fn app(&self, name: &str, scratch: &Path) -> Result<Program> {
        let app = self.toolchains.prepare(Contender::Native, &self.folder(name), scratch, &[])?;
        Ok(app.expect("woc is never missing"))
    }
}
