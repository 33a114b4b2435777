//! `cargo xtask accept`: the gate that a release build has to pass, one line for each requirement.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::compile::release_woc;
use crate::example::{App, require_expected};
use crate::tally::passing;

const LONGEST_BUILD: Duration = Duration::from_millis(100);
const TIMED_BUILDS: usize = 11;
const VALGRIND: &str = "valgrind -q --error-exitcode=99 --leak-check=full";

/// Gives what it saw.
type Check = fn(&Gate) -> Result<String>;

const CHECKS: [(&str, Check); 9] = [
    ("pricing builds in under 100 ms", build_time),
    ("its output is right", output),
    ("the app runs after it is moved", relocation),
    ("a corrupt trailer fails clearly", corruption),
    ("the corpus is clean under the heap audit", |gate| passing(gate.corpus(&[]))),
    ("the corpus is clean under Valgrind", valgrind),
    ("the heap's own tests are clean under Valgrind", heap_under_valgrind),
    ("the collector keeps its budget", |gate| passing(gate.corpus(&["gc/"]))),
    ("the unit tests pass", |gate| passing(cmd!(gate.shell, "cargo test --workspace --lib --no-fail-fast"))),
];

struct Gate<'a> {
    shell: &'a Shell,
    woc: PathBuf,
}

pub fn run(shell: &Shell) -> Result<()> {
    let gate = Gate { shell, woc: release_woc(shell)? };
    let _quiet = shell.push_env("CARGO_TERM_QUIET", "true");
    let mut failed = 0;
    for (requirement, check) in CHECKS {
        match check(&gate) {
            Ok(seen) => println!("PASS  {requirement}: {seen}"),
            Err(error) => {
                failed += 1;
                println!("FAIL  {requirement}: {error:#}");
            }
        }
    }
    ensure!(failed == 0, "{failed} of {} requirements are not met", CHECKS.len());
    Ok(())
}

impl Gate<'_> {
    fn app(&self, options: &[&str]) -> Result<App> {
        Ok(App::build(self.shell, &self.woc, options)?.0)
    }

    fn corpus(&self, filters: &[&str]) -> Cmd<'_> {
        cmd!(self.shell, "cargo test --test corpus -- {filters...}").env("WO_TEST_WOC", &self.woc)
    }
}

fn build_time(gate: &Gate) -> Result<String> {
    let builds = (0..TIMED_BUILDS).map(|_| Ok(App::build(gate.shell, &gate.woc, &[])?.1));
    let mut times = builds.collect::<Result<Vec<_>>>()?;
    times.sort();
    let median = times[TIMED_BUILDS / 2];
    let seen = format!("{median:.1?}, the median of {TIMED_BUILDS}");
    ensure!(median < LONGEST_BUILD, seen);
    Ok(seen)
}

fn output(gate: &Gate) -> Result<String> {
    for options in [&[][..], &["--engine", "bytecode"]] {
        require_expected(gate.shell, &gate.app(options)?.output(gate.shell)?)?;
    }
    Ok("with the default engine and with bytecode".into())
}

fn relocation(gate: &Gate) -> Result<String> {
    require_expected(gate.shell, &gate.app(&[])?.relocate(gate.shell)?.output(gate.shell)?)?;
    Ok("alone in a directory, with no arguments".into())
}

fn corruption(gate: &Gate) -> Result<String> {
    const TRAILER_END: &[u8] = b"WO-END\n";
    let app = gate.app(&[])?;
    let mut bytes = fs::read(&app.path)?;
    let end = bytes.windows(TRAILER_END.len()).rposition(|window| window == TRAILER_END);
    let in_checksum = end.context("the app has no trailer")? - 8;
    bytes[in_checksum] ^= 1;
    fs::write(&app.path, bytes)?;
    let ran = gate.shell.cmd(&app.path).quiet().ignore_status().output()?;
    let message = String::from_utf8_lossy(&ran.stderr);
    let seen = format!("{}, and `{}`", ran.status, message.trim_end());
    ensure!(ran.status.code() == Some(2) && ran.stdout.is_empty() && message.contains("damaged"), seen);
    Ok(seen)
}

/// Images that are built for the audit turn the pooling allocator off, so Valgrind sees every object.
fn valgrind(gate: &Gate) -> Result<String> {
    cmd!(gate.shell, "valgrind --version").read().context("install Valgrind: `apt-get install valgrind`")?;
    passing(gate.corpus(&["::wrapped"]).env("WO_TEST_WRAPPER", VALGRIND))
}

fn heap_under_valgrind(gate: &Gate) -> Result<String> {
    let runner = format!(
        "target.'cfg(all())'.runner='{VALGRIND} --show-leak-kinds=definite --errors-for-leak-kinds=definite'"
    );
    passing(cmd!(gate.shell, "cargo test --package wo-heap --tests --config {runner}"))
}
