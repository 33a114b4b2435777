//! A release: an archive for each target, their checksums, a manifest, and installers that pin the checksums.
//!
//! `woc dist` makes one of a user's app, and `cargo xtask dist` one of the toolchain.

mod archive;
mod installers;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use wo_format::Target;

use crate::manifest::Manifest;
use crate::{Error, Mode, Outputs, Result};

pub use archive::{ArchiveFormat, Member};

const CHECKSUMS: &str = "SHA256SUMS";

/// What is released.
#[derive(Clone, Copy)]
pub struct Product<'a> {
    pub name: &'a str,
    pub version: Option<&'a str>,
    /// The executables that the installers put in place, without `.exe`.
    pub programs: &'a [&'a str],
    /// Where the release's files will be downloaded from.
    pub base_url: Option<&'a str>,
}

impl Product<'_> {
    /// The one folder in an archive. It is also the archive's name, so it has only characters that every
    /// file system, URL and release host leaves alone.
    pub fn folder(&self, label: &str) -> String {
        let words = [Some(self.name), self.version, Some(label)].into_iter().flatten();
        let name = words.collect::<Vec<_>>().join("-");
        let is_plain = |character: char| character.is_ascii_alphanumeric() || "-.".contains(character);
        let name = name.replace(|character| !is_plain(character), "_");
        name.trim_start_matches(['-', '.']).to_owned()
    }

    pub fn archive_name(&self, target: Target) -> String {
        self.folder(target.name()) + ArchiveFormat::of(target).suffix()
    }
}

pub struct Release<'a> {
    product: Product<'a>,
    directory: &'a Path,
    manifest: Manifest<'a>,
}

impl<'a> Release<'a> {
    pub fn new(product: Product<'a>, directory: &'a Path) -> Release<'a> {
        Release { product, directory, manifest: Manifest::new(directory, product.name) }
    }

    /// Adds the archive for `target` to `outputs`, and gives it for reading back.
    pub fn add_archive<'o>(
        &mut self,
        target: Target,
        members: &mut [Member],
        outputs: &'o mut Outputs,
    ) -> Result<&'o mut File> {
        self.pack(Some(target), target.name(), members, outputs)
    }

    /// Adds an archive that is for no one target, and that the installers ignore.
    pub fn add_extra(&mut self, label: &str, members: &mut [Member], outputs: &mut Outputs) -> Result<()> {
        self.pack(None, label, members, outputs).map(drop)
    }

    fn pack<'o>(
        &mut self,
        target: Option<Target>,
        label: &str,
        members: &mut [Member],
        outputs: &'o mut Outputs,
    ) -> Result<&'o mut File> {
        let format = target.map_or(ArchiveFormat::TarGz, ArchiveFormat::of);
        let folder = self.product.folder(label);
        let name = format!("{folder}{}", format.suffix());
        let path = self.directory.join(&name);
        let file = outputs.create(&path, Mode::Data)?;
        format.write(&folder, members, file).map_err(Error::writing(&path))?;
        self.manifest.add(target, name, file)?;
        Ok(file)
    }

    /// Adds the installers, the checksums and the manifest. Gives the path and size of each file listed there.
    pub fn finish(mut self, outputs: &mut Outputs) -> Result<Vec<(PathBuf, u64)>> {
        for (name, script) in installers::write(&self.product, self.manifest.artifacts()) {
            self.add_text(name, &script, Mode::Executable, outputs)?;
        }
        let lines = self.manifest.artifacts().iter().map(|it| format!("{}  {}\n", it.sha256, it.name));
        self.add_text(CHECKSUMS, &lines.collect::<String>(), Mode::Data, outputs)?;

        let files = self.manifest.artifacts().iter().map(|it| (self.directory.join(&it.name), it.size));
        let files = files.collect();
        self.manifest.write(self.product.version, outputs)?;
        Ok(files)
    }

    fn add_text(&mut self, name: &str, text: &str, mode: Mode, outputs: &mut Outputs) -> Result<()> {
        self.manifest.check_ours(name)?;
        let path = self.directory.join(name);
        let file = outputs.create(&path, mode)?;
        file.write_all(text.as_bytes()).map_err(Error::writing(&path))?;
        self.manifest.add(None, name.to_owned(), file)
    }
}
