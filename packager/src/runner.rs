//! Starts an app that was built for any target, under whatever can run it here.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use wo_format::{Os, Target};

use crate::Result;
use crate::error::refuse;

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
            ("node", &["--no-warnings", "--eval", WASI_UNDER_NODE, "--"]),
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
pub fn command_for(target: Target, app: &Path) -> Result<Command> {
    if target == Target::HOST {
        return Ok(Command::new(app));
    }
    if !is_possible(target) {
        refuse!("an app for {target} cannot be run on {}", Target::HOST);
    }
    let installed = candidates(target).iter().find_map(|&(name, args)| Some((find_program(name)?, args)));
    let Some((program, args)) = installed else {
        let names: Vec<&str> = candidates(target).iter().map(|&(name, _)| name).collect();
        refuse!("running an app for {target} needs {} on PATH", names.join(" or "));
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
