//! The build command that cargo-dist calls for each target: a `woc` that carries every stub, and `wovm`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use wo_format::Target;
use xshell::Shell;

use crate::compile::{Binary, cross_build};
use crate::stubs;

/// `out-dir` in `dist/dist.toml`.
const DIRECTORY: &str = "target/dist-binaries";

const WOC: Binary = Binary { name: "woc", profile: "release", cargo_flags: &[], rustc_flags: &[] };

pub fn run(shell: &Shell) -> Result<()> {
    // cargo-dist goes on after a build that fails, and would take the previous target's files.
    shell.remove_path(DIRECTORY)?;
    let triple = shell.var("CARGO_DIST_TARGET").context("this is a step of `cargo xtask dist`")?;
    let target = stubs::parse_target(&triple)?;
    let stubs =
        shell.current_dir().join(shell.var_os("WO_STUBS").map_or(stubs::DIRECTORY.into(), PathBuf::from));

    let bare = cross_build(shell, &WOC, target)?;
    let directory = shell.create_dir(DIRECTORY)?;
    let output = |name: &str| directory.join(format!("{name}{}", target.suffix()));
    shell.copy_file(stubs.join(target.stub_file_name()), output("wovm"))?;
    Ok(wo_packager::carry_stubs(&bare, target, &stubs, &Target::ALL, &output("woc"))?)
}
