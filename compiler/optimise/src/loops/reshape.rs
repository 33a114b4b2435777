//! Rotates and peels loops.

use wo_ir::{BlockId, Cfg, Function, Loop, Loops, Op, Terminator};

use super::{is_invariant, mark_definitions};
use crate::Context;
use crate::analysis::Aliasing;
use crate::duplicate::{Duplication, can_duplicate, duplicate};

const LARGEST_TEST: usize = 10;
const LARGEST_PEELED: usize = 120;

/// Moves each loop's test to its end, so that a turn takes one branch and no jump.
pub fn rotate_loops(function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let mut duplications: Vec<Duplication> = Vec::new();
    let mut copied = vec![false; function.blocks.len()];
    for each in Loops::new(function, &cfg).all.iter().rev() {
        let header = &function[each.header()];
        let (entries, latches) = each.entries_and_latches(&cfg);
        let Terminator::Branch { then, otherwise, .. } = header.terminator else { continue };
        let leaves =
            |block: BlockId| function[block].terminator.successors().iter().any(|&next| !each.contains(next));
        let tests_last = |&latch: &BlockId| {
            leaves(latch)
                || (function[latch].insts.is_empty()
                    && cfg.predecessors(latch).iter().all(|&source| leaves(source)))
        };
        let tests_first = each.contains(then) != each.contains(otherwise) && !latches.iter().all(tests_last);
        let small = header.insts.len() <= LARGEST_TEST && can_duplicate(header);
        if tests_first && small && !entries.iter().any(|entry| copied[entry.index()]) {
            copied[each.header().index()] = true;
            duplications.push(Duplication { blocks: vec![each.header()], entered_from: entries.to_vec() });
        }
    }
    duplicate(function, &duplications)
}

/// Runs the first turn of a small loop on its own, if every turn repeats a check or a load that cannot just be hoisted.
///
/// The loop then finds that already done, and a trap still comes exactly when it would have.
pub fn peel_loops(context: &Context, function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let loops = Loops::new(function, &cfg);
    if loops.all.is_empty() {
        return false;
    }
    let aliasing = Aliasing::new(&context.program.types, function);
    let mut varies = vec![false; function.value_count()];
    let mut duplications = Vec::new();
    let mut copied = vec![false; function.blocks.len()];
    for each in loops.all.iter().rev().filter(|each| each.is_innermost && is_small(function, each)) {
        let (entries, latches) = each.entries_and_latches(&cfg);
        let written = aliasing.loop_writes(context.facts, function, each);
        mark_definitions(function, each, &mut varies, true);
        let on_every_turn =
            each.blocks.iter().filter(|&&block| latches.iter().all(|&latch| cfg.dominates(block, latch)));
        let repeats = on_every_turn.flat_map(|&block| &function[block].insts).any(|inst| {
            let unchanged = match aliasing.read(function, &inst.op) {
                Some(location) => !written.contains(location),
                None => matches!(inst.op, Op::Binary(..)) && inst.op.may_trap(function),
            };
            unchanged && is_invariant(&inst.op, &varies)
        });
        mark_definitions(function, each, &mut varies, false);
        if repeats && !entries.iter().any(|entry| copied[entry.index()]) {
            each.blocks.iter().for_each(|block| copied[block.index()] = true);
            duplications.push(Duplication { blocks: each.blocks.clone(), entered_from: entries.to_vec() });
        }
    }
    duplicate(function, &duplications)
}

fn is_small(function: &Function, each: &Loop) -> bool {
    let blocks = || each.blocks.iter().map(|&block| &function[block]);
    blocks().all(can_duplicate)
        && blocks().map(|block| block.insts.len() + 1).sum::<usize>() <= LARGEST_PEELED
}
