//! What an operation does to memory, and whether that can touch another place.

use rustc_hash::FxHashSet;
use wo_format::type_graph::parts;
use wo_format::types::{Passing, Type, TypeId, Types};

use super::Subject;
use crate::aliases::Whereabouts;
use crate::effects::{Effect, is_written};
use crate::flow::{Intent, Operand, Operation};
use crate::path::{Path, Step, Unknowns};

pub struct Access<'s, 'a> {
    pub operand: &'s Operand<'a>,
    pub whereabouts: Whereabouts<'a>,
    pub ty: TypeId,
    pub kind: AccessKind,
    /// For a field of a receiver, why the method touches it.
    pub effect: Option<Effect>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AccessKind {
    Writes,
    Reads,
    /// A receiver has to stay where it is, whatever happens to the fields that its method leaves alone.
    Keeps,
}

/// How a written place must not lie towards another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hazard {
    /// It is the other, or holds it.
    Holds,
    /// Either holds the other.
    Overlaps,
    /// Either holds the other, and they are not the same.
    Nests,
}

/// One way in which two places may be in a hazard.
pub struct Meeting {
    pub unknowns: Unknowns,
    /// Both paths are told to their ends.
    pub is_exact: bool,
    /// They are of one length too, so neither lies inside the other.
    pub is_same: bool,
}

impl<'s, 'a> Subject<'s, 'a> {
    pub(super) fn accesses(&self, operation: &'s Operation<'a>) -> Vec<Access<'s, 'a>> {
        let types = &self.program.types;
        let mut accesses = Vec::new();
        for operand in operation.operands.iter().filter(|operand| operand.place.base.is_some()) {
            let kind = match operand.intent {
                Intent::Receiver => AccessKind::Keeps,
                Intent::Read => AccessKind::Reads,
                _ if is_written(types, self.ownership, operation, operand) => AccessKind::Writes,
                _ => continue,
            };
            let whereabouts = self.aliases.whereabouts(self.facts, &operand.place);
            for &effect in self.receiver_effects(operation, operand) {
                let (class, field) = (effect.touch.class, effect.touch.field);
                accesses.push(Access {
                    operand,
                    whereabouts: whereabouts.join(field.map(|field| Step::Field(class, field)).as_slice()),
                    ty: field.map_or(class, |field| types.fields(class, 0)[field as usize].ty),
                    kind: if effect.touch.writes { AccessKind::Writes } else { AccessKind::Reads },
                    effect: Some(effect),
                });
            }
            accesses.push(Access { operand, whereabouts, ty: operand.place.ty, kind, effect: None });
        }
        accesses
    }

    /// What a method does to its receiver. Empty for any other operand.
    pub(super) fn receiver_effects(&self, operation: &Operation, operand: &Operand) -> &'s [Effect] {
        if operand.intent != Intent::Receiver {
            return &[];
        }
        let routine = operation.callee.and_then(|callee| self.ownership.routine(callee));
        routine.map_or(&[], |routine| self.effects.of(routine))
    }
}

impl Access<'_, '_> {
    /// The ways in which this write may be in a hazard with a place of type `ty`.
    pub fn meetings(&self, types: &Types, hazard: Hazard, other: &Whereabouts, ty: TypeId) -> Vec<Meeting> {
        let meeting = |mine: &Path, theirs: &Path| {
            let unknowns = mine.meet(theirs)?;
            let is_exact = mine.is_exact() && theirs.is_exact();
            // Where the paths are not told to their ends, the types still limit what can lie in what.
            let holds = |outer: &Path, inner: &Path, outer_ty, inner_ty| {
                outer.may_be_above(inner)
                    && (is_exact || may_hold(types, outer_ty, inner_ty, hazard != Hazard::Nests))
            };
            let is_same = is_exact && mine.steps.len() == theirs.steps.len();
            let meets = holds(mine, theirs, self.ty, ty)
                || (hazard != Hazard::Holds && holds(theirs, mine, ty, self.ty));
            (meets && !(hazard == Hazard::Nests && is_same)).then_some(Meeting {
                unknowns,
                is_exact,
                is_same,
            })
        };
        for mine in &self.whereabouts.relative {
            if let Some(theirs) = other.relative.iter().find(|theirs| theirs.root == mine.root) {
                return meeting(mine, theirs).into_iter().collect();
            }
        }
        let pairs =
            self.whereabouts.absolute.iter().flat_map(|mine| other.absolute.iter().map(move |it| (mine, it)));
        pairs.filter_map(|(mine, theirs)| meeting(mine, theirs)).collect()
    }
}

/// Whether a value of type `outer` can own one of type `inner`, or with `or_be` be one.
fn may_hold(types: &Types, outer: TypeId, inner: TypeId, or_be: bool) -> bool {
    let wanted = concrete(types, inner);
    let owned_parts = |ty: TypeId| {
        let parts = if types.passing(ty) == Passing::Moves { parts(types, ty) } else { Vec::new() };
        parts.into_iter().flat_map(|part| concrete(types, TypeId(part)))
    };
    let mut pending = concrete(types, outer);
    if !or_be {
        pending = pending.into_iter().flat_map(owned_parts).collect();
    }
    let mut seen = FxHashSet::default();
    while let Some(ty) = pending.pop() {
        if wanted.contains(&ty) {
            return true;
        }
        if seen.insert(ty) {
            pending.extend(owned_parts(ty));
        }
    }
    false
}

/// What a value of type `ty` can turn out to be, other than nil.
fn concrete(types: &Types, ty: TypeId) -> Vec<TypeId> {
    let ty = types.required(ty);
    match types[ty] {
        Type::Interface(interface) => types[interface].implementers.clone(),
        _ => vec![ty],
    }
}
