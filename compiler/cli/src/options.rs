//! The options of every command that compiles.

use std::fs;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::failure::{Failure, Outcome};
use crate::project::Project;

#[derive(Args, Clone, Debug)]
pub struct ProjectPath {
    /// A `.wo` file or a project's directory
    #[arg(default_value = ".")]
    pub path: PathBuf,
}

impl ProjectPath {
    pub fn open(&self) -> Outcome<Project> {
        Project::open(&self.path)
    }

    /// The contents, if the path names a `.wob` rather than sources.
    pub fn image(&self) -> Outcome<Option<Vec<u8>>> {
        let is_image =
            self.path.extension().is_some_and(|extension| extension == "wob") && !self.path.is_dir();
        is_image
            .then(|| fs::read(&self.path).map_err(|error| Failure::io("read", &self.path, error)))
            .transpose()
    }
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Compiler options")]
pub struct CompileArgs {
    /// Make `#if FLAG` hold; may be repeated
    #[arg(short = 'D', value_name = "FLAG", value_parser = flag)]
    pub flags: Vec<String>,

    /// How the program is executed [default: native on Linux and Windows, unless `run` would start sooner without]
    #[arg(long, value_enum)]
    pub engine: Option<Engine>,

    /// Write what each phase produces into DIR
    #[arg(long, value_name = "DIR")]
    pub dump_dir: Option<PathBuf>,

    /// Run under the heap audit, which reports leaks and memory errors
    #[arg(long)]
    pub audit: bool,

    /// Leave out the optimiser
    #[arg(long, alias = "no-optimize")]
    pub no_optimise: bool,

    #[arg(from_global)]
    pub message_format: MessageFormat,
}

impl CompileArgs {
    /// A debug build of `woc` verifies Core IR after every pass.
    pub fn optimiser(&self) -> wo_optimise::Options {
        wo_optimise::Options { optimise: !self.no_optimise, verify: cfg!(debug_assertions) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Engine {
    Native,
    Bytecode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    Human,
    Json,
}

fn flag(text: &str) -> Result<String, &'static str> {
    let is_name = text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    if is_name { Ok(text.to_owned()) } else { Err("a flag is a name such as `DEBUG`, and has no value") }
}
