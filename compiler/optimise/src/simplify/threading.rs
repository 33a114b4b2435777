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
        let small = function[block].insts.len() <= LARGEST_BLOCK && can_duplicate(&function[block]);
        if !small || cfg.is_loop_header(block) {
            continue;
        }
        let Some(position) = tested_parameter(function, &definitions, block) else { continue };
        let sources = cfg.predecessors(block);
        for &source in sources.iter().filter(|_| sources.len() > 1) {
            let argument = function[source].terminator.operands()[position];
            let decides =
                function.word(argument).is_some() || definitions.get(argument).is_some_and(never_gives_nil);
            // A bare branch is better off beside the comparison that feeds it, where the flags are still set.
            let fuses = function[block].insts.is_empty()
                && matches!(function[block].terminator, Terminator::Branch { .. });
            if (decides || fuses) && !copied[source.index()] {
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
            if is_constant(right) {
                left
            } else {
                Some(right).filter(|_| is_constant(left))?
            }
        }
        Some(&Op::Unary(UnaryOp::Tag, union)) => union,
        _ => tested,
    };
    function[block].parameters.iter().position(|&parameter| parameter == subject)
}
