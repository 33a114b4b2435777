//! Passes that spend what ownership has proved: no checks, no counts and no allocation where none is needed.

mod addresses;
mod claims;
mod counts;
mod promote;
mod settle;

pub use claims::{allot_borrow_words, shorten_claims};
pub use counts::elide_counts;
pub use promote::promote_to_registers;
pub use settle::settle;

use wo_ir::{Function, Op};

use crate::analysis::Position;

/// Leaves an instruction that does nothing, so that positions stay as they are until the next `simplify`.
fn erase(function: &mut Function, (block, index): Position) {
    let nil = function.nil();
    let inst = &mut function[block].insts[index];
    (inst.result, inst.op) = (None, Op::Drop(nil));
}
