//! Has a recursive function deal with its base cases where it calls itself. Half of a tree's nodes are leaves, and a call
//! costs more than what is done for one.

use wo_format::types::{TypeId, Types};
use wo_ir::{Argument, BlockId, Function, FunctionId, Inst, Op, Terminator, ValueKind};

use super::expand_calls;
use super::inline::{CALLERS_SITE, splice};

const LARGEST_EXITS: usize = 14;
const MOST_CALLS: usize = 16;

/// A function that returns wherever this one does after only looking, and otherwise calls this one from the start.
pub fn early_exits(types: &Types, id: FunctionId, function: &Function) -> Option<Function> {
    if function.parameters().iter().any(|&parameter| function.is_owned(parameter)) {
        return None;
    }
    let only_looks = |inst: &Inst| {
        matches!(inst.op, Op::Load(_) | Op::Unary(..) | Op::Binary(..)) && !inst.op.may_trap(function)
    };
    // The blocks from which a return can be reached by only looking.
    let mut can_exit = vec![false; function.blocks.len()];
    for id in function.block_ids().rev() {
        let block = &function[id];
        let goes_on = |next: &BlockId| *next > id && can_exit[next.index()];
        can_exit[id.index()] = block.insts.iter().all(only_looks)
            && match block.terminator {
                Terminator::Return(_) => true,
                Terminator::Try { .. } => false,
                ref other => {
                    other.successors().iter().any(goes_on) && other.successors().iter().all(|&next| next > id)
                }
            };
    }
    if !can_exit[0] {
        return None;
    }

    let mut exits = function.clone();
    let in_full = exits.add_block(None);
    let kind = if types.needs_drop(function.result) { ValueKind::Owned } else { ValueKind::View };
    let result = (function.result != TypeId::UNIT).then(|| exits.add_value(function.result, kind));
    let arguments = function.parameters().iter().map(|&value| Argument { value, taken: false }).collect();
    exits[in_full].insts.push(Inst { result, op: Op::Call(id, arguments), site: CALLERS_SITE });
    exits[in_full].terminator = Terminator::Return(result);
    for block in function.block_ids() {
        // A jump's target can exit whenever the jump can, so only a choice is ever redirected, and it passes nothing.
        exits[block]
            .terminator
            .for_each_successor_mut(|next| *next = if can_exit[next.index()] { *next } else { in_full });
    }
    exits.reorder_blocks();
    (exits.size() <= LARGEST_EXITS).then_some(exits)
}

pub fn inline_early_exits(id: FunctionId, exits: &Function, function: &mut Function) -> bool {
    let is_own_call = |inst: &Inst| matches!(inst.op, Op::Call(callee, _) if callee == id);
    function.insts().filter(|inst| is_own_call(inst)).count() <= MOST_CALLS
        && expand_calls(
            function,
            |_, _, inst| is_own_call(inst),
            |function, before, call, after| splice(function, before, &call, after, exits),
        )
}
