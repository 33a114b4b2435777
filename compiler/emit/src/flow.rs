//! Spends as few instructions as possible on getting from one block to the next.

use wo_format::image::Constant;
use wo_format::instructions::Opcode;

use crate::draft::{Inst, Label, successors};
use crate::pool::Pool;

/// The most instructions that are copied to save a jump to them.
const LONGEST_COPY: usize = 4;

/// Pairs of conditional jumps, each taken exactly when the other is not.
const OPPOSITES: [[Opcode; 2]; 7] = {
    use Opcode::*;
    [
        [JumpIfEqual, JumpUnlessEqual],
        [JumpIfEqualConstant, JumpUnlessEqualConstant],
        [JumpIfLess, JumpUnlessLess],
        [JumpIfLessConstant, JumpUnlessLessConstant],
        [JumpIfFloatEqual, JumpUnlessFloatEqual],
        [JumpIfFloatLess, JumpUnlessFloatLess],
        [JumpIfFloatAtMost, JumpUnlessFloatAtMost],
    ]
};

fn opposite(opcode: Opcode) -> Option<Opcode> {
    let [first, second] = *OPPOSITES.iter().find(|pair| pair.contains(&opcode))?;
    Some(if opcode == first { second } else { first })
}

/// A routine's instructions, by block. Those that can trap are never copied, dropped or reordered.
pub struct Flow {
    pub blocks: Vec<Vec<Inst>>,
    pub order: Vec<Label>,
}

impl Flow {
    pub fn straighten(&mut self, constants: &Pool<Constant>) {
        self.skip_empty_blocks();
        self.drop_unused_blocks();
        self.copy_short_blocks();
        self.drop_unused_blocks();
        let mut passed = vec![false; self.blocks.len()];
        for (index, &label) in self.order.iter().enumerate() {
            passed[label as usize] = true;
            let block = &mut self.blocks[label as usize];
            fall_through(block, self.order.get(index + 1).copied(), &passed);
            fuse_loop(block, constants);
            pair_moves(block);
        }
    }

    fn skip_empty_blocks(&mut self) {
        let mut destinations: Vec<Label> = (0..self.blocks.len() as Label).collect();
        for &label in self.order.iter().rev() {
            if let [only] = &self.blocks[label as usize][..]
                && let Some(target) = jump_target(only)
            {
                destinations[label as usize] = destinations[target as usize];
            }
        }
        for inst in self.blocks.iter_mut().flatten() {
            inst.retarget(|target| destinations[target as usize]);
        }
    }

    /// Goes backwards, so that a loop's test is copied to its end before that end is copied to its `continue`s.
    fn copy_short_blocks(&mut self) {
        let mut next = None;
        for &label in self.order.iter().rev() {
            let block = &self.blocks[label as usize];
            let is_conditional =
                block.iter().rev().nth(1).is_some_and(|inst| opposite(inst.opcode).is_some());
            let target = block.last().and_then(jump_target).filter(|&target| Some(target) != next);
            next = Some(label);
            let Some(target) = target.filter(|_| !is_conditional) else { continue };
            let copied = &self.blocks[target as usize];
            let is_plain = |inst: &Inst| inst.site.is_none() && inst.opcode.list().is_none();
            if copied.len() <= LONGEST_COPY && copied.iter().all(is_plain) && saves_a_jump(copied) {
                let copied = copied.clone();
                self.blocks[label as usize].pop();
                self.blocks[label as usize].extend(copied);
            }
        }
    }

    /// A block with a stop stays even if nothing leads to it, because the drop map has counted it.
    fn drop_unused_blocks(&mut self) {
        let mut used = vec![false; self.blocks.len()];
        let mut pending = vec![self.order[0]];
        pending.extend(
            self.order.iter().filter(|&&label| self.blocks[label as usize].iter().any(Inst::is_stop)),
        );
        while let Some(label) = pending.pop() {
            if !std::mem::replace(&mut used[label as usize], true) {
                pending.extend(successors(self.blocks[label as usize].iter()));
            }
        }
        self.order.retain(|&label| used[label as usize]);
    }
}

fn jump_target(inst: &Inst) -> Option<Label> {
    (inst.opcode == Opcode::Jump).then(|| inst.operands[0])
}

/// Whether a block returns or chooses, rather than only jumping on.
fn saves_a_jump(block: &[Inst]) -> bool {
    block.last().and_then(jump_target).is_none() || block.iter().any(|inst| opposite(inst.opcode).is_some())
}

/// Removes a jump to the next block. Of two ways on, the one that loops gets the conditional jump.
fn fall_through(block: &mut Vec<Inst>, next: Option<Label>, passed: &[bool]) {
    if let [.., test, jump] = &mut block[..]
        && let Some(opposite) = opposite(test.opcode)
    {
        let (taken, otherwise) = (&mut test.operands[2], &mut jump.operands[0]);
        if Some(*taken) == next || (passed[*otherwise as usize] && !passed[*taken as usize]) {
            std::mem::swap(taken, otherwise);
            test.opcode = opposite;
        }
    }
    block.pop_if(|last| next.is_some() && jump_target(last) == next);
}

/// Makes one instruction of two moves in a row, as arguments and loops need them, unless the second reads the first.
fn pair_moves(block: &mut Vec<Inst>) {
    block.dedup_by(|second, first| {
        let pairs =
            [first.opcode, second.opcode] == [Opcode::Move; 2] && first.operands[0] != second.operands[1];
        if pairs {
            first.opcode = Opcode::MoveTwo;
            first.operands.extend(&second.operands);
        }
        pairs
    });
}

/// Makes one instruction of adding one to a counter and comparing it with its limit.
fn fuse_loop(block: &mut Vec<Inst>, constants: &Pool<Constant>) {
    let ends_in_jump = block.last().and_then(jump_target).is_some();
    let Some(start) = block.len().checked_sub(2 + usize::from(ends_in_jump)) else { return };
    let (add, test) = (&block[start], &block[start + 1]);
    let (Opcode::AddConstant, &[counter, from, step]) = (add.opcode, &add.operands[..]) else { return };
    let opcode = match (test.opcode, &test.operands[..]) {
        (Opcode::JumpIfLess, &[tested, limit, _]) if tested == counter && limit != counter => Opcode::Loop,
        (Opcode::JumpIfLessConstant, &[tested, ..]) if tested == counter => Opcode::LoopConstant,
        _ => return,
    };
    if from == counter && constants.get(step) == Constant::Int(1) {
        block.remove(start);
        block[start].opcode = opcode;
    }
}
