//! A few seconds of each fuzzer, always from the same seeds.

use std::process::Command;

/// Gives what was printed, and whether all was well.
fn fuzz(arguments: &str) -> (String, bool) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wo-fuzz"));
    let output =
        command.args(arguments.split(' ')).args(["--keep", env!("CARGO_TARGET_TMPDIR")]).output().unwrap();
    (String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(), output.status.success())
}

#[test]
fn generated_programs_agree_in_every_mode() {
    let (printed, is_well) = fuzz("programs --count 50 --jobs 1 --no-shrink");
    assert!(is_well && printed.contains("0 ran out of time"), "{printed}");
}

#[test]
fn mutants_of_the_corpus_agree_in_every_mode() {
    let (printed, is_well) = fuzz("programs --from corpus --count 25 --jobs 1 --no-shrink");
    assert!(is_well, "{printed}");
}

#[test]
fn places_hold_only_what_was_put_in_them() {
    let (printed, is_well) = fuzz("programs --from places --count 300 --jobs 1 --no-shrink");
    assert!(is_well && printed.contains(" 0 ran out of time"), "{printed}");
}

#[test]
fn the_parsers_survive_mutants() {
    let (printed, is_well) = fuzz("parsers --count 400");
    assert!(is_well && !printed.contains(" 0 of them were accepted"), "{printed}");
}

fn assert_caught(sabotage: &str, how: &str) {
    let (printed, is_well) =
        fuzz(&format!("programs --count 5000 --jobs 1 --no-shrink --no-native --sabotage {sabotage}"));
    assert!(!is_well && printed.contains(how), "{printed}");
}

#[test]
fn a_missed_drop_is_caught() {
    assert_caught("missed-drop", "fails the audit");
}

#[test]
fn a_missed_borrow_check_is_caught() {
    assert_caught("missed-borrow-check", "seed ");
}

#[test]
fn a_wrong_fold_is_caught() {
    assert_caught("wrong-fold", "audited bytecode differs");
}
