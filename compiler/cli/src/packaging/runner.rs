//! Starts an app that was built for any target, under whatever can run it here.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus};

use wo_format::{Os, Target};

use super::{PackArgs, Packer, Targets, plan};
use crate::failure::{Failure, Outcome};
use crate::pipeline::Compiled;
use crate::project::Project;
use crate::report;

/// Runs the module named by its first argument, which sees the current directory.
const WASI_UNDER_NODE: &str = r#"
    const options = { version: "preview1", args: process.argv.slice(1), env: process.env, preopens: { ".": "." } };
    const wasi = new (require("node:wasi").WASI)({ ...options, returnOnExit: true });
    const code = new WebAssembly.Module(require("node:fs").readFileSync(process.argv[1]));
    process.exitCode = wasi.start(new WebAssembly.Instance(code, wasi.getImportObject())) & 0xff;
"#;

/// Programs that can run the target's apps, best first, with what precedes the app on their command lines.
fn candidates(target: Target) -> &'static [(&'static str, &'static [&'static str])] {
    match (target, Target::HOST.os()) {
        (Target::LinuxX64, Os::Linux) => &[("qemu-x86_64-static", &[]), ("qemu-x86_64", &[])],
        (Target::LinuxArm64, Os::Linux) => &[("qemu-aarch64-static", &[]), ("qemu-aarch64", &[])],
        (Target::WindowsX64, _) => &[("wine", &[]), ("wine64", &[])],
        (Target::MacosX64, Os::Macos) => &[("arch", &["-x86_64"])],
        (Target::Wasi, _) => &[
            ("wasmtime", &["run", "-S", "inherit-env", "--dir", "."]),
            // Node 20 crashes if it collects garbage inside one of its fast calls into WASI.
            ("node", &["--no-warnings", "--no-turbo-fast-api-calls", "--eval", WASI_UNDER_NODE, "--"]),
        ],
        (Target::Js, _) => &[("node", &[]), ("bun", &[]), ("deno", &["run", "--allow-all"])],
        _ => &[],
    }
}

/// Whether anything that could be installed here would run the target's apps.
pub fn is_possible(target: Target) -> bool {
    target == Target::HOST || !candidates(target).is_empty()
}

/// The command that runs `app`, to which its arguments can be added.
pub fn command_for(target: Target, app: &Path) -> Outcome<Command> {
    if target == Target::HOST {
        return Ok(Command::new(app));
    }
    if !is_possible(target) {
        return Err(Failure::new(format!("an app for {target} cannot be run on {}", Target::HOST)));
    }
    let installed = candidates(target).iter().find_map(|&(name, args)| Some((find_program(name)?, args)));
    let Some((program, args)) = installed else {
        let names: Vec<&str> = candidates(target).iter().map(|&(name, _)| name).collect();
        let missing = Failure::new(format!("running an app for {target} needs {}", names.join(" or ")));
        return Err(missing.help("install one, in a directory of PATH"));
    };
    let mut command = Command::new(program);
    command.args(args).arg(app);
    if target == Target::WindowsX64 {
        // Wine otherwise logs to the app's stderr, and offers to install .NET and a browser.
        let quiet = [("WINEDEBUG", "-all"), ("WINEDLLOVERRIDES", "mscoree,mshtml=")];
        command.envs(quiet.into_iter().filter(|(name, _)| env::var_os(name).is_none()));
    }
    Ok(command)
}

fn find_program(name: &str) -> Option<PathBuf> {
    let file_name = format!("{name}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?)
        .map(|directory| directory.join(&file_name))
        .find(|path| path.is_file())
}

/// Builds each target's app in a temporary directory. `use_app` is given a way to start it, and returns a status.
pub fn with_each_app(
    project: &Project,
    compiled: &Compiled,
    options: &PackArgs,
    use_app: impl Fn(&dyn Fn() -> Command) -> Outcome<u8>,
) -> Outcome {
    let targets = Targets::parse(&options.target)?.supported_by(&compiled.checked)?;
    let directory = tempfile::tempdir().map_err(|error| Failure::io("write in", &env::temp_dir(), error))?;
    let packer = Packer::new(project, compiled, options, &[directory.path().join(&project.name)])?;
    let run = |choice: super::Choice| -> Outcome<u8> {
        let target = choice.target();
        let path = directory.path().join(format!("{}{}", project.name, target.suffix()));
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
