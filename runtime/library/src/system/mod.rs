//! The operating system, as far as Rust's standard library does not already make every target look alike.

#[cfg(not(windows))]
mod descriptors;
pub mod lines;
pub mod output;
pub mod save;
#[cfg(not(target_os = "wasi"))]
pub mod sockets;
pub mod stop;

cfg_select! {
    unix => {
        mod unix;
        pub use unix::*;
    }
    windows => {
        mod windows;
        pub use windows::*;
    }
    _ => {
        mod wasi;
        pub use wasi::*;
    }
}

use std::io;

#[cfg(not(windows))]
pub use descriptors::*;

#[derive(Clone, Copy)]
pub enum Stream {
    Output = 1,
    Error = 2,
}

/// What a socket is waited on for.
#[cfg(not(target_os = "wasi"))]
#[derive(Clone, Copy)]
pub enum Readiness {
    Readable,
    Writable,
}

/// How a wait ended.
#[cfg(not(target_os = "wasi"))]
#[derive(Clone, Copy, PartialEq)]
pub enum Waited {
    Ready,
    TimedOut,
    Stopped,
}

/// What a child process left behind.
#[cfg(not(target_os = "wasi"))]
pub struct Finished {
    pub code: i32,
    pub out: Vec<u8>,
    pub err: Vec<u8>,
}

/// The system's own text for an error, without the number that Rust adds.
pub fn error_text(error: &io::Error) -> Vec<u8> {
    let mut text = error.to_string().into_bytes();
    if error.raw_os_error().is_some() {
        let number = text.iter().rposition(|&byte| byte == b'(').unwrap_or(text.len());
        text.truncate(text[..number].trim_ascii_end().len());
    }
    text
}

/// Goes on when a signal has cut a call short.
pub fn retrying<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// Rounded up, so that a poll does not end just short of its deadline.
#[cfg(not(target_os = "wasi"))]
fn milliseconds_until(deadline: std::time::Instant) -> i32 {
    let left = deadline.saturating_duration_since(std::time::Instant::now());
    let milliseconds =
        left.as_secs().saturating_mul(1000) + u64::from(left.subsec_nanos().div_ceil(1_000_000));
    milliseconds.try_into().unwrap_or(i32::MAX)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn error_text_has_no_number() {
        assert_eq!(error_text(&io::Error::from_raw_os_error(libc::ENOENT)), b"No such file or directory");
    }
}
