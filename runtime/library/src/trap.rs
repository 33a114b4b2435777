//! Why a program cannot go on.

use std::collections::TryReserveError;
use std::{fmt, io};

use wo_format::float::Shortest;
use wo_format::trap::TrapCode;

use crate::system;

pub type Fallible<T> = Result<T, Trap>;

/// One word, so that success costs nothing. Running out of memory is `None`, and needs no more of it.
#[derive(Debug, Default)]
pub struct Trap(Option<Box<Cause>>);

#[derive(Debug)]
struct Cause {
    /// A program can raise an `Error` with any code.
    code: i64,
    message: Vec<u8>,
    /// The file or address that a system call was about.
    subject: Vec<u8>,
    /// Where an `Error` that is being raised again first happened.
    origin: Option<Site>,
}

#[derive(Debug, Default)]
pub struct Site {
    pub function: Vec<u8>,
    pub line: i64,
}

/// A trap that an engine finds by itself.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Index { index: i64, length: u64 },
    Byte { index: i64, length: u64 },
    Divide { left: i64, right: i64 },
    Shift { count: i64 },
    Truncate(f64),
    Borrow,
    Stack,
    OutOfMemory,
}

/// A [`Trap`] with a [`TrapCode`] and a formatted message.
macro_rules! trap {
    ($code:ident, $($message:tt)*) => {
        $crate::trap::Trap::formatted(wo_format::trap::TrapCode::$code, format_args!($($message)*))
    };
}
pub(crate) use trap;

impl Trap {
    pub const OUT_OF_MEMORY: Self = Self(None);

    #[cold]
    pub fn new(code: i64, message: &[u8], subject: &[u8], origin: Option<Site>) -> Self {
        match (copied(message), copied(subject)) {
            (Ok(message), Ok(subject)) => Self(Some(Box::new(Cause { code, message, subject, origin }))),
            _ => Self::OUT_OF_MEMORY,
        }
    }

    #[cold]
    #[inline(never)]
    pub fn formatted(code: TrapCode, message: fmt::Arguments) -> Self {
        Self::new(code as i64, fmt::format(message).as_bytes(), b"", None)
    }

    /// A failed system call.
    #[cold]
    #[inline(never)]
    pub fn io(error: io::Error, subject: &[u8]) -> Self {
        if error.kind() == io::ErrorKind::OutOfMemory {
            return Self::OUT_OF_MEMORY;
        }
        Self::new(TrapCode::Io as i64, &system::error_text(&error), subject, None)
    }

    pub fn code(&self) -> i64 {
        self.0.as_ref().map_or(TrapCode::Oom as i64, |cause| cause.code)
    }

    pub fn message(&self) -> &[u8] {
        self.0.as_ref().map_or(b"out of memory", |cause| &cause.message)
    }

    pub(crate) fn subject(&self) -> &[u8] {
        self.0.as_ref().map_or(&[], |cause| &cause.subject)
    }

    pub(crate) fn origin(&self) -> Option<&Site> {
        self.0.as_ref()?.origin.as_ref()
    }
}

pub fn copied(bytes: &[u8]) -> Fallible<Vec<u8>> {
    let mut copy = Vec::new();
    copy.try_reserve_exact(bytes.len())?;
    copy.extend_from_slice(bytes);
    Ok(copy)
}

/// Names what a system call was about.
pub trait About<T> {
    fn about(self, subject: &[u8]) -> Fallible<T>;
}

impl<T> About<T> for io::Result<T> {
    #[inline]
    fn about(self, subject: &[u8]) -> Fallible<T> {
        self.map_err(|error| Trap::io(error, subject))
    }
}

impl From<Fault> for Trap {
    #[cold]
    fn from(fault: Fault) -> Self {
        let plural = |count| if count == 1 { "" } else { "s" };
        match fault {
            Fault::Index { index, length } => {
                trap!(Bounds, "index {index} is out of range for {length} element{}", plural(length))
            }
            Fault::Byte { index, length } => {
                trap!(Bounds, "offset {index} is out of range for {length} byte{}", plural(length))
            }
            Fault::Divide { left, right: 0 } => trap!(Div0, "division by zero: the left side is {left}"),
            Fault::Divide { left, right } => trap!(Div0, "{left} divided by {right} does not fit an Int"),
            Fault::Shift { count } => trap!(Shift, "shift count {count} is outside 0..63"),
            Fault::Truncate(x) => {
                trap!(Bounds, "{} does not fit an Int", String::from_utf8_lossy(&Shortest::of(x)))
            }
            Fault::Borrow => {
                trap!(Borrow, "two borrows of the same place overlap, and one of them may write it")
            }
            Fault::Stack => trap!(Stack, "calls are nested too deeply"),
            Fault::OutOfMemory => Self::OUT_OF_MEMORY,
        }
    }
}

impl From<TryReserveError> for Trap {
    #[inline]
    fn from(_: TryReserveError) -> Self {
        Self::OUT_OF_MEMORY
    }
}

impl From<wo_heap::OutOfMemory> for Trap {
    #[inline]
    fn from(_: wo_heap::OutOfMemory) -> Self {
        Self::OUT_OF_MEMORY
    }
}
