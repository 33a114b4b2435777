//! The woc command line: it reads projects, drives the compiler's phases, and does all of their I/O.

mod commands;
mod failure;
mod options;
mod packaging;
mod pipeline;
mod project;
mod report;

use std::process::ExitCode;

use commands::CommandLine;

pub fn main() -> ExitCode {
    let CommandLine { command, message_format } = CommandLine::read();
    command.run().unwrap_or_else(|failure| {
        report::failure(&failure, message_format);
        failure.status()
    })
}
