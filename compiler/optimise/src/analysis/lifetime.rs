//! The instructions during which an owned value is held.

use smallvec::SmallVec;
use wo_ir::{BlockId, Function, Inst, Value};

/// A block and an index in it. The terminator comes after the last instruction.
pub type Position = (BlockId, usize);

#[derive(Clone, Copy, PartialEq)]
pub enum Consumer {
    /// The value is still held when the block ends.
    None,
    /// The instruction at the stretch's `end`.
    Inst,
    Terminator,
}

/// Instructions `start..end` of a block.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub block: BlockId,
    pub start: usize,
    pub end: usize,
    pub consumer: Consumer,
}

impl Stretch {
    /// Without the consumer.
    pub fn insts(self, function: &Function) -> &[Inst] {
        &function[self.block].insts[self.start..self.end]
    }
}

/// The stretches from just after `from` to wherever `value` is consumed, in block order.
///
/// Gives up on a long lifetime: a count that is updated so rarely costs little, and following each would be quadratic.
pub fn lifetime(function: &Function, value: Value, from: Position) -> Option<SmallVec<Stretch, 4>> {
    let mut budget: usize = 400;
    let mut stretches = SmallVec::<Stretch, 4>::new();
    let mut pending: SmallVec<Position, 4> = [(from.0, from.1 + 1)].into_iter().collect();
    while let Some((block, start)) = pending.pop() {
        if stretches.iter().any(|seen| (seen.block, seen.start) == (block, start)) {
            continue;
        }
        let insts = &function[block].insts;
        let mut consumed = false;
        let mut end = start;
        while end < insts.len() && !consumed {
            budget = budget.checked_sub(1)?;
            insts[end].op.for_each_consumed(|operand| consumed |= operand == value);
            end += usize::from(!consumed);
        }
        let mut consumer = if consumed { Consumer::Inst } else { Consumer::None };
        if !consumed {
            let terminator = &function[block].terminator;
            terminator.for_each_consumed(function, |operand| consumed |= operand == value);
            if consumed {
                consumer = Consumer::Terminator;
            } else {
                pending.extend(terminator.successors().into_iter().map(|successor| (successor, 0)));
            }
        }
        budget = budget.checked_sub(3)?;
        stretches.push(Stretch { block, start, end, consumer });
    }
    stretches.sort_by_key(|stretch| (stretch.block, stretch.start));
    Some(stretches)
}
