//! Gives a jump its own copy of a small block whose branch it already decides.
//!
//! That is what `and`, `or` and an inlined function that returns a Bool, a `?T` or a variant leave behind.

use wo_ir::{BinaryOp, BlockId, Cfg, Function, Op, Terminator, UnaryOp, Value};

use super::fold::never_gives_nil;
use crate::analysis::Definitions;
use crate::duplicate::{Duplication, can_duplicate, duplicate};

const LARGEST_BLOCK: usize = 8;

/// Says whether anything changed.
pub fn thread_jumps(function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let definitions = Definitions::new(function);
    let mut duplications = Vec::new();
    let mut copied = vec![false; function.blocks.len()];
    for block in function.block_ids().skip(1) {
        let sources = cfg.predecessors(block);
        let is_small = function[block].insts.len() <= LARGEST_BLOCK;
        if sources.len() < 2 || !is_small || !can_duplicate(&function[block]) || cfg.is_loop_header(block) {
            continue;
        }
        let Some(position) = tested_parameter(function, &definitions, block) else { continue };
        // A bare branch is better off beside the comparison that feeds it, where the flags are still set.
        let is_bare = function[block].insts.is_empty()
            && matches!(function[block].terminator, Terminator::Branch { .. });
        let gains_by_a_copy = |source: BlockId| {
            let argument = function[source].terminator.operands()[position];
            is_bare
                || function.word(argument).is_some()
                || definitions.get(argument).is_some_and(never_gives_nil)
        };
        for &source in sources {
            // The copies of a source would still go to the original, so its edge waits for the next round.
            if !copied[source.index()] && gains_by_a_copy(source) {
                copied[block.index()] = true;
                duplications.push(Duplication { blocks: vec![block], entered_from: vec![source] });
            }
        }
    }
    duplicate(function, &duplications)
}

/// The position of the parameter that alone decides where a block goes.
fn tested_parameter(function: &Function, definitions: &Definitions, block: BlockId) -> Option<usize> {
    let (Terminator::Branch { condition: tested, .. } | Terminator::Switch { value: tested, .. }) =
        function[block].terminator
    else {
        return None;
    };
    let is_constant = |value: Value| function.word(value).is_some();
    let subject = match definitions.get(tested) {
        Some(&Op::Binary(BinaryOp::Eq | BinaryOp::Ne | BinaryOp::Lt | BinaryOp::Le, left, right)) => {
            match (is_constant(left), is_constant(right)) {
                (_, true) => left,
                (true, false) => right,
                (false, false) => return None,
            }
        }
        Some(&Op::Unary(UnaryOp::Tag, union)) => union,
        _ => tested,
    };
    function[block].parameters.iter().position(|&parameter| parameter == subject)
}
