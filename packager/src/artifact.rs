//! A built file, read back without running it.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use wo_format::payload::{Attachment, Damage, Hash, Marker, Payload, sha256};
use wo_format::{Os, image};

use crate::error::refuse;
use crate::formats::{self, js, macho};
use crate::release::ArchiveFormat;
use crate::{Error, Result};

/// The marker is in the stub, which comes first in every format.
const ROOM_FOR_A_STUB: u64 = 16 << 20;

pub struct Artifact {
    path: PathBuf,
    /// The file itself, or the module inside a `.mjs`.
    executable: Vec<u8>,
    script: Option<Vec<u8>>,
    pub marker: Marker,
    payload: Range<usize>,
}

impl Artifact {
    /// Takes the contents of the file at `path`, which is used only in messages.
    pub fn parse(path: &Path, file: Vec<u8>) -> Result<Artifact> {
        let shown = path.display();
        if let Some(format) = ArchiveFormat::detect(&file) {
            refuse!("{shown} is a {} archive; unpack it, and name the app that is inside", format.suffix());
        }
        if file.starts_with(&image::MAGIC) {
            refuse!("{shown} is a bytecode image, not an app");
        }
        let (executable, script) = js::unwrap(file);
        let Some((_, marker)) = formats::find_marker(&executable) else {
            refuse!("{shown} is damaged, or was not built by woc");
        };
        if marker.attachment == Attachment::Bare {
            refuse!("{shown} is a bare executable for {}, with no payload", marker.target);
        }
        let payload = formats::locate_payload(&executable, &marker)
            .filter(|range| range.end <= executable.len())
            .ok_or_else(|| damaged(path, &Damage::Missing))?;
        Ok(Artifact { path: path.to_owned(), executable, script, marker, payload })
    }

    /// Whether `woc` wrote this file, be it whole or damaged. Only its start is read.
    pub fn is_at(path: &Path) -> bool {
        let mut start = Vec::new();
        path.is_file()
            && File::open(path).and_then(|file| file.take(ROOM_FOR_A_STUB).read_to_end(&mut start)).is_ok()
            && Artifact::is_start(&start)
    }

    /// Whether a file that starts with these bytes is one that `woc` wrote.
    pub fn is_start(bytes: &[u8]) -> bool {
        formats::find_marker(js::start_of_module(bytes).as_deref().unwrap_or(bytes)).is_some()
    }

    pub fn file_size(&self) -> usize {
        self.file().len()
    }

    pub fn file_hash(&self) -> Hash {
        sha256(self.file())
    }

    fn file(&self) -> &[u8] {
        self.script.as_ref().unwrap_or(&self.executable)
    }

    /// Where the payload lies in the file; for a `.mjs`, in the module inside it.
    pub fn payload_range(&self) -> Range<usize> {
        self.payload.clone()
    }

    /// The payload, with every hash in it checked, and those of a Mach-O signature too.
    pub fn verify(&self) -> Result<Payload<'_>> {
        let verified = Payload::open(&self.executable[self.payload_range()]).and_then(|payload| {
            // Assets come first, so that a damaged one is named.
            payload.assets()?.all().iter().try_for_each(|asset| asset.read(&mut |_| {}))?;
            payload.parts().try_for_each(|part| part.verified().map(drop))?;
            Ok(payload)
        });
        let payload = verified.map_err(|damage| self.damaged(&damage))?;
        if self.marker.target.os() == Os::Macos && !macho::signature_holds(&self.executable) {
            refuse!("{} is damaged: its code signature does not match its contents", self.path.display());
        }
        Ok(payload)
    }

    pub fn damaged(&self, damage: &Damage) -> Error {
        damaged(&self.path, damage)
    }
}

fn damaged(path: &Path, damage: &Damage) -> Error {
    Error(format!("{} is damaged: {damage}", path.display()))
}
