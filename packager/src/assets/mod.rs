//! Choosing the files to embed, and compressing them.

mod collect;
mod pack;

pub use collect::{AssetFile, Collected, Selection, Skipped, collect, exclusions};
pub use pack::PackedAssets;
