//! Register allocation. Registers are plentiful, so nothing is spilled: the aim is to leave few moves.
//!
//! The two sides of a move become one register if their lifetimes allow it. A value that ends as a call's argument is
//! computed where the callee will find it. The rest share registers by a linear scan. The frame is then:
//!
//! ```text
//! parameters, locals | link | arguments
//!                             ^ the window: every callee's frame starts here
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wo_format::image::LINK_REGISTERS;
use wo_format::instructions::Operand;

use crate::draft::{ARGUMENT, Draft, Inst, Register, Step};
use crate::liveness::{Lifetime, Position, lifetimes, numbered};

/// Rewrites the draft with real registers, and says how many the frame has.
pub fn allocate(draft: &mut Draft) -> u32 {
    let mut groups = Groups { leaders: (0..draft.register_count).collect(), lifetimes: lifetimes(draft) };
    groups.coalesce(draft);
    let mut homes = vec![None; draft.register_count as usize];
    for (index, &parameter) in (0..).zip(&draft.parameters) {
        homes[groups.leader(parameter) as usize] = Some(index);
    }
    groups.place_arguments(draft, &mut homes);
    let locals = groups.scan(draft.parameters.len() as u32, &mut homes);

    let window = locals + LINK_REGISTERS;
    let mut frame = locals;
    let mut real = |register: Register| {
        let home = if register < ARGUMENT { homes[groups.leader(register) as usize] } else { Some(register) };
        let home = home.expect("a register that is used has a lifetime");
        let real = if home < ARGUMENT { home } else { window + (home - ARGUMENT) };
        frame = frame.max(real + 1);
        real
    };
    let mut calls = false;
    for step in draft.blocks.iter_mut().flat_map(|block| &mut block.steps) {
        match step {
            Step::Do(inst) => {
                calls |= inst.is_call();
                inst.operands_mut().for_each(|(kind, operand)| match kind {
                    Operand::In | Operand::Out => *operand = real(*operand),
                    Operand::Window => *operand = window,
                    _ => {}
                });
            }
            Step::Hold { register, .. } | Step::Release { register, .. } => *register = real(*register),
        }
    }
    if calls { frame.max(window) } else { frame }
}

/// Sets of registers that will be one. The leader has the whole set's lifetime.
struct Groups {
    leaders: Vec<Register>,
    lifetimes: Vec<Lifetime>,
}

impl Groups {
    fn leader(&mut self, mut register: Register) -> Register {
        while self.leaders[register as usize] != register {
            let grandparent = self.leaders[self.leaders[register as usize] as usize];
            self.leaders[register as usize] = grandparent;
            register = grandparent;
        }
        register
    }

    /// The moves in the innermost loops get the first chance to vanish.
    fn coalesce(&mut self, draft: &Draft) {
        let mut blocks: Vec<_> = draft.laid_out().map(|(_, block)| block).collect();
        blocks.sort_by_key(|block| Reverse(block.depth));
        let moves = blocks.iter().flat_map(|block| block.insts()).filter_map(Inst::as_move);
        for (to, from) in moves.filter(|&(to, _)| to < ARGUMENT) {
            let mut pair = [self.leader(to) as usize, self.leader(from) as usize];
            pair.sort_by_key(|&leader| self.lifetimes[leader].pieces());
            let [small, large] = pair;
            if small != large && !self.lifetimes[large].overlaps(&self.lifetimes[small]) {
                let absorbed = std::mem::take(&mut self.lifetimes[small]);
                self.lifetimes[large].absorb(absorbed);
                self.leaders[small] = large as Register;
            }
        }
    }

    /// A call overwrites every argument register, so only what lives between two calls can have one.
    fn place_arguments(&mut self, draft: &Draft, homes: &mut [Option<Register>]) {
        let mut previous_call: Position = 0;
        for (position, _, step) in numbered(draft) {
            let Some(inst) = step.inst() else { continue };
            if inst.is_call() {
                previous_call = position;
            } else if let Some((to @ ARGUMENT.., from)) = inst.as_move() {
                let leader = self.leader(from) as usize;
                let hull = self.lifetimes[leader].hull();
                if hull.is_some_and(|hull| hull.start > previous_call && hull.end == position + 1) {
                    homes[leader] = Some(to);
                }
            }
        }
    }

    /// Gives each group that has no home the lowest register that is free, and says how many that took.
    fn scan(&self, parameters: u32, homes: &mut [Option<Register>]) -> u32 {
        let hulls =
            self.lifetimes.iter().enumerate().filter_map(|(leader, life)| Some((life.hull()?, leader)));
        let is_local = |leader: usize| homes[leader].is_none_or(|home| home < ARGUMENT);
        let mut hulls: Vec<_> = hulls.filter(|&(_, leader)| is_local(leader)).collect();
        hulls.sort_by_key(|(hull, _)| hull.start);
        let mut count = parameters;
        let mut busy: BinaryHeap<Reverse<(Position, Register)>> = BinaryHeap::new();
        let mut free = BinaryHeap::new();
        for (hull, leader) in hulls {
            while let Some(&Reverse((end, register))) = busy.peek()
                && end <= hull.start
            {
                busy.pop();
                free.push(Reverse(register));
            }
            let home = homes[leader].get_or_insert_with(|| match free.pop() {
                Some(Reverse(register)) => register,
                None => {
                    count += 1;
                    count - 1
                }
            });
            busy.push(Reverse((hull.end, *home)));
        }
        count
    }
}
