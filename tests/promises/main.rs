//! Every promise in `docs/targets.md`, tried through the real `woc` against the real tool that it names.
//!
//! A test whose tool or stub is missing is reported as ignored, and fails if `WO_REQUIRE_TOOLS=1`.

#[cfg(target_os = "linux")]
#[allow(dead_code)]
#[path = "../support/mod.rs"]
mod support;

#[cfg(target_os = "linux")]
mod harness;
#[cfg(target_os = "linux")]
mod topics;

fn main() {
    #[cfg(target_os = "linux")]
    topics::suite().run();
    #[cfg(not(target_os = "linux"))]
    println!("skipped: the promises are tried with Linux's tools");
}
