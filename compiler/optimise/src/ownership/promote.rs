//! Keeps an object or a cell in registers, field by field, when nothing needs it to be in memory.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wo_format::types::{Passing, TypeId, Types};
use wo_ir::{BlockId, Function, Held, Inst, Op, Place, UnaryOp, Value, ValueKind, Variable, construct_ssa};

use crate::analysis::use_counts;

const MOST_FIELDS: usize = 16;

/// Says whether anything changed.
pub fn promote_to_registers(types: &Types, function: &mut Function) -> bool {
    let resolved = resolve_addresses(function);
    let promoted = promotable(types, function);
    if promoted.is_empty() {
        return resolved;
    }
    let variables = declare_variables(types, function, &promoted);
    let changing = changing_hands(types, function, &variables);
    for block in function.block_ids() {
        let mut insts = Vec::new();
        for inst in std::mem::take(&mut function[block].insts) {
            rewrite(function, &variables, &changing, inst, &mut insts);
        }
        function[block].insts = insts;
    }
    construct_ssa(function);
    true
}

/// Once a callee with a `mut` argument is inlined, it can name the caller's place directly.
fn resolve_addresses(function: &mut Function) -> bool {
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
            // An address can outlast the name of what it points into, while something else keeps that alive.
            let is_still_named = |target: Place| {
                let mut named = true;
                Op::Load(target)
                    .for_each_operand(|base| named &= !function.is_owned(base) || held.contains(&base));
                named
            };
            if let Op::Load(place) | Op::Take(place) | Op::Store(place, _) | Op::AddressOf(place) =
                &mut inst.op
                && let Place::Ref { address, .. } = *place
                && let Some(target) = places.get(&address).copied().filter(|&target| is_still_named(target))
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
    let uses = use_counts(function);
    let is_unused = |inst: &Inst| matches!((&inst.op, inst.result), (Op::AddressOf(_), Some(address)) if uses[address.index()] == 0);
    function.blocks.iter_mut().for_each(|block| block.insts.retain(|inst| !is_unused(inst)));
    changed
}

/// The handler in force where a holder is made, and the types of its slots.
type Slots = (Option<BlockId>, SmallVec<TypeId, 4>);

/// The objects and cells that are only read, written and dropped, by name.
fn promotable(types: &Types, function: &Function) -> FxHashMap<Value, Slots> {
    let mut candidates: FxHashMap<Value, Slots> = FxHashMap::default();
    for block in &function.blocks {
        for inst in &block.insts {
            let mut refuse = |value| drop(candidates.remove(&value));
            match inst.op {
                Op::Load(place) | Op::Take(place) | Op::Store(place, _)
                    if let Some((holder, index)) = slot(place) =>
                {
                    if let Op::Store(_, stored) = inst.op {
                        refuse(stored);
                    }
                    // A handler cannot tell which of a try's writes have happened. And dead code may ask for any variant.
                    let is_clear = |(handler, slots): &Slots| {
                        (matches!(inst.op, Op::Load(_)) || *handler == block.handler)
                            && slots.get(index) == Some(&place.ty(types))
                    };
                    if !candidates.get(&holder).is_some_and(is_clear) {
                        candidates.remove(&holder);
                    }
                }
                Op::Drop(_) | Op::Uncell(_) => {}
                ref other => other.for_each_operand(refuse),
            }
            let slots = match (&inst.op, inst.result.map(|result| types[function.ty(result)])) {
                (Op::Cell(_), Some(wo_format::types::Type::Cell(content))) => [content].into_iter().collect(),
                (&Op::New { ty, variant, ref fields }, _)
                    if types.passing(ty) == Passing::Moves && fields.len() <= MOST_FIELDS =>
                {
                    types.fields(ty, variant).iter().map(|field| field.ty).collect()
                }
                _ => continue,
            };
            candidates.extend(inst.result.map(|result| (result, (block.handler, slots))));
        }
        block.terminator.operands().iter().for_each(|value| drop(candidates.remove(value)));
    }
    candidates
}

fn slot(place: Place) -> Option<(Value, usize)> {
    match place {
        Place::Field { object, field } => Some((object, field.index as usize)),
        Place::Cell { cell, .. } => Some((cell, 0)),
        _ => None,
    }
}

type Variables = FxHashMap<Value, SmallVec<(Variable, TypeId, ValueKind), 4>>;

fn declare_variables(
    types: &Types,
    function: &mut Function,
    promoted: &FxHashMap<Value, Slots>,
) -> Variables {
    let mut holders: Vec<Value> = promoted.keys().copied().collect();
    holders.sort_unstable();
    let mut declare = |&ty: &TypeId| {
        let kind = if types.needs_drop(ty) { ValueKind::Owned } else { ValueKind::View };
        (function.add_variable(ty, kind), ty, kind)
    };
    holders
        .into_iter()
        .map(|holder| (holder, promoted[&holder].1.iter().map(&mut declare).collect()))
        .collect()
}

/// The variables that hold something that moves, and give it up other than by being dropped.
fn changing_hands(types: &Types, function: &Function, variables: &Variables) -> FxHashSet<Variable> {
    let emptied = function.insts().filter_map(|inst| match inst.op {
        Op::Take(place) => slot(place),
        Op::Uncell(cell) => Some((cell, 0)),
        _ => None,
    });
    let slots = emptied.filter_map(|(holder, index)| Some(variables.get(&holder)?[index]));
    slots.filter(|&(_, ty, _)| types.passing(ty) == Passing::Moves).map(|(variable, ..)| variable).collect()
}

fn rewrite(
    function: &mut Function,
    variables: &Variables,
    changing: &FxHashSet<Variable>,
    inst: Inst,
    insts: &mut Vec<Inst>,
) {
    let nil = function.nil();
    let mut push = |result, op| insts.push(Inst { result, op, site: inst.site });
    let variable = |place| slot(place).and_then(|(holder, index)| Some(variables.get(&holder)?[index].0));
    let made = inst.result.and_then(|result| variables.get(&result));
    match inst.op {
        Op::New { .. } | Op::Cell(_) if let Some(slots) = made => {
            let mut slots = slots.iter();
            inst.op.for_each_operand(|value| {
                slots.next().into_iter().for_each(|slot| push(None, Op::Set(slot.0, value)))
            });
        }
        // An alias can outlive the name that its owner has now, if that goes on to change hands.
        Op::Load(place)
            if let Some(variable) = variable(place).filter(|variable| changing.contains(variable)) =>
        {
            let content = function
                .add_value(inst.result.map_or(TypeId::NIL, |result| function.ty(result)), ValueKind::View);
            push(Some(content), Op::Get(variable));
            push(inst.result, Op::Unary(UnaryOp::Cast, content));
        }
        Op::Load(place) | Op::Take(place) if let Some(variable) = variable(place) => {
            push(inst.result, Op::Get(variable))
        }
        Op::Store(place, value) if let Some(variable) = variable(place) => {
            push(None, Op::Set(variable, value))
        }
        Op::Drop(holder) | Op::Uncell(holder) if let Some(slots) = variables.get(&holder) => {
            for &(variable, ty, kind) in slots {
                let content = inst.result.unwrap_or_else(|| function.add_value(ty, kind));
                push(Some(content), Op::Get(variable));
                if kind == ValueKind::Owned {
                    push(None, Op::Set(variable, nil));
                    if inst.result.is_none() {
                        push(None, Op::Drop(content));
                    }
                }
            }
        }
        _ => insts.push(inst),
    }
}
