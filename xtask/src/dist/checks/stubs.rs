//! Each stub in the stubs archive.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use wo_format::Target;
use wo_packager::runner;
use xshell::cmd;

use super::Candidate;
use crate::dist::table::{Row, Table};
use crate::tally::passing;

const COLUMNS: &[&str] = &["build", "verify", "run", "trailer", "payload", "length", "conformance", "corpus"];

pub fn check(candidate: &Candidate, woc: &Path, stubs: &Path, is_quick: bool) -> Table {
    let mut table = Table::new("stub", COLUMNS);
    for target in Target::ALL {
        candidate.progress.report(&format!("checking the stub for {target}"));
        let mut row = Row::new(target.name());
        candidate.check_app(&mut row, target, Command::new(woc).env("WO_STUBS", stubs), woc);
        if !is_quick && runner::is_possible(target) {
            for suite in ["conformance", "corpus"] {
                row.record(suite, run_suite(candidate, suite, target, woc, stubs));
            }
        }
        table.add(row);
    }
    table
}

fn run_suite(candidate: &Candidate, suite: &str, target: Target, woc: &Path, stubs: &Path) -> Result<()> {
    let name = target.name();
    let cargo = cmd!(candidate.shell, "cargo test --test {suite} -- ::{name}::")
        .env("CARGO_TERM_QUIET", "true")
        .env("WINEPREFIX", &candidate.machine.wine_prefix)
        .env("WO_REQUIRE_TOOLS", "1")
        .env("WO_STUBS", stubs)
        .env("WO_TEST_TARGETS", name)
        .env("WO_TEST_WOC", woc);
    candidate.progress.report(&format!("  {suite}: {}", passing(cargo)?));
    Ok(())
}
