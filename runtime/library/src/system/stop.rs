//! The request to stop that SIGINT, SIGTERM or Ctrl-C makes, once `env.stopping()` has asked for it.
//!
//! A request ends every wait until the program has seen `env.stopping()` give true. So none is lost between that
//! test and the wait after it, and the program can still wait for things while it cleans up.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static IS_WATCHED: AtomicBool = AtomicBool::new(false);
static IS_REQUESTED: AtomicBool = AtomicBool::new(false);
static IS_UNSEEN: AtomicBool = AtomicBool::new(false);

/// Safe to call from a signal handler.
#[cfg(not(target_os = "wasi"))]
pub fn request() {
    IS_REQUESTED.store(true, SeqCst);
    IS_UNSEEN.store(true, SeqCst);
}

#[cfg(not(target_os = "wasi"))]
pub fn ends_waits() -> bool {
    IS_UNSEEN.load(SeqCst)
}

pub fn is_requested() -> std::io::Result<bool> {
    if !IS_WATCHED.load(SeqCst) {
        super::watch_for_stop()?;
        IS_WATCHED.store(true, SeqCst);
    }
    let is_requested = IS_REQUESTED.load(SeqCst);
    if is_requested {
        IS_UNSEEN.store(false, SeqCst);
    }
    Ok(is_requested)
}
