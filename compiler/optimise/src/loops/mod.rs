//! Passes that move work out of loops.

mod hoist;
mod reshape;

pub use hoist::hoist_invariants;
pub use reshape::{peel_loops, rotate_loops};

use wo_ir::{Function, Loop, Value};

/// Marks, in `varies`, the values that a loop defines.
fn mark_definitions(function: &Function, each: &Loop, varies: &mut [bool], mark: bool) {
    for &block in &each.blocks {
        let results = function[block].insts.iter().filter_map(|inst| inst.result);
        function[block]
            .parameters
            .iter()
            .copied()
            .chain(results)
            .for_each(|value: Value| varies[value.index()] = mark);
    }
}

fn is_invariant(op: &wo_ir::Op, varies: &[bool]) -> bool {
    !op.any_operand(|operand| varies[operand.index()])
}
