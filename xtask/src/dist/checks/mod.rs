//! Tries a release as its users will meet it: every program here comes out of an archive.

mod app;
mod archives;
mod installers;
mod machine;
mod server;
mod stubs;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use wo_format::Target;
use wo_packager::release::Product;
use xshell::{Shell, TempDir, cmd};

use super::Progress;
use crate::compile::release_woc;
use machine::Machine;

struct Candidate<'a> {
    shell: &'a Shell,
    machine: Machine,
    product: Product<'a>,
    directory: &'a Path,
    progress: &'a Progress,
    scratch: TempDir,
}

pub fn run(
    shell: &Shell,
    product: Product,
    directory: &Path,
    targets: &[Target],
    is_quick: bool,
    progress: &Progress,
) -> Result<()> {
    let (machine, scratch) = (Machine::prepare(shell)?, shell.create_temp_dir()?);
    let candidate = Candidate { shell, machine, product, directory, progress, scratch };
    let has_host = targets.contains(&Target::HOST);
    // What cannot run here is still looked into, by a `woc` that can.
    let woc = if has_host { candidate.unpack_programs(Target::HOST)?.0 } else { release_woc(shell)? };

    let stubs = candidate.unpack(super::assemble::STUBS_LABEL, ".tar.gz")?;
    let tables = [
        archives::check(&candidate, targets, &woc, &stubs),
        stubs::check(&candidate, &woc, &stubs, is_quick),
        installers::check(&candidate, targets)?,
    ];
    tables.iter().for_each(|table| println!("\n{table}"));
    let failures: Vec<&str> = tables.iter().flat_map(|table| table.failures()).map(String::as_str).collect();
    ensure!(failures.is_empty(), "{} checks failed:\n\n{}", failures.len(), failures.join("\n\n"));
    Ok(())
}

impl Candidate<'_> {
    /// A new, empty directory.
    fn place(&self) -> Result<PathBuf> {
        Ok(tempfile::tempdir_in(self.scratch.path())?.keep())
    }

    /// Gives the archive's folder. Other code than ours reads the archive, as it will for users.
    fn unpack(&self, label: &str, suffix: &str) -> Result<PathBuf> {
        let (folder, place) = (self.product.folder(label), self.place()?);
        let archive = self.directory.join(format!("{folder}{suffix}"));
        let unpack = match suffix {
            ".zip" => cmd!(self.shell, "python3 -m zipfile --extract {archive} {place}"),
            _ => cmd!(self.shell, "tar -xzf {archive} -C {place}"),
        };
        unpack.quiet().run()?;
        Ok(place.join(folder))
    }

    /// Gives the target's `woc` and `wovm`.
    fn unpack_programs(&self, target: Target) -> Result<(PathBuf, PathBuf)> {
        let folder = self.unpack(target.name(), wo_packager::release::ArchiveFormat::of(target).suffix())?;
        let program = |name: &str| folder.join(format!("{name}{}", target.suffix()));
        for path in [program("woc"), program("wovm"), folder.join("README.md"), folder.join("LICENSE")] {
            ensure!(path.is_file(), "{} is missing", path.display());
        }
        Ok((program("woc"), program("wovm")))
    }
}
