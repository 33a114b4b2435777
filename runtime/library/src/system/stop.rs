//! The request to stop that SIGINT, SIGTERM or Ctrl-C makes, once `env.stopping()` has asked for it.
//!
//! A request ends every wait until the program has seen `env.stopping()` give true. So none is lost between that
//! test and the wait after it, and the program can still wait for things while it cleans up.

use std::sync::atomic::{AtomicU8, Ordering::SeqCst};

const NO_REQUEST: u8 = 0;
const UNSEEN: u8 = 1;
const SEEN: u8 = 2;

/// One word, because on Windows a request comes from another thread.
static STATE: AtomicU8 = AtomicU8::new(NO_REQUEST);

/// Safe to call from a signal handler.
#[cfg(not(target_os = "wasi"))]
pub fn request() {
    STATE.store(UNSEEN, SeqCst);
}

#[cfg(not(target_os = "wasi"))]
pub fn ends_waits() -> bool {
    STATE.load(SeqCst) == UNSEEN
}

/// Whether a request has ever come. If so, waits block again until the next.
pub fn acknowledge() -> bool {
    let state = STATE.load(SeqCst);
    if state == UNSEEN {
        STATE.store(SEEN, SeqCst);
    }
    state != NO_REQUEST
}
