//! Outputs appear together and complete, or not at all.

use std::fs;
use std::io::Write;
use std::path::Path;

use wo_packager::{Mode, Outputs};

fn stage(outputs: &mut Outputs, path: &Path, contents: &str) {
    outputs.create(path, Mode::Data).unwrap().write_all(contents.as_bytes()).unwrap();
}

#[test]
fn nothing_appears_before_the_commit() {
    let directory = tempfile::tempdir().unwrap();
    let (old, new) = (directory.path().join("old"), directory.path().join("deep/er/new"));
    fs::write(&old, "earlier").unwrap();
    let mut outputs = Outputs::default();
    stage(&mut outputs, &old, "one");
    stage(&mut outputs, &new, "two");
    assert_eq!(fs::read_to_string(&old).unwrap(), "earlier");
    assert!(!directory.path().join("deep").exists());

    outputs.commit().unwrap();
    assert_eq!([old, new].map(|path| fs::read_to_string(path).unwrap()), ["one", "two"]);
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 2);
}

#[test]
fn dropped_outputs_leave_nothing() {
    let directory = tempfile::tempdir().unwrap();
    stage(&mut Outputs::default(), &directory.path().join("app"), "half");
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 0);
}

#[test]
fn an_input_is_neither_replaced_nor_removed_under_another_name() {
    let directory = tempfile::tempdir().unwrap();
    let (input, alias) = (directory.path().join("input"), directory.path().join("alias"));
    fs::write(&input, "precious").unwrap();
    fs::hard_link(&input, &alias).unwrap();
    let mut outputs = Outputs::new(vec![input]);
    assert!(outputs.create(&alias, Mode::Data).unwrap_err().to_string().contains("is an input"));
    outputs.remove(alias.clone());
    outputs.commit().unwrap();
    assert!(alias.exists());
}
