//! Builds a program for some targets, and runs each result.

use std::env;
use std::process::{Command, ExitCode, ExitStatus};

use wo_packager::runner::{command_for, is_possible};

use super::{Choice, PackArgs, Packer, Targets, plan};
use crate::failure::{Failure, Outcome};
use crate::pipeline::Compiled;
use crate::project::{Project, check_name_for_windows};
use crate::report;

/// Builds each target's app in a temporary directory. `use_app` is given a way to start it, and returns a status.
pub fn with_each_app(
    project: &Project,
    compiled: &Compiled,
    options: &PackArgs,
    use_app: impl Fn(&dyn Fn() -> Command) -> Outcome<u8>,
) -> Outcome {
    let targets = Targets::parse(&options.target)?.supported_by(&compiled.checked)?;
    let directory = tempfile::tempdir().map_err(|error| Failure::io("write in", &env::temp_dir(), error))?;
    // The program takes its name from its image, so the file's is only for lists of processes.
    let name = if check_name_for_windows(&project.name).is_ok() { &project.name } else { "app" };
    let packer = Packer::new(project, compiled, options, &[directory.path().join(name)])?;
    let run = |choice: Choice| -> Outcome<u8> {
        let target = choice.target();
        let path = directory.path().join(format!("{name}{}", target.suffix()));
        let command = command_for(target, &path)?;
        let plan = plan(&[choice], options)?;
        let mut outputs = packer.outputs(&plan);
        packer.write(&plan[0], &path, &mut outputs)?;
        outputs.commit()?;
        use_app(&|| duplicate(&command))
    };
    if !targets.is_several {
        return run(targets.choices[0]).map(ExitCode::from);
    }

    let mut first_failure = None;
    for choice in targets.choices {
        let target = choice.target();
        report::print(format!("== {target}\n"))?;
        let (status, outcome) = match run(choice) {
            Ok(status) => (status, format!("exit status {status}")),
            Err(Failure::Usage { message, .. }) => {
                let is_expected = targets.is_all && !is_possible(target);
                (if is_expected { 0 } else { 2 }, format!("not run: {message}"))
            }
            Err(reported) => return Err(reported),
        };
        report::print(format!("== {target}: {outcome}\n"))?;
        first_failure = first_failure.or((status != 0).then_some(status));
    }
    for (target, reason) in targets.left_out {
        report::print(format!("== {target}: left out: {reason}\n"))?;
    }
    Ok(ExitCode::from(first_failure.unwrap_or(0)))
}

pub fn status_of(command: &mut Command) -> Outcome<u8> {
    command
        .status()
        .map(status_number)
        .map_err(|error| Failure::io("start", command.get_program().as_ref(), error))
}

fn duplicate(command: &Command) -> Command {
    let mut copy = Command::new(command.get_program());
    copy.args(command.get_args()).envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    copy
}

/// The status as a shell would report it.
fn status_number(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status.code().map_or(u8::MAX, |code| u8::try_from(code).unwrap_or(u8::MAX))
}
