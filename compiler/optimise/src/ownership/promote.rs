//! Keeps an object or a cell in registers, field by field, when nothing needs it to be in memory.
//!
//! Such a *holder* gets a variable for each of its slots, and constructing SSA does the rest.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wo_format::types::{Passing, Type, TypeId, Types};
use wo_ir::{BlockId, Function, Inst, Op, Place, UnaryOp, Value, ValueKind, Variable, construct_ssa};

use super::addresses::resolve_addresses;

const MOST_FIELDS: usize = 16;

/// Says whether anything changed.
pub fn promote_to_registers(types: &Types, function: &mut Function) -> bool {
    let resolved = resolve_addresses(function);
    let holders = promotable(types, function);
    if holders.is_empty() {
        return resolved;
    }
    let promotion = Promotion::new(types, function, holders);
    for block in function.block_ids() {
        let mut insts = Vec::new();
        for inst in std::mem::take(&mut function[block].insts) {
            promotion.rewrite(function, inst, &mut insts);
        }
        function[block].insts = insts;
    }
    construct_ssa(function);
    true
}

struct Holder {
    /// The handler in force where it is made.
    handler: Option<BlockId>,
    slots: SmallVec<TypeId, 4>,
}

/// The objects and cells that are only read, written and dropped.
fn promotable(types: &Types, function: &Function) -> FxHashMap<Value, Holder> {
    let mut candidates: FxHashMap<Value, Holder> = FxHashMap::default();
    for block in &function.blocks {
        for inst in &block.insts {
            match inst.op {
                Op::Load(place) | Op::Take(place) | Op::Store(place, _)
                    if let Some((holder, index)) = slot_of(place) =>
                {
                    if let Op::Store(_, stored) = inst.op {
                        candidates.remove(&stored);
                    }
                    let Some(candidate) = candidates.get(&holder) else { continue };
                    // A handler cannot tell which of a try's writes have happened.
                    let writes_in_a_try =
                        !matches!(inst.op, Op::Load(_)) && candidate.handler != block.handler;
                    // Dead code may ask for a field of any variant.
                    let has_that_slot = candidate.slots.get(index) == Some(&place.ty(types));
                    if writes_in_a_try || !has_that_slot {
                        candidates.remove(&holder);
                    }
                }
                Op::Drop(_) | Op::Uncell(_) => {}
                ref other => other.for_each_operand(|escaping| drop(candidates.remove(&escaping))),
            }
            if let Some(made) = inst.result
                && let Some(slots) = slots_made_by(types, &inst.op, function.ty(made))
            {
                candidates.insert(made, Holder { handler: block.handler, slots });
            }
        }
        for escaping in block.terminator.operands() {
            candidates.remove(escaping);
        }
    }
    candidates
}

/// The types of the slots, if the operation makes a cell or a small object that moves.
fn slots_made_by(types: &Types, op: &Op, result: TypeId) -> Option<SmallVec<TypeId, 4>> {
    match *op {
        Op::Cell(_) if let Type::Cell(content) = types[result] => Some(SmallVec::from([content])),
        Op::New { ty, variant, ref fields }
            if types.passing(ty) == Passing::Moves && fields.len() <= MOST_FIELDS =>
        {
            Some(types.fields(ty, variant).iter().map(|field| field.ty).collect())
        }
        _ => None,
    }
}

/// The holder, and the index in it.
fn slot_of(place: Place) -> Option<(Value, usize)> {
    match place {
        Place::Field { object, field } => Some((object, field.index as usize)),
        Place::Cell { cell, .. } => Some((cell, 0)),
        _ => None,
    }
}

#[derive(Clone, Copy)]
struct Slot {
    variable: Variable,
    ty: TypeId,
    kind: ValueKind,
    /// It holds something that moves, and gives that up other than by being dropped.
    changes_hands: bool,
}

/// The slots of each holder that is promoted.
struct Promotion(FxHashMap<Value, SmallVec<Slot, 4>>);

impl Promotion {
    fn new(types: &Types, function: &mut Function, holders: FxHashMap<Value, Holder>) -> Self {
        let mut holders: Vec<(Value, Holder)> = holders.into_iter().collect();
        holders.sort_unstable_by_key(|&(value, _)| value);
        let mut declare = |&ty: &TypeId| {
            let kind = if types.needs_drop(ty) { ValueKind::Owned } else { ValueKind::View };
            Slot { variable: function.add_variable(ty, kind), ty, kind, changes_hands: false }
        };
        let mut promotion = Self(FxHashMap::default());
        for (value, holder) in holders {
            promotion.0.insert(value, holder.slots.iter().map(&mut declare).collect());
        }

        let emptied = function.insts().filter_map(|inst| match inst.op {
            Op::Take(place) => slot_of(place),
            Op::Uncell(cell) => Some((cell, 0)),
            _ => None,
        });
        for (holder, index) in emptied {
            if let Some(slots) = promotion.0.get_mut(&holder) {
                slots[index].changes_hands = types.passing(slots[index].ty) == Passing::Moves;
            }
        }
        promotion
    }

    fn slot(&self, place: Place) -> Option<Slot> {
        let (holder, index) = slot_of(place)?;
        Some(self.0.get(&holder)?[index])
    }

    /// Appends the instruction to `insts`, or what it does to the variables.
    fn rewrite(&self, function: &mut Function, inst: Inst, insts: &mut Vec<Inst>) {
        let nil = function.nil();
        let mut push = |result, op| insts.push(Inst { result, op, site: inst.site });
        match (&inst.op, inst.result) {
            (Op::New { .. } | Op::Cell(_), Some(made)) if let Some(slots) = self.0.get(&made) => {
                let mut contents = SmallVec::<Value, 4>::new();
                inst.op.for_each_operand(|content| contents.push(content));
                for (slot, content) in slots.iter().zip(contents) {
                    push(None, Op::Set(slot.variable, content));
                }
            }
            // An alias needs a name of its own, since it can outlive the one that its owner has now.
            (&Op::Load(place), Some(alias))
                if let Some(slot) = self.slot(place)
                    && slot.changes_hands =>
            {
                let content = function.add_value(function.ty(alias), ValueKind::View);
                push(Some(content), Op::Get(slot.variable));
                push(Some(alias), Op::Unary(UnaryOp::Cast, content));
            }
            (&(Op::Load(place) | Op::Take(place)), result) if let Some(slot) = self.slot(place) => {
                push(result, Op::Get(slot.variable));
            }
            (&Op::Store(place, value), _) if let Some(slot) = self.slot(place) => {
                push(None, Op::Set(slot.variable, value));
            }
            (Op::Uncell(cell), content) if let Some(slots) = self.0.get(cell) => {
                push(content, Op::Get(slots[0].variable));
                if slots[0].kind == ValueKind::Owned {
                    push(None, Op::Set(slots[0].variable, nil));
                }
            }
            (Op::Drop(holder), _) if let Some(slots) = self.0.get(holder) => {
                for slot in slots.iter().filter(|slot| slot.kind == ValueKind::Owned) {
                    let content = function.add_value(slot.ty, slot.kind);
                    push(Some(content), Op::Get(slot.variable));
                    push(None, Op::Set(slot.variable, nil));
                    push(None, Op::Drop(content));
                }
            }
            _ => insts.push(inst),
        }
    }
}
