//! Names and types: syntax tree to typed tree.

pub mod typed;
