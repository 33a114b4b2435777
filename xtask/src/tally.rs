//! Counts what the suites of a `cargo test` report.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use xshell::Cmd;

#[derive(Default)]
pub struct Tally {
    passed: u32,
    pub failed: u32,
    pub skipped: u32,
    pub failures: Vec<String>,
    /// How many tests were skipped for each reason.
    pub skips: BTreeMap<String, u32>,
}

/// Runs a `cargo test`, and counts what its suites report. One that does not build, or crashes, counts as a failure.
pub fn tally(cargo: Cmd, mut echo: impl FnMut(&str)) -> Result<Tally> {
    let mut child = Command::from(cargo).stdout(Stdio::piped()).spawn().context("cannot start cargo")?;
    let mut tally = Tally::default();
    for line in BufReader::new(child.stdout.take().expect("it was piped")).split(b'\n') {
        let line = String::from_utf8_lossy_owned(line?);
        echo(&line);
        tally.read(line.trim_end());
    }
    if !child.wait()?.success() && tally.failed == 0 {
        tally.failed = 1;
        tally.failures.push("a suite did not build, or did not finish".into());
    }
    ensure!(tally.passed + tally.failed + tally.skipped > 0, "no test ran");
    Ok(tally)
}

/// The tally of a suite that must pass. What it printed is shown only if it does not.
pub fn passing(cargo: Cmd) -> Result<String> {
    let mut log = String::new();
    let tally = tally(cargo, |line| {
        if !line.ends_with("... ok") {
            log.extend([line, "\n"]);
        }
    })?;
    ensure!(tally.failed == 0, "{tally}\n{log}");
    Ok(tally.to_string())
}

impl Tally {
    fn read(&mut self, line: &str) {
        if let Some(summary) = line.strip_prefix("test result: ") {
            let words: Vec<&str> = summary.split([' ', ';']).collect();
            let count = |label| words.windows(2).find(|pair| pair[1] == label)?[0].parse::<u32>().ok();
            self.passed += count("passed").unwrap_or(0);
            self.failed += count("failed").unwrap_or(0);
            self.skipped += count("ignored").unwrap_or(0);
        } else if let Some((name, outcome)) =
            line.strip_prefix("test ").and_then(|rest| rest.split_once(" ... "))
        {
            if outcome == "FAILED" {
                self.failures.push(name.trim().into());
            } else if let Some(remark) = outcome.strip_prefix("ignored") {
                // A trial's reason follows its outcome, or comes before its name in brackets.
                let kind = name.strip_prefix('[').and_then(|rest| Some(rest.split_once(']')?.0));
                let reason = remark.strip_prefix(", ").or(kind).unwrap_or("not for this machine");
                *self.skips.entry(reason.trim_start_matches("skipped: ").into()).or_default() += 1;
            }
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} failed, {} skipped", self.passed, self.failed, self.skipped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suites_add_up_and_skips_keep_their_reasons() {
        let mut tally = Tally::default();
        [
            "test [missing wine] a::windows ... ignored",
            "test b::strip   ... ignored, skipped: strip is missing",
            "test c          ... FAILED",
            "test result: FAILED. 3 passed; 1 failed; 2 ignored; 0 measured; 9 filtered out; finished in 1.00s",
            "test result: ok. 40 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s",
        ]
        .into_iter()
        .for_each(|line| tally.read(line));
        assert_eq!(tally.to_string(), "43 passed, 1 failed, 2 skipped");
        assert_eq!(tally.failures, ["c"]);
        assert_eq!(tally.skips.keys().collect::<Vec<_>>(), ["missing wine", "strip is missing"]);
    }
}
