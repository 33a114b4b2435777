//! From a compiled program to executables: what `build`, `run --target` and `dist` share.

mod built;
mod disk_assets;
mod options;
mod packer;
pub mod runner;
mod stubs;
mod targets;

pub use built::Built;
pub use disk_assets::DiskAssets;
pub use options::PackArgs;
pub use packer::{Packer, plan};
pub use stubs::stub_sources;
pub use targets::{Choice, Targets};
