//! Where a value is, once its place has been found, and how it is read and written there.

use wo_format::trap::TrapCode;
use wo_format::types::TypeId;
use wo_ir::{ClaimMode, Op, Place, Value, ValueKind, Variable};

use super::Body;
use super::cleanup::Cleanup;

#[derive(Clone, Copy)]
pub(super) enum Slot {
    /// A value that is never replaced.
    Word(Value),
    Variable(Variable, TypeId),
    Memory(Place, TypeId),
    /// Memory under an access that has begun.
    Open(Value, TypeId),
    /// Memory at an address that may be nil, which then reads as nil.
    Maybe(Value, TypeId),
}

impl Body<'_, '_> {
    /// A slot that owns its value until the current scope ends.
    pub(super) fn new_slot(&mut self, ty: TypeId, first: Value, in_memory: bool) -> Slot {
        if in_memory {
            let cell = self.ir.owned(Op::Cell(first), self.unit.cell_type(ty));
            self.hold(cell);
            return Slot::Memory(Place::Cell { cell, ty }, ty);
        }
        let variable = self.ir.variable(ty, self.ir.kind(ty), first);
        if self.ir.needs_drop(ty) {
            self.defer(Cleanup::Empty(variable));
        }
        Slot::Variable(variable, ty)
    }

    /// The word in a slot, which stays the slot's.
    pub(super) fn read(&mut self, slot: Slot) -> Value {
        match slot {
            Slot::Word(word) => word,
            Slot::Variable(variable, _) => self.ir.get(variable),
            Slot::Memory(place, ty) => self.ir.view(Op::Peek(place), ty),
            Slot::Open(access, ty) => self.ir.view(Op::Read(access), ty),
            Slot::Maybe(address, ty) => {
                let join = self.ir.join_as(ty, ValueKind::View);
                self.or_nil(address, join, |this| this.read(Slot::at(address, ty)))
            }
        }
    }

    /// Begins an access that lasts until the current operation ends.
    pub(super) fn open(&mut self, slot: Slot, mode: ClaimMode) -> Slot {
        let Slot::Memory(place, ty) = slot else { return slot };
        let access = self.begin(place, mode);
        Slot::Open(self.hold(access), ty)
    }

    pub(super) fn begin(&mut self, place: Place, mode: ClaimMode) -> Value {
        let op = if mode == ClaimMode::Exclusive { Op::Mutate(place) } else { Op::Borrow(place) };
        self.ir.owned(op, TypeId::ACCESS)
    }

    /// Opens a slot for a new value to be put in it, which needs the slot to be there.
    pub(super) fn open_to_replace(&mut self, mut slot: Slot) -> Slot {
        if let Slot::Maybe(address, ty) = slot {
            self.trap_if_nil(address, TrapCode::Key, "there is no such key or place to put a value in");
            slot = Slot::at(address, ty);
        }
        self.open(slot, ClaimMode::Exclusive)
    }

    /// Consumes `new`, and gives the old value if that needs a drop.
    pub(super) fn exchange(&mut self, slot: Slot, new: Value) -> Option<Value> {
        match slot {
            Slot::Variable(variable, ty) => {
                let old = self.ir.needs_drop(ty).then(|| self.ir.get(variable));
                self.ir.set(variable, new);
                old
            }
            Slot::Memory(place, ty) => self.ir.overwrite(place, new, ty),
            Slot::Open(access, ty) => self.ir.write(access, new, ty),
            Slot::Word(_) | Slot::Maybe(..) => unreachable!("what is replaced has a slot that exists"),
        }
    }

    pub(super) fn store(&mut self, slot: Slot, new: Value) {
        if let Some(old) = self.exchange(slot, new) {
            self.ir.discard(old);
        }
    }

    /// Moves the value out of a slot whose type needs a drop, and leaves nil.
    pub(super) fn take(&mut self, slot: Slot) -> Value {
        if let Slot::Maybe(address, ty) = slot {
            let join = self.ir.join(ty);
            return self.or_nil(address, join, |this| this.take(Slot::at(address, ty)));
        }
        let nil = self.ir.nil();
        self.exchange(slot, nil).unwrap_or(nil)
    }

    /// The address of a slot, valid until the current operation ends. A variable is put in memory for that long.
    pub(super) fn address(&mut self, slot: Slot) -> Value {
        match slot {
            Slot::Maybe(address, _) | Slot::Memory(Place::Ref { address, .. }, _) => address,
            Slot::Open(access, _) => self.ir.view(Op::Address(access), TypeId::ADDRESS),
            Slot::Memory(..) => {
                let open = self.open(slot, ClaimMode::Exclusive);
                self.address(open)
            }
            Slot::Variable(variable, ty) => {
                let value = if self.ir.needs_drop(ty) { self.take(slot) } else { self.read(slot) };
                let cell = self.ir.owned(Op::Cell(value), self.unit.cell_type(ty));
                self.defer(Cleanup::Uncell { cell, variable, ty });
                self.address(Slot::Memory(Place::Cell { cell, ty }, ty))
            }
            Slot::Word(_) => unreachable!("what is lent by address has a slot"),
        }
    }
}

impl Slot {
    pub(super) fn at(address: Value, ty: TypeId) -> Self {
        Self::Memory(Place::Ref { address, ty }, ty)
    }
}
