//! The operating system, as far as Rust's standard library does not already make every target look alike.

#[cfg(not(windows))]
mod descriptors;
pub mod lines;
pub mod output;
pub mod save;
#[cfg(not(target_os = "wasi"))]
pub mod sockets;
mod stop;
#[cfg(not(target_os = "wasi"))]
mod waiting;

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
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[cfg(not(windows))]
pub use descriptors::os_text;

/// No system takes a longer path, host or variable's name. Rust would copy one to find that out, and abort if it had no
/// memory for the copy, so `os_text` refuses it first.
const LONGEST_NAME: usize = 1 << 20;

#[derive(Clone, Copy)]
pub enum Stream {
    Output = 1,
    Error = 2,
}

/// What a child process left behind.
#[cfg(not(target_os = "wasi"))]
pub struct Finished {
    pub code: i32,
    pub out: Vec<u8>,
    pub err: Vec<u8>,
}

/// From the first call on, a signal asks the program to stop, and no longer kills it.
pub fn is_stop_requested() -> io::Result<bool> {
    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    if !IS_WATCHING.load(Relaxed) {
        watch_for_stop()?;
        IS_WATCHING.store(true, Relaxed);
    }
    Ok(stop::acknowledge())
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

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn error_text_has_no_number() {
        assert_eq!(error_text(&io::Error::from_raw_os_error(libc::ENOENT)), b"No such file or directory");
    }
}
