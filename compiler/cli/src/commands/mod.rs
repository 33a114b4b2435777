//! The commands, one to a file.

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

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

use crate::failure::Outcome;
use crate::options::MessageFormat;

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
        let mut args: Vec<OsString> = std::env::args_os().collect();
        // Options may come before the command they belong to, as in `woc -D DEBUG build`.
        if let Some(position) = late_command(&args) {
            args[1..=position].rotate_right(1);
        }
        mark_bare_smoke(&mut args);
        CommandLine::try_parse_from(args).unwrap_or_else(|error| {
            if error.use_stderr() || std::io::IsTerminal::is_terminal(&std::io::stdout()) {
                error.exit();
            }
            // Clap would not notice that its help could not be written.
            let printed = crate::report::print(error.render().to_string());
            let printed =
                printed.inspect_err(|failure| crate::report::failure(failure, MessageFormat::Human));
            std::process::exit(if printed.is_ok() { 0 } else { 2 })
        })
    }
}

/// `--smoke` takes a value that may start with `-`, but never one of the command's own options.
fn mark_bare_smoke(args: &mut [OsString]) {
    let Some(position) = args.iter().position(|arg| arg == "--smoke").filter(|_| args[1] == "dist") else {
        return;
    };
    let next = args.get(position + 1).map(|arg| arg.to_string_lossy()).unwrap_or_default();
    let name = next.split('=').next().unwrap_or_default();
    let woc = CommandLine::command();
    let mut options =
        woc.get_arguments().chain(woc.find_subcommand("dist").into_iter().flat_map(|it| it.get_arguments()));
    if options.any(|option| is_spelt(name, option.get_short(), option.get_long())) {
        args[position] = "--smoke=".into();
    }
}

fn is_spelt(word: &str, short: Option<char>, long: Option<&str>) -> bool {
    short.is_some_and(|short| word == format!("-{short}"))
        || long.is_some_and(|long| word == format!("--{long}"))
}

/// The position of a command that has only its own options before it.
fn late_command(args: &[OsString]) -> Option<usize> {
    if !args.get(1)?.as_encoded_bytes().starts_with(b"-") {
        return None;
    }
    let woc = CommandLine::command();
    let options =
        || woc.get_arguments().chain(woc.get_subcommands().flat_map(|command| command.get_arguments()));
    let mut words = args.iter().map(|arg| arg.to_string_lossy()).enumerate().skip(1);
    while let Some((position, word)) = words.next().filter(|(_, word)| word != "--") {
        if woc.get_subcommands().any(|it| it.get_name() == word || is_spelt(&word, None, it.get_long_flag()))
        {
            return Some(position);
        }
        if options()
            .any(|it| it.get_action().takes_values() && is_spelt(&word, it.get_short(), it.get_long()))
        {
            words.next();
        }
    }
    None
}
