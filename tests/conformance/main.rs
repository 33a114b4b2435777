//! Holds every target and engine to the frozen registry, so that equally wrong targets cannot pass.

#[path = "../support/mod.rs"]
mod support;

mod checksums;
mod targets;

use std::path::Path;
use std::sync::Arc;

use libtest_mimic::Trial;

use support::case::Case;
use support::mode::{self, Mode};
use support::{Result, verdict};
use targets::{TARGETS, Target};

const VERSIONS: [&str; 1] = ["v1"];

fn main() {
    let registry = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance");
    let mut trials = Vec::new();
    for version in VERSIONS {
        let folder = registry.join(version);
        for case in Case::load_all(&folder).into_iter().map(Arc::new) {
            trials.push(Mode::Check.trial(&case));
            trials.extend(if case.compiles() { running_trials(&case) } else { refusal_trials(&case) });
        }
        trials.push(Trial::test(format!("{version}::frozen"), move || checksums::verify(&folder)));
    }
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}

fn running_trials(case: &Arc<Case>) -> Vec<Trial> {
    let mut trials: Vec<Trial> = Mode::on_host().iter().map(|mode| mode.trial(case)).collect();
    for target in TARGETS.iter().filter(|target| target.is_runnable()) {
        let missing = target.missing_stub().or_else(|| target.missing_runner());
        let modes = Mode::on_target(target.name, false);
        trials.extend(modes.iter().map(|mode| unless_missing(missing.as_deref(), mode.trial(case))));
    }
    trials
}

fn refusal_trials(case: &Arc<Case>) -> Vec<Trial> {
    let trial = |target: &'static Target| {
        let case = Arc::clone(case);
        let trial =
            Trial::test(format!("{}::{}::refused", case.name, target.name), move || refuse(&case, target));
        unless_missing(target.missing_stub().as_deref(), trial)
    };
    TARGETS.iter().map(trial).collect()
}

/// Building for `target` prints the very bytes that `woc check` does, and leaves nothing behind.
fn refuse(case: &Case, target: &Target) -> Result {
    let scratch = tempfile::tempdir()?;
    let checked = mode::compile(mode::woc("check", case).current_dir(&scratch))?;
    let built = mode::compile(
        mode::woc("build", case).args(["--target", target.name, "-o", "app"]).current_dir(&scratch),
    )?;
    verdict::of_compiling(case, &built)?;
    verdict::same_text("diagnostics", &checked.stderr, &built.stderr)?;
    match scratch.path().read_dir()?.next() {
        Some(entry) => Err(format!("the failed build left {}", entry?.file_name().display()).into()),
        None => Ok(()),
    }
}

/// A trial that lacks a tool is skipped, or fails where every tool is required.
fn unless_missing(missing: Option<&str>, trial: Trial) -> Trial {
    let Some(tool) = missing else { return trial };
    let required = std::env::var_os("WO_REQUIRE_TOOLS").is_some_and(|value| value == "1");
    let message = format!("missing {tool}");
    Trial::test(trial.name(), {
        let message = message.clone();
        move || Err(message.into())
    })
    .with_kind(message)
    .with_ignored_flag(!required)
}
