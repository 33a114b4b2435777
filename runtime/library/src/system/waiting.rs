//! What waiting for a socket, a pipe or a deadline means on every system that can.

use std::time::Instant;

#[derive(Clone, Copy)]
pub enum Readiness {
    Readable,
    Writable,
}

/// How a wait ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Waited {
    Ready,
    TimedOut,
    Stopped,
}

/// Rounded up, so that a poll does not end just short of its deadline.
pub fn milliseconds_until(deadline: Instant) -> i32 {
    let left = deadline.saturating_duration_since(Instant::now());
    let milliseconds =
        left.as_secs().saturating_mul(1000) + u64::from(left.subsec_nanos().div_ceil(1_000_000));
    milliseconds.try_into().unwrap_or(i32::MAX)
}
