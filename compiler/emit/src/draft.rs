//! A routine before it is assembled: its targets are blocks, and until allocation its registers are unlimited.

use smallvec::SmallVec;
use wo_format::instructions::{Opcode, Operand};

pub type Register = u32;
/// A block's index in [`Draft::blocks`].
pub type Label = u32;

/// Added to an index, the register in which calls pass that argument. Allocation puts these above all the others.
pub const ARGUMENT: Register = 1 << 31;

pub struct Draft {
    pub blocks: Vec<Block>,
    /// The order in which the blocks are laid out. The entry is first.
    pub order: Vec<Label>,
    pub parameters: Vec<Register>,
    pub register_count: u32,
}

/// Its instructions end with a terminator, which a conditional jump may precede. Nothing else in it has a target.
#[derive(Clone, Default)]
pub struct Block {
    pub steps: Vec<Step>,
    /// Where a trap goes.
    pub handler: Option<Label>,
    /// How many loops it lies in.
    pub depth: u32,
}

/// A hold lasts from its `Hold` to its `Release` in the order of the layout, whichever way control flows.
#[derive(Clone)]
pub enum Step {
    Do(Inst),
    /// Keeps a register from any other use. If `owned`, a trap has to release it.
    Hold {
        register: Register,
        owned: bool,
    },
    Release {
        register: Register,
        owned: bool,
    },
}

#[derive(Clone)]
pub struct Inst {
    pub opcode: Opcode,
    pub operands: SmallVec<u32, 4>,
    /// Present if it can trap.
    pub site: Option<u32>,
}

impl Inst {
    pub fn new(opcode: Opcode, operands: &[u32]) -> Self {
        Self { opcode, operands: operands.into(), site: None }
    }

    pub fn operands_of(&self, kind: Operand) -> impl Iterator<Item = u32> {
        let indexed = self.operands.iter().enumerate();
        indexed.filter(move |&(index, _)| self.opcode.operand(index) == kind).map(|(_, &operand)| operand)
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = (Operand, &mut u32)> {
        let opcode = self.opcode;
        self.operands.iter_mut().enumerate().map(move |(index, operand)| (opcode.operand(index), operand))
    }

    /// Whether unwinding may ask what is held here: it can trap, or a handler starts with it.
    pub fn is_stop(&self) -> bool {
        self.site.is_some() || self.opcode == Opcode::Catch
    }

    /// The destination and the source, if it is a move.
    pub fn as_move(&self) -> Option<(Register, Register)> {
        (self.opcode == Opcode::Move).then(|| (self.operands[0], self.operands[1]))
    }

    /// Puts `new(target)` in the place of each of its targets.
    pub fn retarget(&mut self, new: impl Fn(Label) -> u32) {
        for (kind, operand) in self.operands_mut() {
            if kind == Operand::Target {
                *operand = new(*operand);
            }
        }
    }

    pub fn is_call(&self) -> bool {
        matches!(self.opcode, Opcode::Call | Opcode::CallMethod)
    }
}

impl Step {
    pub fn inst(&self) -> Option<&Inst> {
        if let Self::Do(inst) = self { Some(inst) } else { None }
    }
}

/// Where a block with these instructions may go on.
pub fn successors<'a>(insts: impl DoubleEndedIterator<Item = &'a Inst>) -> impl Iterator<Item = Label> {
    insts.rev().take(2).flat_map(|inst| inst.operands_of(Operand::Target))
}

impl Block {
    pub fn insts(&self) -> impl DoubleEndedIterator<Item = &Inst> {
        self.steps.iter().filter_map(Step::inst)
    }

    pub fn successors(&self) -> impl Iterator<Item = Label> {
        successors(self.insts())
    }
}

impl Draft {
    pub fn laid_out(&self) -> impl Iterator<Item = (Label, &Block)> {
        self.order.iter().map(|&label| (label, &self.blocks[label as usize]))
    }
}
