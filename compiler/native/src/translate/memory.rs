//! Places, objects, cells and claims.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};
use wo_format::layout;
use wo_format::machine::{Failure, Service, offset};
use wo_format::types::{Passing, Type, TypeId};
use wo_ir::{ClaimMode, FieldId, Inst, Op, Place, Value};

use super::Translator;
use crate::plan::register_type;

/// A place whose address has been worked out.
#[derive(Clone, Copy)]
pub struct Slot {
    base: ir::Value,
    offset: u32,
    ty: TypeId,
}

impl Translator<'_, '_> {
    pub(super) fn memory(&mut self, inst: &Inst) -> Option<ir::Value> {
        match inst.op {
            Op::Load(place) | Op::Take(place) => {
                let slot = self.slot(place);
                return Some(self.read(slot));
            }
            Op::AddressOf(place) => {
                let slot = self.slot(place);
                return Some(self.writer.ins().iadd_imm_u(slot.base, i64::from(slot.offset)));
            }
            Op::New { ty, variant, ref fields } => return Some(self.new_object(ty, variant, fields)),
            Op::Retain(value) => {
                let word = self.word(value);
                self.writer.retain(word, self.function.ty(value));
                return Some(word);
            }
            Op::Uncell(cell) => return Some(self.owned_word(cell).0),
            Op::Claim(mode, object, field) => return Some(self.claim(mode, object, field)),
            Op::Store(place, value) => {
                let (slot, word) = (self.slot(place), self.natural(value));
                self.write(slot, word);
            }
            Op::Cell(content) => {
                let in_ledger = inst.result.and_then(|cell| self.ledger.slot(cell));
                let slot = in_ledger.unwrap_or_else(|| self.writer.word_slot());
                let word = self.natural(content);
                self.writer.ins().stack_store(I64, word, slot, 0);
                self.cells.extend(inst.result.map(|cell| (cell, slot)));
            }
            Op::Drop(value) if self.function.is_owned(value) => {
                let (word, ty) = self.word_to_release(value)?;
                self.writer.release(word, ty, self.is_hot);
            }
            Op::Drop(_) => {}
            Op::CheckBelow(index, length) => self.check_below(index, length, Failure::Element),
            Op::CheckByte(index, length) => self.check_below(index, length, Failure::Byte),
            Op::Conflict(met) => {
                let met = self.condition(met);
                self.fail_if(met, Failure::Borrow, &[]);
            }
            Op::Probe(mode, object, field) => _ = self.probe(mode, object, field),
            Op::Touch(object) => {
                let object = self.word(object);
                self.writer.touch(object);
            }
            ref other => unreachable!("{other:?} is gone before machine code is made"),
        }
        None
    }

    /// What dropping a value releases. A cell may hold a plain number, and then there is nothing.
    pub(super) fn word_to_release(&mut self, value: Value) -> Option<(ir::Value, TypeId)> {
        Some(self.owned_word(value)).filter(|&(_, ty)| self.types.needs_drop(ty))
    }

    /// An owned value's word and type: for a cell, those of its content.
    fn owned_word(&mut self, value: Value) -> (ir::Value, TypeId) {
        match self.types[self.function.ty(value)] {
            Type::Cell(content) => (self.writer.ins().stack_load(I64, I64, self.cells[&value], 0), content),
            _ => (self.word(value), self.function.ty(value)),
        }
    }

    fn slot(&mut self, place: Place) -> Slot {
        let ty = place.ty(self.types);
        match place {
            Place::Field { object, field } => {
                Slot { base: self.word(object), offset: field.offset(self.types), ty }
            }
            Place::Item { items, index, .. }
                if let Some(index @ ..0x1000_0000) = self.function.word(index) =>
            {
                Slot {
                    base: self.word(items),
                    offset: index as u32 * if ty == TypeId::BOOL { 1 } else { layout::WORD_BYTES },
                    ty,
                }
            }
            Place::Item { items, index, .. } => {
                let (items, index) = (self.word(items), self.word(index));
                self.item(items, index, ty)
            }
            Place::Cell { cell, .. } => {
                Slot { base: self.writer.ins().stack_addr(I64, self.cells[&cell], 0), offset: 0, ty }
            }
            Place::Ref { address, .. } => Slot { base: self.word(address), offset: 0, ty },
            Place::Element { .. } => unreachable!("elements have been exposed"),
        }
    }

    pub(super) fn item(&mut self, items: ir::Value, index: ir::Value, ty: TypeId) -> Slot {
        let distance = if ty == TypeId::BOOL { index } else { self.writer.ins().ishl_imm_u(index, 3) };
        Slot { base: self.writer.ins().iadd(items, distance), offset: 0, ty }
    }

    pub(super) fn read(&mut self, Slot { base, offset, ty }: Slot) -> ir::Value {
        match ty {
            TypeId::BOOL => self.writer.ins().uload8(I64, MemFlagsData::trusted(), base, offset as i32),
            _ => self.writer.load_as(register_type(ty), base, offset),
        }
    }

    pub(super) fn write(&mut self, Slot { base, offset, ty }: Slot, value: ir::Value) {
        match ty {
            TypeId::BOOL => {
                _ = self.writer.ins().istore8(MemFlagsData::trusted(), value, base, offset as i32)
            }
            _ => self.writer.store(value, base, offset),
        }
    }

    fn check_below(&mut self, index: Value, length: Value, failure: Failure) {
        let (index, length) = (self.word(index), self.word(length));
        let outside = self.writer.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, index, length);
        self.fail_if(outside, failure, &[index, length]);
    }

    fn new_object(&mut self, ty: TypeId, variant: u32, fields: &[Value]) -> ir::Value {
        let shared = self.types.passing(ty) == Passing::Shared;
        let slots = self.types.slot_count(ty, variant);
        let (done, object) = self.writer.block_with_word();
        if self.is_hot {
            self.writer.try_to_allocate(ty, variant, slots, done);
        }
        let arguments = [self.writer.int(ty.0), self.writer.int(variant)];
        let allocated = self.call_rarely(offset::service(Service::Allocate), &arguments);
        self.writer.fall_into(done, &[allocated]);
        for index in 0..slots {
            let word = match fields.get(index as usize) {
                Some(&field) => self.natural(field),
                None => self.writer.int(0),
            };
            self.writer.store(word, object, layout::slot_offset(shared, index));
        }
        object
    }

    /// Gives the address of the borrow word, and what it holds.
    fn probe(&mut self, mode: ClaimMode, object: Value, field: FieldId) -> (ir::Value, ir::Value) {
        let slot = self.types.class(field.owner).and_then(|class| class.borrow_slot(field.index));
        let offset = layout::slot_offset(true, slot.expect("a field that is checked has a borrow word"));
        let object = self.word(object);
        let address = self.writer.ins().iadd_imm_u(object, i64::from(offset));
        let state = self.writer.load(object, offset);
        let refused = self.writer.compare(
            if mode == ClaimMode::Shared { IntCC::SignedLessThan } else { IntCC::NotEqual },
            state,
            0,
        );
        self.fail_if(refused, Failure::Borrow, &[]);
        (address, state)
    }

    fn claim(&mut self, mode: ClaimMode, object: Value, field: FieldId) -> ir::Value {
        let (address, state) = self.probe(mode, object, field);
        let claimed = match mode {
            ClaimMode::Shared => self.writer.ins().iadd_imm_s(state, 1),
            ClaimMode::Exclusive => self.writer.int(layout::EXCLUSIVELY_BORROWED),
        };
        self.writer.store(claimed, address, 0);
        self.writer.ins().iadd_imm_u(address, layout::CLAIM_TAG as i64)
    }
}
