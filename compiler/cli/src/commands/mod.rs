//! The commands, one to a file.

mod arguments;
mod build;
mod check;
mod completions;
mod dist;
mod dump_bc;
mod emit;
mod explain;
mod extract;
mod inspect;
mod new;
mod run;
mod targets;
mod test;
mod verify;

use std::io::{self, IsTerminal};
use std::{env, process};

use clap::{CommandFactory, Parser, Subcommand};

use crate::failure::Outcome;
use crate::options::MessageFormat;
use crate::report;

const GETTING_STARTED: &str = "\
Getting started:
  woc new hello      make a project in ./hello
  woc run hello      compile it and run it
  woc test hello     run its `test` blocks
  woc build hello    pack it into one executable
  woc dist hello     release it for every target

PATH is a `.wo` file, or a directory of them with an optional wo.toml.
`woc COMMAND --help` lists a command's options.

Exit status: 0 on success, 1 for errors in the program, 2 for usage and I/O.";

/// Compiles a .wo program and ships it as one file.
#[derive(Parser)]
#[command(name = "woc", bin_name = "woc", version, after_help = GETTING_STARTED, args_override_self = true)]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: Command,

    /// How errors are written to stderr; `json` is one object to a line
    #[arg(
        long,
        global = true,
        value_enum,
        value_name = "FORMAT",
        default_value = "human",
        display_order = 100
    )]
    pub message_format: MessageFormat,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a new project
    New(new::Args),
    /// Compile a program and run it, leaving no file
    Run(run::Args),
    /// Run a program's `test` blocks
    Test(test::Args),
    /// Compile a program into one executable, for this machine or any target
    Build(build::Args),
    /// Make a whole release: archives for every target, checksums and installers
    Dist(dist::Args),
    /// Report every diagnostic that a build would, and write nothing
    Check(check::Args),
    /// Explain a diagnostic code, with a wrong and a right example
    Explain(explain::Args),
    /// Describe an app or an image without running it
    Inspect(inspect::Args),
    /// Check every hash in an app or an image
    Verify(verify::Args),
    /// Write out the image and the assets of an app
    Extract(extract::Args),
    /// List the targets, and where each one's stub comes from
    Targets,
    /// Write the bytecode image alone, for wovm to run
    #[command(long_flag = "emit")]
    Emit(emit::Args),
    /// Print the disassembly of a program or a `.wob`
    #[command(long_flag = "dump-bc")]
    DumpBc(dump_bc::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Command::New(args) => new::run(args),
            Command::Run(args) => run::run(args),
            Command::Test(args) => test::run(args),
            Command::Emit(args) => emit::run(args),
            Command::DumpBc(args) => dump_bc::run(args),
            Command::Build(args) => build::run(args),
            Command::Dist(args) => dist::run(args),
            Command::Inspect(args) => inspect::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Extract(args) => extract::run(args),
            Command::Targets => targets::run(),
            Command::Check(args) => check::run(args),
            Command::Explain(args) => explain::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}

impl CommandLine {
    /// Reads this process's arguments. For `--help` or a usage error, it prints and exits.
    pub fn read() -> CommandLine {
        let args = arguments::prepare(env::args_os().collect(), CommandLine::command);
        CommandLine::try_parse_from(args).unwrap_or_else(|error| {
            if error.use_stderr() || io::stdout().is_terminal() {
                error.exit();
            }
            // Clap would not notice that its help could not be written.
            if let Err(failure) = report::print(error.render().to_string()) {
                report::failure(&failure, MessageFormat::Human);
                process::exit(2);
            }
            process::exit(0)
        })
    }
}
