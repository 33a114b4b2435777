//! `--smoke`: starts a released app, to see that it does start.

use std::io::{Read, Seek};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use wait_timeout::ChildExt;
use wo_format::Target;
use wo_packager::runner;

use crate::failure::{Failure, Outcome};

const TIME_LIMIT: Duration = Duration::from_secs(60);
const MOST_SHOWN: u64 = 4096;

pub struct Smoke {
    args: Vec<String>,
}

impl Smoke {
    pub fn parse(text: &str) -> Outcome<Smoke> {
        let args = shell_words::split(text).map_err(|error| Failure::new(format!("--smoke: {error}")))?;
        Ok(Smoke { args })
    }

    /// Runs `app` in an empty directory, with no input, and says what came of it.
    pub fn run(&self, target: Target, app: &Path) -> Outcome<String> {
        let mut command = match runner::command_for(target, app) {
            Ok(command) => command,
            Err(missing) => return Ok(format!("not run: {missing}")),
        };
        let (directory, mut log) = (tempfile::tempdir()?, tempfile::tempfile()?);
        command.args(&self.args).current_dir(&directory);
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
        let mut child =
            command.spawn().map_err(|error| Failure::io("start", command.get_program().as_ref(), error))?;
        let ending = match child.wait_timeout(TIME_LIMIT)? {
            Some(status) if status.success() => return Ok("ran".to_owned()),
            Some(status) => format!("ended with {status}"),
            None => {
                child.kill()?;
                child.wait()?;
                format!("was still running after {TIME_LIMIT:?}")
            }
        };
        let mut printed = Vec::new();
        log.rewind()?;
        log.take(MOST_SHOWN).read_to_end(&mut printed)?;
        let printed = String::from_utf8_lossy(&printed);
        let message = format!("the smoke test for {target} {ending}, so no release was written\n{printed}");
        Err(Failure::Program(message.trim_end().to_owned()))
    }
}
