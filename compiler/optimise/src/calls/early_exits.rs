//! Has a recursive function deal with its base cases where it calls itself. Half of a tree's nodes are leaves, and a call
//! costs more than what is done for one.

use wo_format::types::{TypeId, Types};
use wo_ir::{Argument, BlockId, Function, FunctionId, Inst, Op, Terminator, ValueKind};

use super::inline::{CALLERS_SITE, count_calls, replace_calls};

/// As [`Function::size`] counts.
const LARGEST_EXITS: usize = 14;
/// A function that calls itself in more places than this is left alone.
const MOST_CALLS: usize = 16;

/// A function that returns wherever this one does after only looking, and otherwise calls this one from the start.
pub fn early_exits(types: &Types, id: FunctionId, function: &Function) -> Option<Function> {
    let can_exit = blocks_that_can_exit(function);
    if owns_a_parameter(function, BlockId::ENTRY) || !can_exit[BlockId::ENTRY.index()] {
        return None;
    }
    let mut exits = function.clone();
    let full_call = add_full_call(types, id, &mut exits);
    for block in function.block_ids().filter(|block| can_exit[block.index()]) {
        // A jump's target can exit whenever the jump can, so only a choice is ever redirected, and it passes nothing.
        exits[block].terminator.for_each_successor_mut(|next| {
            if !can_exit[next.index()] {
                *next = full_call;
            }
        });
    }
    exits.reorder_blocks();
    (exits.size() <= LARGEST_EXITS).then_some(exits)
}

/// For each block, whether a return can be reached from it by only looking: with no effect, trap or loop on the way, and
/// holding nothing. Such a path can be abandoned anywhere, and the function started again.
fn blocks_that_can_exit(function: &Function) -> Vec<bool> {
    let only_looks = |inst: &Inst| {
        matches!(inst.op, Op::Load(_) | Op::Unary(..) | Op::Binary(..)) && !inst.op.may_trap(function)
    };
    let mut can_exit = vec![false; function.blocks.len()];
    for block in function.block_ids().rev() {
        let leads_to_a_return = match &function[block].terminator {
            Terminator::Return(_) => true,
            Terminator::Try { .. } => false,
            // The full call would leave that parameter unconsumed.
            _ if owns_a_parameter(function, block) => false,
            other => {
                let successors = other.successors();
                successors.iter().all(|&next| next > block)
                    && successors.iter().any(|next| can_exit[next.index()])
            }
        };
        can_exit[block.index()] = leads_to_a_return && function[block].insts.iter().all(only_looks);
    }
    can_exit
}

fn owns_a_parameter(function: &Function, block: BlockId) -> bool {
    function[block].parameters.iter().any(|&parameter| function.is_owned(parameter))
}

/// Adds a block that passes the parameters of `exits` to function `id`, and returns its result.
fn add_full_call(types: &Types, id: FunctionId, exits: &mut Function) -> BlockId {
    let block = exits.add_block(None);
    let kind = if types.needs_drop(exits.result) { ValueKind::Owned } else { ValueKind::View };
    let result = (exits.result != TypeId::UNIT).then(|| exits.add_value(exits.result, kind));
    let arguments = exits.parameters().iter().map(|&value| Argument { value, taken: false }).collect();
    exits[block].insts.push(Inst { result, op: Op::Call(id, arguments), site: CALLERS_SITE });
    exits[block].terminator = Terminator::Return(result);
    block
}

/// Replaces the function's calls of itself by its [`early_exits`]. Says whether it did.
pub fn inline_early_exits(id: FunctionId, exits: &Function, function: &mut Function) -> bool {
    count_calls(function, id) <= MOST_CALLS && replace_calls(function, id, exits)
}
