//! Keeps only the run-time borrow checks that can fail.

use std::collections::BTreeMap;

use wo_format::types::{Passing, Type};
use wo_ir::{ClaimMode, FieldId, Function, Op, Program};

use super::erase;
use crate::Context;
use crate::analysis::{Consumer, Stretch, lifetime};

/// Turns a claim into a probe when nothing could notice it before it ends.
pub fn shorten_claims(context: &Context, function: &mut Function) {
    for block in function.block_ids().rev() {
        for index in (0..function[block].insts.len()).rev() {
            let inst = &function[block].insts[index];
            let (&Op::Claim(mode, object, field), Some(claim)) = (&inst.op, inst.result) else { continue };
            let Some(stretches) = lifetime(function, claim, (block, index)) else { continue };
            let is_unnoticed = |stretch: &Stretch| {
                let only_ends = match stretch.consumer {
                    Consumer::Inst => matches!(function[stretch.block].insts[stretch.end].op, Op::Drop(_)),
                    consumer => consumer == Consumer::None,
                };
                only_ends
                    && !stretch.insts(function).iter().any(|inst| notices(context, &inst.op, mode, field))
            };
            if stretches.iter().all(is_unnoticed) {
                let inst = &mut function[block].insts[index];
                (inst.result, inst.op) = (None, Op::Probe(mode, object, field));
                let ends = stretches.iter().filter(|stretch| stretch.consumer == Consumer::Inst);
                ends.for_each(|stretch| erase(function, (stretch.block, stretch.end)));
            }
        }
    }
}

/// Whether an instruction may look at the borrow word of a field: to check it, or as the collector does.
fn notices(context: &Context, op: &Op, mode: ClaimMode, field: FieldId) -> bool {
    let (types, graph) = (&context.program.types, &context.facts.graph);
    let collector_looks = mode == ClaimMode::Exclusive && graph.holds_cyclic(field.ty(types));
    match *op {
        Op::Claim(other_mode, _, other) | Op::Probe(other_mode, _, other) => {
            other == field && (mode == ClaimMode::Exclusive || other_mode == ClaimMode::Exclusive)
        }
        Op::New { ty, .. } => collector_looks && types.passing(ty) == Passing::Shared,
        _ => context
            .facts
            .callee(op)
            .is_some_and(|callee| callee.checks.contains(field) || (collector_looks && callee.steps)),
    }
}

/// Gives a borrow word to each field that is ever claimed, and removes the probes that no claim can make fail.
pub fn allot_borrow_words(program: &mut Program) {
    // Whether any claim on the field is exclusive.
    let mut claimed: BTreeMap<FieldId, bool> = BTreeMap::new();
    for inst in program.functions.iter().flat_map(|function| function.insts()) {
        if let Op::Claim(mode, _, field) = inst.op {
            *claimed.entry(field).or_default() |= mode == ClaimMode::Exclusive;
        }
    }
    for field in claimed.keys() {
        if let Type::Class(class) = program.types[field.owner] {
            program.types[class].claimed_fields.push(field.index);
        }
    }
    for block in program.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        block.insts.retain(|inst| match inst.op {
            Op::Probe(mode, _, field) => {
                claimed.get(&field).is_some_and(|&exclusive| exclusive || mode == ClaimMode::Exclusive)
            }
            _ => true,
        });
    }
}
