//! `swap` and `replace`.

use wo_check::typed::Expr;
use wo_format::types::TypeId;
use wo_ir::{BinaryOp, ClaimMode, Op, Place, Value};

use super::Body;
use super::hold::Hold;
use super::place::Guard;
use super::slot::Slot;

impl<'a> Body<'_, 'a> {
    pub(super) fn replace(&mut self, call: &Expr, place: &'a Expr, new: &'a Expr) -> Value {
        let path = self.replaced_path(place, Hold::Firm);
        let new = self.value(new);
        let slot = self.find(&path, Guard::EXCLUSIVE);
        self.at(call.span);
        let slot = self.open_to_replace(slot);
        self.check_arguments(&[place]);
        self.replace_in(slot, new, place.ty)
    }

    /// Consumes `new`, and gives the old value whatever its type.
    fn replace_in(&mut self, slot: Slot, new: Value, ty: TypeId) -> Value {
        let plain = (!self.types.needs_drop(ty)).then(|| self.read(slot));
        self.exchange(slot, new).or(plain).unwrap_or(new)
    }

    pub(super) fn swap(&mut self, call: &Expr, places: [&'a Expr; 2]) -> Value {
        let paths = places.map(|place| self.replaced_path(place, Hold::Firm));
        let fields = [0, 1].map(|side| self.approach(&paths[side], Guard::EXCLUSIVE));
        self.at(call.span);
        let done = self.ir.new_block();

        // Two places under one field of one `@gc` object share one claim.
        if let [
            Slot::Memory(Place::Field { object: one, field }, _),
            Slot::Memory(Place::Field { object: other, field: same }, _),
        ] = fields
            && field == same
        {
            let is_one_object = self.ir.test(BinaryOp::Eq, one, other);
            let apart = self.ir.fork(is_one_object);
            self.scoped(|this| {
                let claimed = this.open(fields[0], ClaimMode::Exclusive);
                let slots = [0, 1].map(|side| this.descend(&paths[side], claimed));
                if paths[0].claimed_parts().count() != paths[1].claimed_parts().count() {
                    this.conflict_if_overlapping(paths.each_ref(), claimed);
                }
                this.swap_slots(slots, places[0].ty);
            });
            self.ir.terminate(wo_ir::Terminator::jump(done), apart);
        }

        self.scoped(|this| {
            let slots = [0, 1].map(|side| {
                let is_shared = paths[side].crossing.is_some();
                let start =
                    if is_shared { this.open(fields[side], ClaimMode::Exclusive) } else { fields[side] };
                this.descend(&paths[side], start)
            });
            this.check_arguments(&places);
            this.swap_slots(slots, places[0].ty);
        });
        self.ir.fall_into(done);
        self.ir.nothing()
    }

    fn swap_slots(&mut self, slots: [Slot; 2], ty: TypeId) {
        match slots.map(|slot| self.open_to_replace(slot)) {
            [Slot::Open(one, _), Slot::Open(other, _)] if one == other => {}
            [Slot::Open(one, _), Slot::Open(other, _)] => self.ir.effect(Op::Swap(one, other)),
            [Slot::Variable(variable, _), other] | [other, Slot::Variable(variable, _)] => {
                let mine = self.ir.get(variable);
                let theirs = self.replace_in(other, mine, ty);
                self.ir.set(variable, theirs);
            }
            _ => unreachable!("what is swapped has a slot"),
        }
    }
}
