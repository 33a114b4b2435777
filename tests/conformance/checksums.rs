//! A version of the registry never changes: `VERSION.sha256` lists every file in it, as `sha256sum` would.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::support::{Result, verdict};

pub fn verify(version: &Path) -> Result {
    let mut files = Vec::new();
    for entry in WalkDir::new(version) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(version)?.to_string_lossy().replace('\\', "/"));
        }
    }
    files.sort();

    let mut listing = String::new();
    for file in files {
        for byte in Sha256::digest(fs::read(version.join(&file))?) {
            write!(listing, "{byte:02x}")?;
        }
        writeln!(listing, "  {file}")?;
    }
    verdict::same_text("checksum list", &fs::read_to_string(version.with_extension("sha256"))?, &listing)
}
