//! Archives whose bytes depend on nothing but the names and contents of their members.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use wo_format::{Os, Target};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use crate::{Error, Mode, Result};

/// 1 January 1980, the earliest time that a zip can hold.
const MODIFIED: u64 = 315_532_800;

/// A file in an archive's one folder.
pub struct Member {
    pub name: String,
    pub contents: File,
    pub mode: Mode,
}

impl Member {
    pub fn open(path: &Path, mode: Mode) -> Result<Member> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Member { name, contents: File::open(path).map_err(Error::reading(path))?, mode })
    }

    fn permissions(&self) -> u32 {
        if self.mode == Mode::Executable { 0o755 } else { 0o644 }
    }

    /// Makes the member ready to be read, and gives its size.
    fn rewind(&mut self) -> io::Result<u64> {
        self.contents.rewind()?;
        Ok(self.contents.metadata()?.len())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArchiveFormat {
    TarGz,
    Zip,
}

impl ArchiveFormat {
    /// The one that the target's users can open without installing anything.
    pub fn of(target: Target) -> ArchiveFormat {
        if target.os() == Os::Windows { ArchiveFormat::Zip } else { ArchiveFormat::TarGz }
    }

    pub(crate) fn detect(file: &[u8]) -> Option<ArchiveFormat> {
        match file {
            [0x1f, 0x8b, ..] => Some(ArchiveFormat::TarGz),
            [b'P', b'K', 3, 4, ..] => Some(ArchiveFormat::Zip),
            _ => None,
        }
    }

    pub fn suffix(self) -> &'static str {
        match self {
            ArchiveFormat::TarGz => ".tar.gz",
            ArchiveFormat::Zip => ".zip",
        }
    }

    pub(super) fn write(self, folder: &str, members: &mut [Member], file: &mut File) -> io::Result<()> {
        members.sort_by(|a, b| a.name.cmp(&b.name));
        let file = BufWriter::new(file);
        match self {
            ArchiveFormat::TarGz => write_tar(folder, members, file),
            ArchiveFormat::Zip => write_zip(folder, members, file),
        }
    }

    pub fn unpack(self, archive: &mut File, directory: &Path) -> io::Result<()> {
        archive.rewind()?;
        match self {
            ArchiveFormat::TarGz => tar::Archive::new(GzDecoder::new(archive)).unpack(directory),
            ArchiveFormat::Zip => Ok(ZipArchive::new(BufReader::new(archive))?.extract(directory)?),
        }
    }
}

fn write_tar(folder: &str, members: &mut [Member], file: impl Write) -> io::Result<()> {
    let mut archive = tar::Builder::new(GzEncoder::new(file, Compression::default()));
    for member in members {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(tar::EntryType::Regular);
        header.set_size(member.rewind()?);
        header.set_mode(member.permissions());
        header.set_mtime(MODIFIED);
        header.set_uid(0);
        header.set_gid(0);
        archive.append_data(&mut header, format!("{folder}/{}", member.name), &member.contents)?;
    }
    archive.into_inner()?.finish()?.flush()
}

fn write_zip(folder: &str, members: &mut [Member], file: impl Write + Seek) -> io::Result<()> {
    let mut archive = ZipWriter::new(file);
    for member in members {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::default())
            .system(zip::System::Unix)
            .unix_permissions(member.permissions())
            .large_file(member.rewind()? > i32::MAX as u64);
        archive.start_file(format!("{folder}/{}", member.name), options)?;
        io::copy(&mut member.contents, &mut archive)?;
    }
    archive.finish()?.flush()
}
