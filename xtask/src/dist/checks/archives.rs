//! Each target's archive, with the `woc` and `wovm` that are in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use wo_format::Target;
use wo_packager::runner;

use super::Candidate;
use super::machine::output;
use crate::dist::table::{Row, Table};
use crate::example::require_expected;

const COLUMNS: &[&str] = &[
    "unpack",
    "intact",
    "build",
    "verify",
    "run",
    "trailer",
    "payload",
    "length",
    "wovm",
    "7 targets",
    "chroot",
];
const BUILD_ALL: &[&str] = &["build", "pricing", "--target", "all", "-o", "out"];

pub fn check(candidate: &Candidate, targets: &[Target], host_woc: &Path, stubs: &Path) -> Table {
    let mut table = Table::new("archive", COLUMNS);
    for &target in targets {
        let name = candidate.product.archive_name(target);
        candidate.progress.report(&format!("checking {name}"));
        let mut row = Row::new(name);
        check_archive(candidate, &mut row, target, host_woc, stubs);
        table.add(row);
    }
    table
}

fn check_archive(candidate: &Candidate, row: &mut Row, target: Target, host_woc: &Path, stubs: &Path) {
    let Some((woc, wovm)) = row.record("unpack", candidate.unpack_programs(target)) else { return };
    row.record("intact", output(Command::new(host_woc).arg("verify").arg(&woc)));
    if !runner::is_possible(target) {
        return;
    }
    let start = |program: &Path| candidate.machine.command(target, program).expect("every runner is here");
    candidate.check_app(row, target, &mut start(&woc), host_woc);

    let ran =
        candidate.compile(&mut start(&woc), &["--emit", "pricing", "-o", "pricing.wob"]).and_then(|place| {
            require_expected(candidate.shell, &output(start(&wovm).arg("pricing.wob").current_dir(place))?)
        });
    row.record("wovm", ran);

    let reference = || candidate.compile(Command::new(host_woc).env("WO_STUBS", stubs), BUILD_ALL);
    let built = candidate.compile(&mut start(&woc), BUILD_ALL);
    row.record("7 targets", built.and_then(|built| same_outputs(&built, &reference()?)));
    if target == Target::HOST && can_chroot() {
        row.record(
            "chroot",
            build_in_chroot(candidate, &woc).and_then(|it| same_outputs(&it, &reference()?)),
        );
    }
}

/// Whichever system `woc` runs on, and wherever its stubs come from, it writes the same bytes.
fn same_outputs(built: &Path, reference: &Path) -> Result<()> {
    for target in Target::ALL {
        let name = Path::new("out").join(wo_packager::manifest::artifact_name("pricing", target));
        ensure!(
            fs::read(built.join(&name))? == fs::read(reference.join(&name))?,
            "{} differs",
            name.display()
        );
    }
    Ok(())
}

fn can_chroot() -> bool {
    output(Command::new("unshare").args(["--map-root-user", "true"])).is_ok()
}

/// The root has `woc` and the sources, and nothing else.
fn build_in_chroot(candidate: &Candidate, woc: &Path) -> Result<PathBuf> {
    let root = candidate.copy_of_example()?;
    fs::copy(woc, root.join("woc"))?;
    let mut unshare = Command::new("unshare");
    unshare
        .arg("--map-root-user")
        .arg("--root")
        .arg(&root)
        .arg("/woc")
        .args(BUILD_ALL)
        .env_remove("WO_STUBS");
    output(&mut unshare)?;
    Ok(root)
}
