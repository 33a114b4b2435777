//! What Unix and WASI have in common: streams are numbers, and names are bytes.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;

/// Rust's own standard streams would buffer a second time, and take a closed one for an open one.
pub fn standard_file(descriptor: i32) -> ManuallyDrop<File> {
    // SAFETY: the standard descriptors belong to the process for its whole life, and this never closes them.
    ManuallyDrop::new(unsafe { File::from_raw_fd(descriptor) })
}

pub fn os_text(bytes: &[u8]) -> io::Result<&OsStr> {
    // SAFETY: on these systems any bytes are an `OsStr`.
    Ok(unsafe { OsStr::from_encoded_bytes_unchecked(bytes) })
}
