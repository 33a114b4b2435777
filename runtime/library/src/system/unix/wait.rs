//! Waits that a request to stop can end.
//!
//! The signal handler writes to a pipe that every wait also polls, so a signal just before the poll is not missed.

use std::ffi::c_int;
use std::io::{self, ErrorKind};
pub use std::os::fd::AsRawFd as Waitable;
use std::os::fd::IntoRawFd;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::{Duration, Instant};

use libc::pollfd;

use crate::system::waiting::{Readiness, Waited, milliseconds_until};
use crate::system::{retrying, stop};

/// `poll` skips this entry.
pub const NOTHING: pollfd = pollfd { fd: -1, events: libc::POLLIN, revents: 0 };

static ALARM_READER: AtomicI32 = AtomicI32::new(-1);
static ALARM_WRITER: AtomicI32 = AtomicI32::new(-1);

pub fn watch_for_stop() -> io::Result<()> {
    let (reader, writer) = io::pipe()?;
    make_non_blocking(&writer);
    ALARM_READER.store(reader.into_raw_fd(), SeqCst);
    ALARM_WRITER.store(writer.into_raw_fd(), SeqCst);
    for signal in [libc::SIGINT, libc::SIGTERM] {
        // SAFETY: the handler only stores to atomics and calls `write`.
        unsafe { libc::signal(signal, on_signal as *const () as libc::sighandler_t) };
    }
    Ok(())
}

extern "C" fn on_signal(_: c_int) {
    if !stop::ends_waits() {
        // SAFETY: the buffer is one byte long.
        unsafe { libc::write(ALARM_WRITER.load(SeqCst), b"!".as_ptr().cast(), 1) };
    }
    stop::request();
}

pub fn is_watching() -> bool {
    ALARM_READER.load(SeqCst) >= 0
}

pub fn make_non_blocking(file: &dyn Waitable) {
    // SAFETY: this only sets a flag on an open descriptor.
    unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) };
}

pub fn request(file: &dyn Waitable, readiness: Readiness) -> pollfd {
    let events = match readiness {
        Readiness::Readable => libc::POLLIN,
        Readiness::Writable => libc::POLLOUT,
    };
    pollfd { fd: file.as_raw_fd(), events, revents: 0 }
}

pub fn sleep(duration: Duration) -> io::Result<()> {
    wait_for_any(&mut [NOTHING], Instant::now().checked_add(duration)).map(drop)
}

pub fn wait_for(file: &dyn Waitable, readiness: Readiness, deadline: Option<Instant>) -> io::Result<Waited> {
    wait_for_any(&mut [NOTHING, request(file, readiness)], deadline)
}

/// The first entry is overwritten with the alarm.
pub fn wait_for_any(requests: &mut [pollfd], deadline: Option<Instant>) -> io::Result<Waited> {
    requests[0] = pollfd { fd: ALARM_READER.load(SeqCst), ..NOTHING };
    while !stop::ends_waits() {
        let timeout = deadline.map(milliseconds_until);
        match poll(requests, timeout.unwrap_or(-1)) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
            Ok(()) if requests[0].revents != 0 => silence_alarm(),
            Ok(()) if requests.iter().any(|request| request.revents != 0) => return Ok(Waited::Ready),
            Ok(()) if timeout == Some(0) => return Ok(Waited::TimedOut),
            Ok(()) => {}
        }
    }
    Ok(Waited::Stopped)
}

pub fn regardless_of_stop(requests: &mut [pollfd]) -> io::Result<()> {
    retrying(|| poll(requests, -1))
}

fn silence_alarm() {
    let mut byte = 0u8;
    // SAFETY: the buffer is one byte long.
    unsafe { libc::read(ALARM_READER.load(SeqCst), (&raw mut byte).cast(), 1) };
}

fn poll(requests: &mut [pollfd], milliseconds: c_int) -> io::Result<()> {
    // SAFETY: the pointer and the length are those of one slice.
    match unsafe { libc::poll(requests.as_mut_ptr(), requests.len() as libc::nfds_t, milliseconds) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
