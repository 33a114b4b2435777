//! Finding tools, running commands, and saying what should have come of them.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs, thread};

use super::{Attempt, Missing};
use crate::support::process::{self, Outcome};

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// A program from `target/tools/*/bin`, or from PATH.
pub fn tool(name: &str) -> Attempt<Command> {
    let installed =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/target/tools")).into_iter().flatten().flatten();
    let path = env::var_os("PATH").unwrap_or_default();
    let directories = installed.map(|entry| entry.path().join("bin")).chain(env::split_paths(&path));
    let found = directories.map(|directory| directory.join(name)).find(|program| program.is_file());
    found.map(Command::new).ok_or_else(|| Missing(name.into()))
}

/// `sh -c`, whose further arguments are `$1` and on.
pub fn shell(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-ec", script, "sh"]);
    command
}

/// `unshare` with these options, as the root of a user namespace, which needs no privilege.
pub fn in_namespace(options: &[&str]) -> Attempt<Command> {
    let unshare = || {
        tool("unshare").map(|mut command| {
            command.arg("--map-root-user").args(options);
            command
        })
    };
    if unshare()?.arg("true").run().status.success() {
        unshare()
    } else {
        Err(Missing("a user namespace".into()))
    }
}

pub fn wine() -> Attempt<Command> {
    static PREFIX_IS_MADE: OnceLock<()> = OnceLock::new();
    let wine = || {
        tool("wine").map(|mut command| {
            command.env("WINEPREFIX", Path::new(env!("CARGO_TARGET_TMPDIR")).join("wine"));
            command.env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", "mscoree,mshtml=");
            command
        })
    };
    let mut first = wine()?;
    PREFIX_IS_MADE.get_or_init(|| drop(first.args(["cmd", "/c", "exit"]).run()));
    wine()
}

pub trait Run {
    fn run(&mut self) -> Outcome;

    /// Adds another command, with its arguments and environment, for this one to start.
    fn then(&mut self, inner: &Command) -> &mut Self;

    /// The stdout of a command that must succeed.
    #[track_caller]
    fn succeeds(&mut self) -> String {
        let outcome = self.run();
        assert!(outcome.status.success(), "{}", outcome.describe());
        outcome.stdout
    }
}

impl Run for Command {
    fn run(&mut self) -> Outcome {
        loop {
            match process::run(self, "", TIME_LIMIT) {
                Ok(outcome) => return outcome,
                // Another test's child holds a file that we wrote, between its fork and its exec.
                Err(failed) if failed.message().is_some_and(|text| text.contains("Text file busy")) => {
                    thread::yield_now()
                }
                Err(failed) => panic!("{}", failed.message().unwrap_or_default()),
            }
        }
    }

    fn then(&mut self, inner: &Command) -> &mut Command {
        let variables = inner.get_envs().filter_map(|(name, value)| Some((name, value?)));
        self.arg(inner.get_program()).args(inner.get_args()).envs::<_, &OsStr, &OsStr>(variables)
    }
}

pub trait Checks {
    fn describe(&self) -> String;
    /// It succeeded, with exactly this on stdout and nothing on stderr.
    fn prints(&self, expected: &str);
    /// It ended with this status, and with all of these words on stderr.
    fn fails(&self, status: i32, words: &[&str]);
}

impl Checks for Outcome {
    fn describe(&self) -> String {
        format!("{}\n--- stdout\n{:.2000}\n--- stderr\n{:.2000}", self.status, self.stdout, self.stderr)
    }

    #[track_caller]
    fn prints(&self, expected: &str) {
        let is_right = self.status.success() && self.stdout == expected && self.stderr.is_empty();
        assert!(is_right, "expected {expected:.2000?}, but got {}", self.describe());
    }

    #[track_caller]
    fn fails(&self, status: i32, words: &[&str]) {
        let is_right =
            self.status.code() == Some(status) && words.iter().all(|word| self.stderr.contains(word));
        assert!(is_right, "expected status {status} and {words:?}, but got {}", self.describe());
    }
}
