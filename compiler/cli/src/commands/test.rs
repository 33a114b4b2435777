//! `woc test`. The tests are built into one app, which is started once for each, so that none can disturb another.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};

use crate::failure::{Failure, Outcome};
use crate::options::{CompileArgs, ProjectPath};
use crate::packaging::{PackArgs, runner};
use crate::pipeline::{self, Purpose};
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,

    /// Run only the tests whose names contain this
    filter: Option<String>,

    #[command(flatten)]
    compile: CompileArgs,

    #[command(flatten)]
    pack: PackArgs,
}

pub fn run(args: Args) -> Outcome {
    if args.filter.is_none() && !args.project.path.exists() {
        let word = args.project.path.display();
        let missing = Failure::new(format!("there is no file or directory `{word}`"));
        return Err(missing.help(format!("a filter comes after the path: `woc test . {word}`")));
    }
    let project = args.project.open()?;
    let compiled = pipeline::compile(&project, &args.compile, Purpose::Tests)?;
    let filter = args.filter.unwrap_or_default();
    let all = compiled.tests.iter().map(String::as_str).enumerate();
    let chosen: Vec<(usize, &str)> = all.filter(|(_, name)| name.contains(&filter)).collect();
    if chosen.is_empty() && !filter.is_empty() {
        return Err(Failure::new(format!("no test's name contains `{filter}`")));
    }
    let left_out = compiled.tests.len() - chosen.len();
    runner::with_each_app(&project, &compiled, &args.pack, |app| run_tests(app, &chosen, left_out))
}

/// Returns the exit status.
fn run_tests(app: &dyn Fn() -> Command, tests: &[(usize, &str)], left_out: usize) -> Outcome<u8> {
    let mut failures = Vec::new();
    for &(number, name) in tests {
        let failure = failure_of(app().arg(number.to_string()))?;
        report::print(format!("{}  {name}\n", if failure.is_some() { "FAIL" } else { "ok  " }))?;
        failures.extend(failure.map(|output| format!("\n--- {name}\n{output}")));
    }
    let (passed, failed) = (tests.len() - failures.len(), failures.len());
    let filtered = if left_out > 0 { format!(", {left_out} filtered out") } else { String::new() };
    report::print(format!("{}\n{passed} passed, {failed} failed{filtered}\n", failures.concat()))?;
    Ok(u8::from(failed > 0))
}

/// What a test printed, if it failed.
fn failure_of(test: &mut Command) -> Outcome<Option<String>> {
    const TRAPPED: u8 = 1;
    // One file takes both streams, which keeps them in order.
    let mut log = tempfile::tempfile()?;
    let status =
        runner::status_of(test.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?))?;
    if status == 0 {
        return Ok(None);
    }
    let mut output = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut output)?;
    let is_explained = status == TRAPPED && !output.is_empty();
    let ending = if is_explained { String::new() } else { format!("exit status {status}\n") };
    Ok(Some(String::from_utf8_lossy_owned(output) + &ending))
}
