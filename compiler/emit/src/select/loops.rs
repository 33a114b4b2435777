//! Finds a function's loops, so that a constant which one needs in a register is put there before it starts.

use wo_format::instructions::Opcode;
use wo_ir::{BlockId, Cfg, Function, Terminator};

use crate::draft::{Draft, Inst, Register, Step};

/// Each takes a register for the whole loop, and an instruction even if the loop never uses it.
const MOST_HOISTED: usize = 12;

pub struct Loops {
    loops: Vec<Loop>,
    blocks: Vec<Place>,
}

struct Loop {
    header: BlockId,
    /// The last block that jumps back.
    latch: BlockId,
    /// The block that dominates the header.
    before: BlockId,
    /// Entries of the constant pool.
    hoisted: Vec<(u32, Register)>,
}

struct Place {
    depth: u32,
    /// The innermost loop around the block, unless the block only traps.
    repeats_with: Option<usize>,
}

impl Loops {
    pub fn new(function: &Function) -> Self {
        let cfg = Cfg::new(function);
        let (mut loops, mut blocks) = (Vec::<Loop>::new(), Vec::new());
        let mut open: Vec<usize> = Vec::new();
        for block in function.block_ids() {
            while open.pop_if(|&mut index| loops[index].latch < block).is_some() {}
            if let Some(&latch) = cfg.predecessors(block).last().filter(|_| cfg.is_loop_header(block)) {
                open.push(loops.len());
                loops.push(Loop { header: block, latch, before: cfg.dominator(block), hoisted: Vec::new() });
            }
            let only_traps = matches!(function[block].terminator, Terminator::Unreachable);
            let innermost = open.last().copied().filter(|&index| cfg.dominates(loops[index].header, block));
            blocks.push(Place { depth: open.len() as u32, repeats_with: innermost.filter(|_| !only_traps) });
        }
        Self { loops, blocks }
    }

    pub fn depth(&self, block: BlockId) -> u32 {
        self.blocks[block.index()].depth
    }

    /// The register that has a constant throughout the loop around `block`, which is `fresh` if it is the first to ask.
    pub fn hoist(&mut self, block: BlockId, constant: u32, fresh: Register) -> Option<Register> {
        let hoisted = &mut self.loops[self.blocks[block.index()].repeats_with?].hoisted;
        if let Some(&(_, register)) = hoisted.iter().find(|(other, _)| *other == constant) {
            return Some(register);
        }
        (hoisted.len() < MOST_HOISTED).then(|| {
            hoisted.push((constant, fresh));
            fresh
        })
    }

    /// Puts each constant after the last instruction before its loop that can trap, as that may be a call.
    pub fn insert_constants(self, draft: &mut Draft) {
        for Loop { before, hoisted, .. } in self.loops {
            let steps = &mut draft.blocks[before.index()].steps;
            let last_stop = steps.iter().rposition(|step| step.inst().is_some_and(Inst::is_stop));
            let position = last_stop.map_or(0, |position| position + 1);
            let loads =
                hoisted.into_iter().map(|(constant, to)| Inst::new(Opcode::Constant, &[to, constant]));
            steps.splice(position..position, loads.map(Step::Do));
        }
    }
}
