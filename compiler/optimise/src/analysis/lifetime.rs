//! The instructions during which an owned value is held.

use smallvec::SmallVec;
use wo_ir::{Block, BlockId, Function, Inst, Op, Value};

/// In instructions.
const LONGEST: usize = 400;
const BLOCK_COST: usize = 3;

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

    pub fn end_position(self) -> Position {
        (self.block, self.end)
    }

    pub fn ends_in_drop(self, function: &Function) -> bool {
        self.consumer == Consumer::Inst && matches!(function[self.block].insts[self.end].op, Op::Drop(_))
    }

    /// Whether the value goes to a new owner.
    pub fn ends_in_move(self, function: &Function) -> bool {
        self.consumer != Consumer::None && !self.ends_in_drop(function)
    }
}

/// The stretches from just after `from` to wherever `value` is consumed, in block order.
///
/// Gives up on a long lifetime: a count that is updated so rarely costs little, and following each would be quadratic.
pub fn lifetime(function: &Function, value: Value, from: Position) -> Option<SmallVec<Stretch, 4>> {
    let mut budget = LONGEST;
    let mut stretches = SmallVec::<Stretch, 4>::new();
    let mut pending: SmallVec<Position, 4> = [(from.0, from.1 + 1)].into_iter().collect();
    while let Some((block, start)) = pending.pop() {
        if stretches.iter().any(|seen| (seen.block, seen.start) == (block, start)) {
            continue;
        }
        let Block { insts, terminator, .. } = &function[block];
        let is_value = |operand| operand == value;
        let consumed_at = (start..insts.len()).take(budget).find(|&at| insts[at].op.any_consumed(is_value));
        let (end, consumer) = match consumed_at {
            Some(at) => (at, Consumer::Inst),
            None if terminator.any_consumed(function, is_value) => (insts.len(), Consumer::Terminator),
            None => {
                pending.extend(terminator.successors().into_iter().map(|successor| (successor, 0)));
                (insts.len(), Consumer::None)
            }
        };
        budget = budget.checked_sub(end - start + BLOCK_COST)?;
        stretches.push(Stretch { block, start, end, consumer });
    }
    stretches.sort_by_key(|stretch| (stretch.block, stretch.start));
    Some(stretches)
}
