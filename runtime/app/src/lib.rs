//! The start of every app: finds and verifies the payload of the running executable, and runs it.

mod assets;
#[cfg(any(target_env = "musl", test))]
mod compare;
mod launch;
mod marker;
#[cfg(unix)]
pub mod process;
mod system;

pub use launch::launch;
pub use marker::OwnMarker;
pub use wo_format::payload::Program;
