//! What each instruction does: one method of [`Step`](super::step::Step) for each function that the table names.
//!
//! They are inlined into their handlers, and must let the address of no local escape, or the call that ends the handler
//! could not become a jump. So they inline only the heap's word-sized helpers, and call everything else.

mod arithmetic;
mod builtins;
mod control;
mod memory;
mod objects;
