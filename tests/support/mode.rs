//! The ways in which a case is put through `woc`'s command line.

use std::env;
use std::fmt;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Once};
use std::time::Duration;

use libtest_mimic::Trial;

use super::case::{Case, Need};
use super::process::{self, Outcome};
use super::{Result, verdict};

const DEFAULT_SECONDS: u64 = 20;
/// How much longer a case may take under an emulator or a memory checker.
const SLOWDOWN: u64 = 10;

#[derive(Clone)]
pub enum Mode {
    /// `woc check`, which must print exactly the expected diagnostics.
    Check,
    /// `woc run --audit` on the host.
    Audited { label: &'static str, options: &'static [&'static str] },
    /// `woc build`, then the app.
    App,
    /// `woc --emit --audit`, then `wovm` under a command such as `valgrind`.
    Wrapped(Vec<String>),
    /// `woc run --target`.
    Target { name: String, engine: &'static str, is_audited: bool },
}

impl Mode {
    /// The modes in which every runnable case is tried on this machine. A wrapper replaces the usual ones.
    pub fn on_host() -> Vec<Mode> {
        let wrapper = env::var("WO_TEST_WRAPPER").unwrap_or_default();
        if !wrapper.trim().is_empty() {
            return vec![Mode::Wrapped(wrapper.split_whitespace().map(str::to_owned).collect())];
        }
        let mut modes = vec![
            Mode::Audited { label: "bytecode", options: &["--engine", "bytecode"] },
            Mode::Audited { label: "unoptimised", options: &["--engine", "bytecode", "--no-optimise"] },
        ];
        if cfg!(any(target_os = "linux", all(windows, target_arch = "x86_64"))) {
            modes.extend([Mode::Audited { label: "native", options: &["--engine", "native"] }, Mode::App]);
        }
        modes
    }

    /// One mode for each engine that the target has.
    pub fn on_target(name: &str, is_audited: bool) -> Vec<Mode> {
        let engines: &[&str] = match name {
            "wasi" | "js" => &["bytecode"],
            _ => &["bytecode", "native"],
        };
        engines.iter().map(|engine| Mode::Target { name: name.to_owned(), engine, is_audited }).collect()
    }

    pub fn trial(&self, case: &Arc<Case>) -> Trial {
        let possible = case.expect.needs.iter().all(|&need| self.provides(need));
        let (mode, case) = (self.clone(), Arc::clone(case));
        Trial::test(format!("{}::{mode}", case.name), move || mode.try_case(&case))
            .with_ignored_flag(!possible)
    }

    fn provides(&self, need: Need) -> bool {
        match (self, need) {
            (Mode::Target { name, .. }, Need::Unix) => name.starts_with("linux") || name.starts_with("macos"),
            (Mode::Target { name, .. }, Need::Net | Need::Proc) => !matches!(name.as_str(), "wasi" | "js"),
            (_, Need::Vfork) => !matches!(self, Mode::Wrapped(_)),
            (_, Need::Unix) => cfg!(unix),
            (_, Need::Net | Need::Proc) => true,
        }
    }

    pub fn try_case(&self, case: &Case) -> Result {
        let scratch = tempfile::tempdir()?;
        let working_directory = scratch.path().join("work");
        std::fs::create_dir(&working_directory)?;

        let mut command = self.prepare(case, scratch.path())?;
        command.current_dir(working_directory).env_remove("WO_GC_TRACE").env_remove("WO_GC_BUDGET");
        command.envs(&case.expect.env).env("WINEDEBUG", "-all").env("NODE_NO_WARNINGS", "1");
        if let Some(collection) = &case.expect.gc {
            command.env("WO_GC_TRACE", "1");
            command.envs(collection.budget.map(|budget| ("WO_GC_BUDGET", budget.to_string())));
        }
        let slowdown = if matches!(self, Mode::Wrapped(_) | Mode::Target { .. }) { SLOWDOWN } else { 1 };
        let limit = Duration::from_secs(case.expect.seconds.unwrap_or(DEFAULT_SECONDS) * slowdown);

        let outcome = process::run(&mut command, &case.expect.stdin, limit)?;
        let verdict = match self {
            Mode::Check => verdict::of_compiling(case, &outcome),
            _ => verdict::of_running(case, &outcome),
        };
        verdict.map_err(|fault| verdict::explain(&fault, &command, &outcome))
    }

    /// Builds what the mode needs into `scratch`, and returns the command whose outcome is judged.
    fn prepare(&self, case: &Case, scratch: &Path) -> Result<Command> {
        let run_with = |options: &[&str]| {
            let mut command = woc("run", case);
            command.args(options).arg("--");
            command
        };
        let mut command = match self {
            Mode::Check => return Ok(woc("check", case)),
            Mode::Audited { options, .. } => run_with(&[&["--audit"], *options].concat()),
            Mode::Target { name, engine, is_audited } => {
                if name == "windows-x64" {
                    start_wine();
                }
                // Ten million audited objects are too many for an emulator.
                let audit = (*is_audited && !case.name.contains("heavy-")).then_some("--audit");
                run_with(&[&["--target", name, "--engine", engine], audit.as_slice()].concat())
            }
            Mode::App => {
                let app = scratch.join(format!("app{}", env::consts::EXE_SUFFIX));
                build(woc("build", case).args(["--engine", "native", "-o"]).arg(&app))?;
                Command::new(app)
            }
            Mode::Wrapped(wrapper) => {
                let image = scratch.join("case.wob");
                build(woc("--emit", case).args(["--audit", "-o"]).arg(&image))?;
                let mut command = Command::new(&wrapper[0]);
                command.args(&wrapper[1..]).arg(program("wovm")).arg(image);
                command
            }
        };
        command.args(&case.expect.args);
        Ok(command)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Mode::Check => write!(out, "check"),
            Mode::Audited { label, .. } => write!(out, "{label}"),
            Mode::App => write!(out, "app"),
            Mode::Wrapped(_) => write!(out, "wrapped"),
            Mode::Target { name, engine, .. } => write!(out, "{name}::{engine}"),
        }
    }
}

/// Wine reports making its prefix on stderr, which a case must not take for its own.
fn start_wine() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        let mut wine = Command::new("wine");
        wine.args(["cmd", "/c", "exit"]).env("WINEDLLOVERRIDES", "mscoree,mshtml=");
        // Without wine it is the case that fails, with `woc`'s message.
        drop(process::run(&mut wine, "", Duration::from_secs(DEFAULT_SECONDS * SLOWDOWN)));
    });
}

