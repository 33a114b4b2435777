//! Attaches a payload to a stub, in every executable format, and takes such files apart again.
//!
//! A build finds a [`Stub`], packs its [`assets`], and writes an [`App`] into [`Outputs`], which appear
//! together or not at all. An [`Artifact`] is a built file that has been read back. A [`release`] puts
//! built files into archives, with installers. The packager does not look inside the image or the native code.

mod app;
mod artifact;
pub mod assets;
mod error;
mod extract;
mod formats;
mod hashing;
mod input;
pub mod manifest;
mod output;
mod payload;
pub mod release;
pub mod runner;
mod stub;

pub use app::App;
pub use artifact::Artifact;
pub use error::{Error, Result};
pub use extract::extract;
pub use formats::Layout;
pub use formats::pe::WindowsDetails;
pub use hashing::{HashingWriter, hex};
pub use input::read_file;
pub use output::{Mode, Outputs};
pub use stub::{Origin, Stub, StubSources, carry_stubs};
