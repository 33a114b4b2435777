//! cargo-dist builds and lays out each target's files, and the packager seals them into a release.
//!
//! cargo-dist's own archives are not published, since they record times, owners and directory order.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use wo_format::Target;
use wo_packager::release::{Member, Product, Release};
use wo_packager::{Mode, Outputs};
use xshell::{Shell, cmd};

use super::VERSION;
use crate::{stubs, tools};

pub const STUBS_LABEL: &str = "stubs";

/// Writes the release into `directory`, and gives the targets that it has a `woc` for. None wanted means all.
pub fn run(
    shell: &Shell,
    product: Product,
    wanted: &[Target],
    stubs: &Path,
    directory: &Path,
) -> Result<Vec<Target>> {
    let (mut release, mut outputs) = (Release::new(product, directory), Outputs::default());
    let mut archives = laid_out(shell, wanted, stubs)?;
    archives.sort_by_key(|archive| archive.0);
    for (target, members) in &mut archives {
        release.add_archive(*target, members, &mut outputs)?;
    }

    let distinct = Target::ALL.into_iter().filter(|&target| target.stub_target() == target);
    let members = distinct.map(|target| Member::open(&stubs.join(target.stub_file_name()), Mode::Executable));
    release.add_extra(STUBS_LABEL, &mut members.collect::<Result<Vec<_>, _>>()?, &mut outputs)?;
    release.finish(&mut outputs)?;
    outputs.commit()?;
    Ok(archives.iter().map(|archive| archive.0).collect())
}

fn laid_out(shell: &Shell, wanted: &[Target], stubs: &Path) -> Result<Vec<(Target, Vec<Member>)>> {
    let dist = tools::cargo_dist(shell)?;
    let targets = wanted.iter().map(|target| format!("--target={}", target.triple()));
    let _inside = shell.push_dir("dist");
    let build = cmd!(
        shell,
        "{dist} build --artifacts=local {targets...} --tag=v{VERSION} --force-tag --output-format=json"
    );
    let manifest: Value = serde_json::from_str(&build.env("WO_STUBS", stubs).read()?)?;

    let artifacts = manifest["artifacts"].as_object().context("cargo-dist listed no artifacts")?;
    artifacts.values().filter(|artifact| artifact["kind"] == "executable-zip").map(contents).collect()
}

/// cargo-dist leaves each archive's files beside it, in a directory named for the package and the triple.
fn contents(archive: &Value) -> Result<(Target, Vec<Member>)> {
    let text = |value: &Value| value.as_str().map(String::from).context("cargo-dist's manifest has changed");
    let triple = text(&archive["target_triples"][0])?;
    let folder = PathBuf::from(text(&archive["path"])?).with_file_name(format!("writeonce-{triple}"));
    let members = archive["assets"].as_array().into_iter().flatten().map(|asset| {
        let mode = if asset["kind"] == "executable" { Mode::Executable } else { Mode::Data };
        Ok(Member::open(&folder.join(text(&asset["path"])?), mode)?)
    });
    Ok((stubs::parse_target(&triple)?, members.collect::<Result<_>>()?))
}
