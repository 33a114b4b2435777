//! Which files become assets, and under what names.

use std::fs;
use std::path::{Path, PathBuf};

use wo_packager::assets::{Selection, collect};

fn names(root: &Path, named: &[&str], exclude: &[&str]) -> Result<Vec<String>, String> {
    let named: Vec<PathBuf> = named.iter().map(PathBuf::from).collect();
    let exclude: Vec<String> = exclude.iter().map(ToString::to_string).collect();
    let collected = collect(&Selection { root, named: &named, exclude: &exclude, outputs: &[] });
    Ok(collected.map_err(|error| error.to_string())?.files.into_iter().map(|file| file.name).collect())
}

fn project() -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for name in
        ["site/b.txt", "site/a/z", "site/a.txt", "site/.env", "site/x.tmp", "target/app", ".known/key"]
    {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }
    root
}

#[test]
fn every_spelling_gives_the_same_sorted_names() {
    let root = project();
    let absolute = root.path().join("site");
    for spelling in ["site", "./site/", "site/a/..", "target/../site", absolute.to_str().unwrap(), "."] {
        let found = names(root.path(), &[spelling, "site/b.txt"], &["*.tmp"]).unwrap();
        assert_eq!(found, ["site/a.txt", "site/a/z", "site/b.txt"], "{spelling}");
    }
}

#[test]
fn what_is_named_is_taken_even_if_hidden_or_excluded() {
    let root = project();
    let found = names(root.path(), &[".known", "site/.env", "site/x.tmp"], &["*.tmp"]).unwrap();
    assert_eq!(found, [".known/key", "site/.env", "site/x.tmp"]);
}

#[test]
fn a_missing_or_outside_asset_is_named_in_the_error() {
    let root = project();
    assert!(names(root.path(), &["absent"], &[]).unwrap_err().contains("asset absent"));
    assert!(
        names(&root.path().join("site"), &["../target"], &[]).unwrap_err().contains("outside the project")
    );
}
