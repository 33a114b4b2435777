//! The options of every command that compiles.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Compiler options")]
pub struct CompileArgs {
    /// Make `#if FLAG` hold; may be repeated
    #[arg(short = 'D', value_name = "FLAG", value_parser = flag)]
    pub flags: Vec<String>,

    /// How the program is executed [default: native, where the target has it]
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