/// `woc ACTION FOLDER`, with the case's flags.
pub fn woc(action: &str, case: &Case) -> Command {
    let mut command = Command::new(program("woc"));
    command.arg(action).arg(&case.folder).env("WO_STUBS", stub_directory());
    for flag in &case.expect.flags {
        command.args(["-D", flag]);
    }
    command
}

pub fn compile(command: &mut Command) -> Result<Outcome> {
    process::run(command, "", Duration::from_secs(DEFAULT_SECONDS))
}

fn build(command: &mut Command) -> Result {
    let outcome = compile(command)?;
    if outcome.status.success() {
        return Ok(());
    }
    Err(verdict::explain(&"the build failed".into(), command, &outcome))
}

pub fn stub_directory() -> PathBuf {
    path_from("WO_STUBS", concat!(env!("CARGO_MANIFEST_DIR"), "/target/stubs"))
}

/// The `woc` under test, or the program of another name beside it.
pub fn program(name: &str) -> PathBuf {
    path_from("WO_TEST_WOC", env!("CARGO_BIN_EXE_woc"))
        .with_file_name(format!("{name}{}", env::consts::EXE_SUFFIX))
}

/// Absolute, because cases run in another directory.
fn path_from(variable: &str, default: &str) -> PathBuf {
    path::absolute(env::var_os(variable).unwrap_or_else(|| default.into()))
        .unwrap_or_else(|error| panic!("{variable}: {error}"))
}
