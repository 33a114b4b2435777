//! What the compiler and the runtime agree on: types, object layout, builtins and file formats.

pub mod arithmetic;
pub mod builtins;
mod fingerprint;
pub mod float;
pub mod graph;
mod id;
pub mod image;
pub mod instructions;
pub mod layout;
pub mod machine;
pub mod payload;
mod target;
pub mod trap;
pub mod type_graph;
pub mod types;

pub use fingerprint::abi_fingerprint;
use image::wire::wire_struct;
pub use target::{Cpu, Os, Target};
