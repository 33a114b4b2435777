//! Decides whether an outcome is the one that a case expects.

use std::fmt::Debug;
use std::process::Command;

use libtest_mimic::Failed;

use super::case::{Case, Collection, Trap};
use super::process::Outcome;
use super::{Result, diagnostics};

const STEP_PREFIX: &str = "gc: step ";
const CHECKPOINT: &str = "checkpoint";
const STDERR_LINES_SHOWN: usize = 30;

pub fn of_compiling(case: &Case, outcome: &Outcome) -> Result {
    diagnostics::compare(&case.diagnostics, &outcome.stderr)?;
    same("exit status", Some(i32::from(!case.compiles())), outcome.status.code())?;
    if case.compiles() { Ok(()) } else { mentions(case, outcome) }
}

pub fn of_running(case: &Case, outcome: &Outcome) -> Result {
    let expect = &case.expect;
    if let Some(report) = outcome.stderr.lines().find(|line| line.starts_with("audit:")) {
        return Err(report.into());
    }
    same_text("stdout", &expect.stdout, &outcome.stdout)?;
    same(
        "exit status",
        Some(expect.status.unwrap_or(i32::from(expect.trap.is_some()))),
        outcome.status.code(),
    )?;
    mentions(case, outcome)?;

    let mut lines: Vec<&str> = outcome.stderr.split_inclusive('\n').collect();
    if let Some(collection) = &expect.gc {
        check_collection(collection, &lines)?;
        lines.retain(|line| !line.starts_with(STEP_PREFIX));
    }
    if let Some(trap) = &expect.trap {
        let start = lines.iter().position(|line| line.starts_with("trap ")).ok_or("no trap was reported")?;
        check_trap(trap, lines[start].trim_end_matches('\n'))?;
        lines.truncate(start);
    }
    // `woc run` prints the compiler's warnings first. The `check` mode judges those.
    let stderr = lines.concat();
    if !case.diagnostics.is_empty() && stderr.ends_with(&expect.stderr) {
        return Ok(());
    }
    same_text("stderr", &expect.stderr, &stderr)
}

/// Adds to a fault what is needed to repeat it.
pub fn explain(fault: &Failed, command: &Command, outcome: &Outcome) -> Failed {
    let fault = fault.message().unwrap_or_default();
    let stderr: Vec<&str> = outcome.stderr.lines().take(STDERR_LINES_SHOWN).collect();
    format!("{fault}\n{command:?}\n{}\n{}", outcome.status, stderr.join("\n")).into()
}

/// Reads `trap CODE in FUNCTION at line L: MESSAGE`.
fn check_trap(trap: &Trap, report: &str) -> Result {
    let parts = || {
        let (code, rest) = report.strip_prefix("trap ")?.split_once(" in ")?;
        let (function, rest) = rest.split_once(" at line ")?;
        let (line, message) = rest.split_once(": ")?;
        Some((code, function, line.parse::<usize>().ok()?, message))
    };
    let (code, function, line, message) = parts().ok_or("the trap's first line is malformed")?;
    same("trap code", (trap.code as u8).to_string().as_str(), code)?;
    same("trapping function", trap.function.as_deref().unwrap_or(function), function)?;
    same("trapping line", trap.line.unwrap_or(line), line)?;
    same("trap message", trap.message.as_deref().unwrap_or(message), message)
}

/// Reads the lines `gc: step N budget=B freed=F visited=V remaining=R`.
fn check_collection(collection: &Collection, stderr: &[&str]) -> Result {
    let (mut steps, mut freed, mut freed_at_checkpoint) = (0, 0, 0);
    for line in stderr {
        if line.trim_end() == CHECKPOINT {
            freed_at_checkpoint = freed;
        }
        let Some(step) = line.strip_prefix(STEP_PREFIX) else { continue };
        let words: Vec<&str> = step.split([' ', '=', '\n']).collect();
        let [number, "budget", budget, "freed", step_freed, "visited", visited, "remaining", _, ""] =
            words[..]
        else {
            return Err(format!("malformed step: {line}").into());
        };
        let (budget, step_freed, visited): (u64, u64, u64) =
            (budget.parse()?, step_freed.parse()?, visited.parse()?);
        steps += 1;
        freed += step_freed;
        same("step number", steps, number.parse()?)?;
        same("budget", collection.budget.unwrap_or(budget), budget)?;
        if step_freed.max(visited) > budget {
            return Err(format!("a step went over its budget: {line}").into());
        }
    }
    same("objects freed by the collector", collection.freed.unwrap_or(freed), freed)?;
    at_least("steps", collection.min_steps as u64, steps)?;
    at_least("objects freed at the checkpoint", collection.min_freed_at_checkpoint, freed_at_checkpoint)
}

fn mentions(case: &Case, outcome: &Outcome) -> Result {
    match case.expect.mentions.iter().find(|words| !outcome.stderr.contains(words.as_str())) {
        Some(words) => Err(format!("stderr does not mention `{words}`").into()),
        None => Ok(()),
    }
}

fn at_least(what: &str, least: u64, actual: u64) -> Result {
    if actual >= least {
        Ok(())
    } else {
        Err(format!("{what}: expected at least {least}, got {actual}").into())
    }
}

fn same<T: PartialEq + Debug>(what: &str, expected: T, actual: T) -> Result {
    if expected == actual {
        Ok(())
    } else {
        Err(format!("{what}: expected {expected:?}, got {actual:?}").into())
    }
}

/// Reports the first line that differs.
pub fn same_text(stream: &str, expected: &str, actual: &str) -> Result {
    let (mut expected, mut actual) = (expected.split_inclusive('\n'), actual.split_inclusive('\n'));
    for number in 1.. {
        match (expected.next(), actual.next()) {
            (None, None) => break,
            (wanted, got) => {
                same(&format!("{stream} line {number}"), wanted.unwrap_or(""), got.unwrap_or(""))?
            }
        }
    }
    Ok(())
}
