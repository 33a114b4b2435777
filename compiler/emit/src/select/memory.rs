//! Loads and stores. Every instruction on an element checks its index, which costs less than one more dispatch, so an
//! access takes the place of the check before it wherever it can.

use wo_format::instructions::Opcode;
use wo_format::layout::WORD_BYTES;
use wo_format::types::TypeId;
use wo_ir::{FieldId, Op, Place, Value};

use super::{Selector, Source};
use crate::draft::{Inst, Register, Step};

/// How many checks back a load looks for its own.
const CHECKS_SEARCHED: usize = 4;

/// A load, what changes its result, the instruction that does both in place, and whether the change commutes.
const UPDATES: [(Opcode, Opcode, Opcode, bool); 6] = {
    use Opcode::*;
    [
        (Get, Add, AddToSlot, true),
        (Get, AddConstant, AddConstantToSlot, false),
        (Get, FloatAdd, FloatAddToSlot, true),
        (Get, FloatSubtract, FloatSubtractFromSlot, false),
        (GetElement, Add, AddToElement, true),
        (GetElement, AddConstant, AddConstantToElement, false),
    ]
};

/// An index check that stands alone so far.
pub(super) struct Check {
    /// The multi and the index.
    operands: [Value; 2],
    /// Among the steps of its block.
    position: usize,
}

impl Selector<'_> {
    /// How many words into its object a field lies.
    pub(super) fn slot(&self, field: FieldId) -> u32 {
        field.offset(self.types) / WORD_BYTES
    }

    pub(super) fn check_index(&mut self, list: Value, index: Value) {
        self.emit_on(Opcode::CheckIndex, &[], &[list, index]);
        let position = self.steps().len() - 1;
        self.checks.push(Check { operands: [list, index], position });
    }

    pub(super) fn load(&mut self, to: Register, place: Place) {
        match place {
            Place::Field { object, field } => self.get(to, object, self.slot(field)),
            Place::Cell { cell, .. } => self.copy(to, self.source(cell)),
            Place::Ref { address, ty: TypeId::BOOL } => self.emit_on(Opcode::GetFlag, &[to], &[address]),
            Place::Ref { address, .. } => self.get(to, address, 0),
            Place::Element { list, index, ty } => self.load_element(to, list, index, ty),
            Place::Item { .. } => unreachable!("only native code has items"),
        }
    }

    fn get(&mut self, to: Register, object: Value, slot: u32) {
        let object = self.register(object);
        self.emit(Opcode::Get, &[to, object, slot]);
    }

    fn load_element(&mut self, to: Register, list: Value, index: Value, ty: TypeId) {
        let opcode = if ty == TypeId::BOOL { Opcode::GetFlagElement } else { Opcode::GetElement };
        let recent = self.checks.len().saturating_sub(CHECKS_SEARCHED)..self.checks.len();
        let own = recent.rev().find(|&check| self.checks[check].operands == [list, index]);
        let Some(own) = own else { return self.emit_on(opcode, &[to], &[list, index]) };
        let position = self.checks.remove(own).position;
        if let Step::Do(check) = &mut self.steps()[position] {
            check.opcode = opcode;
            check.operands.insert(0, to);
        }
    }

    pub(super) fn store(&mut self, place: Place, value: Value) {
        match place {
            Place::Field { object, field } => self.set(object, self.slot(field), value),
            Place::Cell { cell, .. } => {
                let cell = self.register(cell);
                self.copy(cell, self.source(value));
            }
            Place::Ref { address, ty: TypeId::BOOL } => self.emit_on(Opcode::SetFlag, &[], &[address, value]),
            Place::Ref { address, .. } => self.set(address, 0, value),
            Place::Element { list, index, ty } => self.store_element(list, index, ty, value),
            Place::Item { .. } => unreachable!("only native code has items"),
        }
        self.checks.clear();
    }

    fn set(&mut self, object: Value, slot: u32, value: Value) {
        let object = self.register(object);
        if self.update(Opcode::Get, [object, slot], value) {
            return;
        }
        let (opcode, value) = match self.constant(value) {
            Some(constant) => (Opcode::SetConstant, constant),
            None => (Opcode::Set, self.register(value)),
        };
        self.emit(opcode, &[object, slot, value]);
    }

    fn store_element(&mut self, list: Value, index: Value, ty: TypeId, value: Value) {
        let opcode = if ty == TypeId::BOOL { Opcode::SetFlagElement } else { Opcode::SetElement };
        if let [Source::Register(list), Source::Register(index)] = [self.source(list), self.source(index)]
            && self.update(Opcode::GetElement, [list, index], value)
        {
            return;
        }
        let end = self.steps().len();
        let is_own = |check: &mut Check| check.operands == [list, index] && check.position + 1 == end;
        if self.checks.pop_if(is_own).is_some()
            && let Some(Step::Do(check)) = self.steps().pop()
        {
            self.site = check.site;
            self.emit_on(opcode, &check.operands, &[value]);
        } else {
            self.emit_on(opcode, &[], &[list, index, value]);
        }
    }

    /// Makes one instruction of the last two and a store, if they load `place`, and change that into `value`.
    fn update(&mut self, load: Opcode, place: [u32; 2], value: Value) -> bool {
        let Some(update) = self.as_update(load, place, value) else { return false };
        let kept = self.steps().len() - 2;
        self.steps().truncate(kept);
        self.steps().push(Step::Do(update));
        true
    }

    fn as_update(&self, load: Opcode, place: [u32; 2], value: Value) -> Option<Inst> {
        let Op::Binary(_, left, right) = *self.survey.definition(value)? else { return None };
        let [read, change] = self.draft.blocks[self.label as usize].steps.last_chunk()?;
        let (read, change) = (read.inst().filter(|read| read.opcode == load)?, change.inst()?);
        let &(.., opcode, commutes) = UPDATES.iter().find(|row| (row.0, row.1) == (load, change.opcode))?;
        let old = [left, right].into_iter().find(|old| read.operands[..] == [old.0, place[0], place[1]])?;
        let amount = match change.operands[..] {
            [to, first, second] if to == value.0 && first == old.0 => second,
            [to, first, second] if to == value.0 && second == old.0 && commutes => first,
            _ => return None,
        };
        (self.survey.is_used_once(old) && self.survey.is_used_once(value))
            .then(|| Inst { site: read.site, ..Inst::new(opcode, &[place[0], place[1], amount]) })
    }

    pub(super) fn address(&mut self, to: Register, place: Place) {
        match place {
            Place::Field { object, field } => {
                self.with_int(Opcode::AddConstant, to, object, field.offset(self.types).into());
            }
            Place::Cell { cell, .. } => self.emit_on(Opcode::AddressOf, &[to], &[cell]),
            Place::Ref { address, .. } => {
                self.rename(to, address);
            }
            Place::Element { list, index, ty } => {
                let bits = if ty == TypeId::BOOL { 0 } else { WORD_BYTES.ilog2() };
                let operands = [to, self.register(list), self.register(index), bits];
                self.emit(Opcode::ElementAddress, &operands);
            }
            Place::Item { .. } => unreachable!("only native code has items"),
        }
    }
}
