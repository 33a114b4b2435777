//! What each instruction does: one method of [`Step`](super::step::Step) for each function that the table names.
//!
//! They are inlined into their handlers. One that calls into the heap or the library ends with
//! [`after_call`](super::step::Flow::after_call), for the reason that [`dispatch`](super::dispatch) gives.

mod arithmetic;
mod builtins;
mod control;
mod memory;
mod objects;
