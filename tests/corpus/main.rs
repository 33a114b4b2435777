//! Tries every case of the corpus in every mode. `docs/testing.md` says how to choose among them.

#[path = "../support/mod.rs"]
mod support;

use std::env;
use std::path::Path;
use std::sync::Arc;

use support::case::Case;
use support::mode::Mode;

const GROUPS: [&str; 4] = ["run", "compile-fail", "trap", "gc"];

fn main() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/corpus");
    let modes = match env::var("WO_TEST_TARGETS") {
        Ok(targets) if !targets.is_empty() => {
            targets.split(',').map(str::trim).flat_map(|target| Mode::on_target(target, true)).collect()
        }
        _ => Mode::on_host(),
    };

    let mut trials = Vec::new();
    for case in GROUPS.iter().flat_map(|group| Case::load_all(&corpus.join(group))).map(Arc::new) {
        trials.push(Mode::Check.trial(&case));
        if case.compiles() {
            trials.extend(modes.iter().map(|mode| mode.trial(&case)));
        }
    }
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}
