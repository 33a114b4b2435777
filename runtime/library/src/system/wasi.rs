//! WASI preview 1, which has no signals, time zones, processes or sockets.

use std::fs::Metadata;
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use super::Stream;
use super::descriptors::{standard_file, standard_input};

pub fn write_stream(stream: Stream, bytes: &[u8]) -> io::Result<()> {
    let written = standard_file(stream).write_all(bytes);
    // Wasmtime reports a reader that has gone as EIO. That could also be a real fault, so the status is not 0.
    if let (Stream::Output, Err(error)) = (stream, &written)
        && error.raw_os_error() == Some(libc::EIO)
    {
        std::process::exit(1);
    }
    written
}

pub fn read_input(buffer: &mut [u8]) -> io::Result<usize> {
    standard_input().read(buffer)
}

pub fn end_as_a_filter() -> ! {
    std::process::exit(0)
}

pub fn watch_for_stop() -> io::Result<()> {
    Ok(())
}

pub fn sleep(duration: Duration) -> io::Result<()> {
    // WASI counts nanoseconds in 64 bits.
    std::thread::sleep(duration.min(Duration::from_nanos(i64::MAX as u64)));
    Ok(())
}

pub fn utc_offset(_seconds: i64) -> i64 {
    0
}

pub fn inode(path: &Path, _: &Metadata) -> u64 {
    let Ok(path) = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()) else { return 0 };
    // SAFETY: zeros are a valid `stat`, and the path is a C string.
    unsafe {
        let mut status: libc::stat = std::mem::zeroed();
        libc::stat(path.as_ptr(), &mut status);
        status.st_ino
    }
}
