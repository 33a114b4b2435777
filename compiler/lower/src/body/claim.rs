//! The claim of an alias that points into a `@gc` object, which lasts exactly until the alias's last use.
//!
//! A *keeper* holds the access and a count on the object, or nil for both. Lowering notes where each keeper is needed;
//! when the whole function is there, a release is put wherever one stops being live.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use wo_check::typed::{Expr, LocalId};
use wo_format::types::TypeId;
use wo_ir::{BinaryOp, BlockId, Terminator, Value};
use wo_ownership::shape;

use super::Body;
use super::lifetime::{Edges, Event, Note};
use super::slot::Slot;

#[derive(Default)]
pub(super) struct Claims {
    keepers: BTreeMap<LocalId, Keeper>,
    notes: BTreeMap<LocalId, Vec<Note>>,
}

#[derive(Clone, Copy)]
struct Keeper {
    access: Slot,
    object: Slot,
    /// In a family, which field of which object it needs claimed, whoever holds the claim. Zero for none.
    need: Option<Slot>,
    /// The handler that was in force when its slots were made. A trap that goes there releases them.
    handler: Option<BlockId>,
}

/// What keeps an alias's new target safe.
#[derive(Clone, Copy)]
pub(super) enum Protection {
    /// The claim of this keeper, if any is needed.
    Inherited(Option<LocalId>),
    /// A new claim, to be consumed.
    Claimed { access: Value, object: Value, field: u32 },
}

impl Body<'_, '_> {
    /// A member of a family may be handed a claim at any time, so its slots last for the whole function.
    pub(super) fn declare_families(&mut self) {
        for &member in self.facts.families.iter().flatten() {
            let (ty, zero) = (self.unit.any_shared(), self.ir.int(0));
            let need = self.new_slot(TypeId::INT, zero, self.facts.has_try);
            self.add_keeper(member, ty, self.facts.has_try, Some(need));
        }
    }

    pub(super) fn declare_keeper(&mut self, alias: LocalId, first: Option<&Expr>) {
        let variable = &self.facts[alias];
        if variable.family.is_none() {
            let class = first.filter(|_| !variable.changes).and_then(|place| self.shared_owner(place));
            let ty = class.unwrap_or_else(|| self.unit.any_shared());
            self.add_keeper(alias, ty, variable.spans_try, None);
        }
        self.note(alias, Event::Emptied);
    }

    /// The class of the last `@gc` object on the way to a place.
    fn shared_owner(&self, place: &Expr) -> Option<TypeId> {
        let place = shape::unconverted(self.types, place);
        let (container, _) = shape::container(place)?;
        if shape::is_shared_field(self.types, place) {
            Some(container.ty)
        } else {
            self.shared_owner(container)
        }
    }

    fn add_keeper(&mut self, alias: LocalId, ty: TypeId, in_memory: bool, need: Option<Slot>) {
        let nil = self.ir.nil();
        let object = self.new_slot(ty, nil, in_memory);
        let access = self.new_slot(TypeId::ACCESS, nil, in_memory);
        self.claims.keepers.insert(alias, Keeper { access, object, need, handler: self.ir.handler });
    }

    fn note(&mut self, keeper: LocalId, event: Event) {
        let block = self.ir.block;
        let position = self.ir.function[block].insts.len();
        self.claims.notes.entry(keeper).or_default().push(Note { block, position, event });
    }

    pub(super) fn note_use(&mut self, keeper: LocalId) {
        self.note(keeper, Event::Used);
    }

    /// Call once an alias points at its new target.
    pub(super) fn protect(&mut self, alias: LocalId, protection: Protection) {
        if self.facts[alias].keeper != Some(alias)
            || matches!(protection, Protection::Inherited(Some(it)) if it == alias)
        {
            return;
        }
        self.note(alias, Event::Emptied);
        let keeper = self.claims.keepers[&alias];
        let need = match protection {
            Protection::Inherited(None) => return,
            Protection::Inherited(Some(source)) => {
                self.claims.keepers[&source].need.map(|need| self.read(need))
            }
            Protection::Claimed { access, object, field } => {
                // An object is more bytes long than it has fields, so this number is the field's alone.
                let address = keeper.need.map(|_| self.ir.cast(object, TypeId::INT));
                self.store(keeper.access, access);
                self.store(keeper.object, object);
                address.map(|address| self.ir.plus(address, field.into()))
            }
        };
        if let (Some(slot), Some(need)) = (keeper.need, need) {
            self.store(slot, need);
        }
        self.note(alias, Event::Filled);
    }

    /// Lets go of a claim, or hands it to a relative that relies on it. Does nothing the second time.
    fn release(&mut self, alias: LocalId, relatives: &[LocalId]) {
        let keeper = self.claims.keepers[&alias];
        if let Some(slot) = keeper.need {
            let (need, zero) = (self.read(slot), self.ir.int(0));
            self.store(slot, zero);
            for heir in relatives.iter().filter(|&&heir| heir != alias) {
                self.bequeath(keeper, self.claims.keepers[heir], need);
            }
        }
        let nil = self.ir.nil();
        self.store(keeper.access, nil);
        self.store(keeper.object, nil);
    }

    fn bequeath(&mut self, keeper: Keeper, heir: Keeper, need: Value) {
        let Some(their_need) = heir.need.map(|slot| self.read(slot)) else { return };
        let their_object = self.read(heir.object);
        let (relies, has_none) = (self.ir.test(BinaryOp::Eq, their_need, need), self.ir.is_nil(their_object));
        let inherits = self.ir.test(BinaryOp::And, relies, has_none);
        let done = self.ir.fork(inherits);
        for (from, to) in [(keeper.access, heir.access), (keeper.object, heir.object)] {
            let held = self.take(from);
            self.store(to, held);
        }
        self.ir.fall_into(done);
    }

    /// Releases each keeper wherever it stops being live.
    pub(super) fn release_dead_claims(&mut self) {
        let notes = std::mem::take(&mut self.claims.notes);
        if notes.is_empty() {
            return;
        }
        let edges = Edges::new(&self.ir.function);
        let mut releases = Vec::new();
        // The members of each family that may be live in each block.
        let mut relatives = FxHashMap::<_, Vec<LocalId>>::default();
        for (keeper, notes) in notes {
            let lifetime = edges.lifetime(notes, self.claims.keepers[&keeper].handler);
            releases.extend(lifetime.ends.into_iter().map(|(block, position)| (block, position, keeper)));
            if let family @ Some(_) = self.facts[keeper].family {
                for block in lifetime.blocks {
                    relatives.entry((block, family)).or_default().push(keeper);
                }
            }
        }
        // From the back, so that the positions which are still to come stay right.
        releases.sort_unstable();
        releases.dedup();
        for (block, position, keeper) in releases.into_iter().rev() {
            let original = &mut self.ir.function[block];
            if position == original.insts.len() && matches!(original.terminator, Terminator::Unreachable) {
                continue;
            }
            let (rest, terminator) =
                (original.insts.split_off(position), std::mem::take(&mut original.terminator));
            self.ir.handler = original.handler;
            self.ir.enter(block);
            self.release(keeper, relatives.get(&(block, self.facts[keeper].family)).map_or(&[], |it| it));
            let last = self.ir.block;
            self.ir.function[last].insts.extend(rest);
            self.ir.end(terminator);
        }
    }
}
