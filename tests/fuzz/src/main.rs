//! The fuzzers. `docs/fuzzing.md` says how to run them.

mod child;
mod compiler;
mod corpus;
mod edits;
mod growth;
mod parsers;
mod programs;

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use parsers::Parser as Target;

/// As in `woc`, for speed.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// How many children run at once [default: one for each core]
    #[arg(long, global = true)]
    jobs: Option<NonZero<usize>>,
    /// Where failing inputs are kept
    #[arg(long, global = true, default_value = "target/fuzz")]
    keep: PathBuf,
}

#[derive(Subcommand)]
enum Command {
    /// Compare every engine on generated programs
    Programs(programs::Args),
    /// Feed mutated inputs to the parsers
    Parsers(parsers::Args),
    /// Feed one file to a parser
    Feed { parser: Target, file: PathBuf },
    /// Feed inputs from a seed on, for a moment, writing each to a file first
    #[command(hide = true)]
    Burst { parser: Target, seed: u64, most: u64, file: PathBuf },
    /// Check that compile times grow in proportion to programs
    Growth { shapes: Vec<String> },
    /// Time each phase on one file
    #[command(hide = true)]
    Phases { file: PathBuf },
    /// Print the source that a seed makes
    Generate {
        seed: u64,
        #[arg(long, default_value = "grammar")]
        from: programs::Origin,
    },
    /// Remove from a file what the compiler refuses, and run the rest in every mode
    Modes {
        file: PathBuf,
        #[command(flatten)]
        options: programs::modes::Options,
    },
}

fn main() -> ExitCode {
    let CommandLine { command, jobs, keep } = CommandLine::parse();
    let jobs = jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let mut is_well = true;
    match command {
        Command::Programs(args) => is_well = programs::fuzz(&args, jobs, &keep),
        Command::Parsers(args) => is_well = parsers::fuzz(&args, jobs, &keep),
        Command::Feed { parser, file } => child::work(move || parsers::feed_file(parser, &file)),
        Command::Burst { parser, seed, most, file } => {
            child::work(move || parsers::burst(parser, seed, most, &file))
        }
        Command::Growth { shapes } => is_well = growth::check(&shapes),
        Command::Phases { file } => child::work(move || growth::time_phases(&file)),
        Command::Generate { seed, from } => print!("{}", from.batch(seed).source),
        Command::Modes { file, options } => child::work(move || programs::modes::run_all(&file, options)),
    }
    if is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
