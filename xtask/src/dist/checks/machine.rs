//! Runs programs for any target on this machine.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use wait_timeout::ChildExt;
use wo_format::Target;
use wo_packager::runner;
use xshell::Shell;

use crate::tools;

const TIME_LIMIT: Duration = Duration::from_secs(120);

pub struct Machine {
    pub wine_prefix: PathBuf,
}

impl Machine {
    /// A release needs every runner that this system could have.
    pub fn prepare(shell: &Shell) -> Result<Machine> {
        for target in Target::ALL.into_iter().filter(|&target| runner::is_possible(target)) {
            runner::command_for(target, Path::new("app"))?;
        }
        Ok(Machine { wine_prefix: tools::wine_prefix(shell)? })
    }

    /// Starts `program` in its own directory, and with only the stubs that it carries.
    pub fn command(&self, target: Target, program: &Path) -> Result<Command> {
        let mut command = runner::command_for(target, program)?;
        command.current_dir(program.parent().context("a program is in a directory")?);
        command.env("WINEPREFIX", &self.wine_prefix).env_remove("WO_STUBS");
        Ok(command)
    }
}

#[derive(Debug)]
pub struct Ran {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

/// Output goes to files, since wine's server would hold a pipe open.
pub fn run(command: &mut Command) -> Result<Ran> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = command.spawn().with_context(|| format!("cannot start {:?}", command.get_program()))?;
    let Some(status) = child.wait_timeout(TIME_LIMIT)? else {
        child.kill()?;
        child.wait()?;
        bail!("{:?} was still running after {TIME_LIMIT:?}", command.get_program());
    };
    let [stdout, stderr] = [stdout, stderr].map(|mut file| -> Result<String> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy_owned(bytes))
    });
    Ok(Ran { status, stdout: stdout?, stderr: stderr? })
}

/// The stdout of a command that must succeed.
pub fn output(command: &mut Command) -> Result<String> {
    let ran = run(command)?;
    ensure!(ran.status.success(), "{}: {:.2000}", ran.status, ran.stderr.trim_end());
    Ok(ran.stdout)
}
