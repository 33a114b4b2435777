//! Why a command stopped, and the exit status that says so.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

pub type Outcome<T = ExitCode> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The program has errors, which have been reported. Status 1.
    Reported,
    /// The program compiles, but failed when it was tried. Status 1.
    Program(String),
    /// The command line, `wo.toml` or a file was at fault. Status 2.
    Usage { message: String, help: Option<String> },
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Failure {
        Failure::Usage { message: message.into(), help: None }
    }

    /// "cannot `verb` `path`: the system's reason".
    pub fn io(verb: &str, path: &Path, error: impl Display) -> Failure {
        let error = error.to_string();
        let reason = error.split(" (os error").next().unwrap_or(&error);
        Failure::new(format!("cannot {verb} `{}`: {reason}", path.display()))
    }

    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Failure {
        match self {
            Failure::Usage { message, .. } => Failure::Usage { message, help: Some(help.into()) },
            Failure::Reported | Failure::Program(_) => self,
        }
    }

    pub fn status(&self) -> ExitCode {
        ExitCode::from(match self {
            Failure::Reported | Failure::Program(_) => 1,
            Failure::Usage { .. } => 2,
        })
    }
}

/// For errors that already name their cause and their file.
impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure::new(error.to_string())
    }
}
