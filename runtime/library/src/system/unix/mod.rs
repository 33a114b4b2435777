//! Linux and macOS.

mod process;
mod spawn;
mod wait;

use std::fs::Metadata;
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

pub use process::run;
pub use spawn::spawn;
pub use wait::{Waitable, sleep, wait_for, watch_for_stop};

use super::descriptors::{standard_file, standard_input};
use super::waiting::{Readiness, Waited};
use super::{Stream, retrying};

pub fn write_stream(stream: Stream, mut bytes: &[u8]) -> io::Result<()> {
    let mut file = standard_file(stream);
    while !bytes.is_empty() {
        match retrying(|| file.write(bytes)) {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(count) => bytes = &bytes[count..],
            // Whoever started us may have left the stream non-blocking.
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                wait::regardless_of_stop(&mut [wait::request(&*file, Readiness::Writable)])?;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Gives 0 at the end, and on a request to stop.
pub fn read_input(buffer: &mut [u8]) -> io::Result<usize> {
    let mut file = standard_input();
    let mut must_wait = wait::is_watching();
    loop {
        if must_wait && wait_for(&*file, Readiness::Readable, None)? == Waited::Stopped {
            return Ok(0);
        }
        match file.read(buffer) {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                must_wait = true
            }
            result => return result,
        }
    }
}

/// Dies of SIGPIPE, about which a shell says nothing.
pub fn end_as_a_filter() -> ! {
    // SAFETY: these calls take no pointers. The exit is for a first process, which no signal of its own kills.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        libc::raise(libc::SIGPIPE);
        libc::_exit(128 + libc::SIGPIPE)
    }
}

/// How many seconds the local zone is ahead of UTC at a moment.
pub fn utc_offset(seconds: i64) -> i64 {
    // SAFETY: zeros are a valid `tm`, and both pointers are to locals.
    unsafe {
        let mut local: libc::tm = std::mem::zeroed();
        libc::localtime_r(&seconds, &mut local);
        local.tm_gmtoff
    }
}

pub fn inode(_: &Path, metadata: &Metadata) -> u64 {
    metadata.ino()
}
