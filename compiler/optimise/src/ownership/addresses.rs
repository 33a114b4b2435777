//! Once a callee with a `mut` argument is inlined, it can name the caller's place directly.

use rustc_hash::FxHashMap;
use wo_ir::{Function, Held, Inst, Op, Place, Value};

use crate::analysis::use_counts;

/// Replaces each access through a known address by one of the place itself. Says whether there was any.
pub fn resolve_addresses(function: &mut Function) -> bool {
    if !function.insts().any(|inst| matches!(inst.op, Op::AddressOf(_))) {
        return false;
    }
    let held_by_block = Held::new(function);
    let mut places = FxHashMap::default();
    let mut changed = false;
    for block in function.block_ids() {
        let mut held = held_by_block.at_entry(block).to_vec();
        let mut insts = std::mem::take(&mut function[block].insts);
        for inst in &mut insts {
            if let Op::Load(place) | Op::Take(place) | Op::Store(place, _) | Op::AddressOf(place) =
                &mut inst.op
                && let Place::Ref { address, .. } = *place
                && let Some(&target) = places.get(&address)
                && is_still_named(function, &held, target)
            {
                *place = target;
                changed = true;
            }
            if let (&Op::AddressOf(place), Some(address)) = (&inst.op, inst.result) {
                places.insert(address, place);
            }
            Held::step(function, &mut held, inst, |_| {});
        }
        function[block].insts = insts;
    }
    remove_unused_addresses(function);
    changed
}

/// An address can outlast the name of what it points into, while something else keeps that alive.
fn is_still_named(function: &Function, held: &[Value], place: Place) -> bool {
    !Op::Load(place).any_operand(|base| function.is_owned(base) && !held.contains(&base))
}

/// Such an address would keep its object in memory.
fn remove_unused_addresses(function: &mut Function) {
    let uses = use_counts(function);
    let is_unused = |inst: &Inst| match (&inst.op, inst.result) {
        (Op::AddressOf(_), Some(address)) => uses[address.index()] == 0,
        _ => false,
    };
    for block in &mut function.blocks {
        block.insts.retain(|inst| !is_unused(inst));
    }
}
