//! Reading the files that a user names.

use std::fs;
use std::path::Path;

use crate::error::refuse;
use crate::{Error, Result};

/// No app is larger: the greatest payload, and room for a stub.
const GREATEST_FILE: u64 = 5 << 30;

/// Reads a file that should be an app, a stub or an image. A device or a pipe might never end.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(Error::reading(path))?;
    if !metadata.is_file() {
        refuse!("{} is not a regular file", path.display());
    }
    if metadata.len() > GREATEST_FILE {
        refuse!(
            "{} is over {} GiB, larger than any file that woc writes",
            path.display(),
            GREATEST_FILE >> 30
        );
    }
    fs::read(path).map_err(Error::reading(path))
}
