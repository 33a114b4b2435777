//! What Unix and WASI have in common: streams are numbers, and names are bytes.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
#[cfg(unix)]
use std::os::unix::ffi::OsStrExt;
#[cfg(target_os = "wasi")]
use std::os::wasi::ffi::OsStrExt;

use super::{LONGEST_NAME, Stream};

/// Rust's own standard streams would buffer a second time, and take a closed one for an open one.
pub fn standard_file(stream: Stream) -> ManuallyDrop<File> {
    // SAFETY: the standard descriptors belong to the process for its whole life, and this never closes them.
    ManuallyDrop::new(unsafe { File::from_raw_fd(stream as i32) })
}

pub fn standard_input() -> ManuallyDrop<File> {
    // SAFETY: as for `standard_file`.
    ManuallyDrop::new(unsafe { File::from_raw_fd(libc::STDIN_FILENO) })
}

pub fn os_text(bytes: &[u8]) -> io::Result<&OsStr> {
    if bytes.len() > LONGEST_NAME {
        return Err(io::Error::from_raw_os_error(libc::ENAMETOOLONG));
    }
    Ok(OsStr::from_bytes(bytes))
}
