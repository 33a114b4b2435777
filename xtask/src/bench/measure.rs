//! Runs a process, and says how long it took and how much memory it held.

use std::ffi::OsString;
use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::peak;

/// Below this, a child's peak may be only the pages that it was forked with, and is measured in a second run.
const LEAST_TRUSTED_PEAK: f64 = 2e6;

/// A command line that can be run again and again.
#[derive(Clone)]
pub struct Program {
    pub path: PathBuf,
    arguments: Vec<OsString>,
    directory: PathBuf,
}

#[derive(Clone, Copy)]
pub struct Usage {
    pub seconds: f64,
    pub peak_bytes: f64,
}

impl Program {
    pub fn new(path: &Path, directory: &Path) -> Self {
        Self { path: path.into(), arguments: Vec::new(), directory: directory.into() }
    }

    pub fn arg(mut self, argument: impl Into<OsString>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments).current_dir(&self.directory).stdin(Stdio::null());
        command
    }

    /// Also gives what it printed.
    fn run(&self) -> Result<(Usage, String)> {
        let mut command = self.command();
        // A spawned child shares our memory until it execs, and so inherits our peak. A hook forces a real fork,
        // which leaves it only the pages that we have written.
        // SAFETY: the hook does nothing.
        unsafe { command.pre_exec(|| Ok(())) };
        let start = Instant::now();
        let mut child =
            command.stdout(Stdio::piped()).spawn().with_context(|| format!("cannot run {command:?}"))?;
        let mut output = String::new();
        let read = child.stdout.take().expect("it is piped").read_to_string(&mut output);
        let (status, peak_bytes) = wait(child.id())?;
        let seconds = start.elapsed().as_secs_f64();
        read?;
        ensure!(status.success(), "{command:?} ended with {status}");
        let peak_bytes =
            if peak_bytes < LEAST_TRUSTED_PEAK { peak::at_exit(self.command())? } else { peak_bytes };
        Ok((Usage { seconds, peak_bytes }, output))
    }

    /// A wrong answer is an error, however fast it came.
    pub fn run_expecting(&self, expected: &str) -> Result<Usage> {
        let (usage, output) = self.run()?;
        ensure!(output == expected, "{:?} printed\n{output}instead of\n{expected}", self.command());
        Ok(usage)
    }

    /// Where no output is on record, the first program to run sets it for the others.
    pub fn run_agreeing(&self, agreed: &mut Option<String>) -> Result<Usage> {
        if let Some(expected) = agreed {
            return self.run_expecting(expected);
        }
        let (usage, output) = self.run()?;
        *agreed = Some(output);
        Ok(usage)
    }
}

/// Gives the child's status, and its peak resident memory in bytes.
fn wait(child: u32) -> io::Result<(ExitStatus, f64)> {
    let (mut status, mut usage) = (0, MaybeUninit::uninit());
    // SAFETY: both pointers are to locals of the right types.
    if unsafe { libc::wait4(child.cast_signed(), &mut status, 0, usage.as_mut_ptr()) } < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: a successful `wait4` has filled it in.
    let kibibytes = unsafe { usage.assume_init() }.ru_maxrss;
    Ok((ExitStatus::from_raw(status), kibibytes as f64 * 1024.0))
}

/// The seconds that a command takes. What it printed is shown only if it fails.
pub fn time(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let ran = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(ran.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&ran.stderr));
    Ok(seconds)
}

/// Samples the entrants in turns, so that a slow spell of the machine falls on all alike. A missing one gets none.
pub fn interleave<E, S>(
    rounds: usize,
    entrants: &[Option<E>],
    mut sample: impl FnMut(&E) -> Result<S>,
) -> Result<Vec<Vec<S>>> {
    let mut samples: Vec<_> = entrants.iter().map(|_| Vec::new()).collect();
    for _ in 0..rounds {
        for (entrant, samples) in entrants.iter().zip(&mut samples) {
            samples.extend(entrant.as_ref().map(&mut sample).transpose()?);
        }
    }
    Ok(samples)
}

pub fn least(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    values.into_iter().reduce(f64::min)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
