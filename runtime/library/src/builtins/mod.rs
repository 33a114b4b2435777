//! The functions that need no `use`.

pub mod bytes;
pub mod errors;
pub mod lists;
pub mod maps;
pub mod numbers;
pub mod pieces;
pub mod sort;
pub mod text;
pub mod values;
