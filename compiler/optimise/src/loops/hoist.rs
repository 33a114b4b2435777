//! Moves what is the same on every turn, and safe to do regardless, to before the loop.

use wo_format::types::{Type, Types};
use wo_ir::{BinaryOp, Cfg, Function, Inst, Loops, Op, Place, Terminator, UnaryOp, Value};

use super::{is_invariant, mark_definitions};
use crate::Context;
use crate::analysis::{Aliasing, spread_through_jumps};

pub fn hoist_invariants(context: &Context, function: &mut Function) {
    if !add_preheaders(function) {
        return;
    }
    let types = &context.program.types;
    let cfg = Cfg::new(function);
    let aliasing = Aliasing::new(types, function);
    let mut doubtful = doubtful_values(types, function);
    let mut varies = vec![false; function.value_count()];
    for each in Loops::new(function, &cfg).all {
        let preheader = each.entries_and_latches(&cfg).0[0];
        let written = aliasing.loop_writes(context.facts, function, &each);
        mark_definitions(function, &each, &mut varies, true);
        for &block in &each.blocks {
            let mut insts = std::mem::take(&mut function[block].insts);
            let hoisted: Vec<Inst> = insts
                .extract_if(.., |inst| {
                    let Some(result) = inst.result else { return false };
                    let moves = is_invariant(&inst.op, &varies)
                        && is_harmless(types, function, &inst.op, &doubtful)
                        && aliasing
                            .read(function, &inst.op)
                            .is_none_or(|location| !written.contains(location));
                    varies[result.index()] = !moves;
                    if let (true, Op::Load(place)) = (moves, &inst.op) {
                        doubtful[result.index()] |= !is_never_nil(types, place.ty(types));
                    }
                    moves
                })
                .collect();
            function[block].insts = insts;
            function[preheader].insts.extend(hoisted);
        }
        mark_definitions(function, &each, &mut varies, false);
    }
}

fn is_never_nil(types: &Types, ty: wo_format::types::TypeId) -> bool {
    matches!(types[ty], Type::Class(_) | Type::List(_) | Type::Map(..) | Type::Text | Type::Bytes)
}

/// The values that may not be objects to look into. A block's parameter can be nil for a variable that has moved.
fn doubtful_values(types: &Types, function: &Function) -> Vec<bool> {
    let is_doubtful = |value| function.word(value) == Some(0) || !is_never_nil(types, function.ty(value));
    let mut doubtful: Vec<bool> =
        (0..function.value_count()).map(|index| is_doubtful(Value::new(index))).collect();
    spread_through_jumps(function, &mut doubtful);
    doubtful
}

/// Whether it can be done even where the loop would not have got to it.
fn is_harmless(types: &Types, function: &Function, op: &Op, doubtful: &[bool]) -> bool {
    match *op {
        Op::Unary(UnaryOp::Length | UnaryOp::Items | UnaryOp::TextLength | UnaryOp::TextBytes, object) => {
            !doubtful[object.index()]
        }
        Op::Unary(UnaryOp::Tag | UnaryOp::TypeOf | UnaryOp::UnwrapInt | UnaryOp::Cast, _) => false,
        Op::Binary(BinaryOp::ByteOf, ..) => false,
        Op::Load(Place::Field { object, field }) => {
            !doubtful[object.index()]
                && function.ty(object) == field.owner
                && types.class(field.owner).is_some()
        }
        Op::Load(Place::Ref { address, .. }) => function.parameters().contains(&address),
        Op::Unary(..) | Op::Binary(..) => !op.may_trap(function),
        _ => false,
    }
}

/// Gives each loop one way in, by a jump. Says whether there is any loop.
fn add_preheaders(function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let headers: Vec<_> = function.block_ids().filter(|&block| cfg.is_loop_header(block)).collect();
    for &header in &headers {
        let entries: Vec<_> =
            cfg.predecessors(header).iter().copied().filter(|&block| block < header).collect();
        if matches!(entries[..], [only] if matches!(function[only].terminator, Terminator::Jump(..))) {
            continue;
        }
        let preheader = function.add_block(function[header].handler);
        for parameter in function[header].parameters.clone() {
            function.add_parameter(preheader, function.ty(parameter), function.kind(parameter));
        }
        function[preheader].terminator = Terminator::Jump(header, function[preheader].parameters.clone());
        entries.iter().for_each(|&entry| function[entry].terminator.redirect(header, preheader));
    }
    function.reorder_blocks();
    !headers.is_empty()
}
