//! The builtins and library modules that both engines call.
//!
//! Each `called` row of [`wo_format::builtin_table`] is an ordinary typed function in [`builtins`] or [`modules`].
//! [`call`] names the function for each row, and gives it the one calling convention that the engines know.

mod abi;
mod app;
mod buffer;
mod builtins;
pub mod call;
mod collector;
mod json;
mod modules;
mod notation;
mod objects;
mod runtime;
mod system;
mod trap;

pub use abi::{Function, Outcome};
pub use app::{App, Assets, Damaged};
pub use call::function;
pub use runtime::Runtime;
pub use trap::Fault;
