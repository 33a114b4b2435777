//! How numbers, characters, dates and paths are spelt. Nothing here touches the heap or the system.

pub mod calendar;
pub mod characters;
pub mod fixed;
pub mod hex;
pub mod parse;
pub mod path;
pub mod swar;
