//! Allocation, counts and claims.

use wo_format::layout::{NIL, Word, slot_offset};
use wo_format::types::TypeId;
use wo_heap::object;
use wo_library::Fault;

use crate::interpreter::operands::{Address, List, Out, Value};
use crate::interpreter::step::{Flow, Step};

#[inline(always)]
fn fill(object: Word, shared: bool, words: impl Iterator<Item = Word>) {
    let first = Address::from_word(object).at(slot_offset(shared, 0) as usize);
    (0..).zip(words).for_each(|(index, word)| first.slot(index).write(word));
}

#[inline(always)]
fn unless_conflict(allowed: bool) -> Flow {
    if allowed { Flow::Next } else { Flow::fault(Fault::Borrow) }
}

impl Step<'_, '_> {
    #[inline(always)]
    pub fn new_owned(self, to: Out, ty: TypeId, variant: u32, fields: List) -> Flow {
        let object = self.machine.runtime.heap.allocate_owned(ty, variant, fields.count).ok();
        to.give_or(object.inspect(|&object| fill(object, false, fields.words())), Fault::OutOfMemory)
    }

    #[inline(always)]
    pub fn new_shared(self, to: Out, ty: TypeId, borrow_words: u32, fields: List) -> Flow {
        let slots = fields.words().chain(std::iter::repeat_n(0, borrow_words as usize));
        let object = self.machine.runtime.heap.allocate(ty, 0).ok();
        to.give_or(object.inspect(|&object| fill(object, true, slots)), Fault::OutOfMemory)
    }

    #[inline(always)]
    pub fn wrap_int(self, to: Out, a: i64) -> Flow {
        to.give_or(self.machine.runtime.heap.wrap_int(a).ok(), Fault::OutOfMemory)
    }

    #[inline(always)]
    pub fn retain(self, value: Word) -> Flow {
        object::retain(value);
        Flow::Next
    }

    #[inline(always)]
    pub fn release(self, value: Word) -> Flow {
        self.machine.runtime.heap.release(value);
        Flow::Next
    }

    #[inline(always)]
    pub fn borrow_shared(self, to: Out, object: Address, slot: u32) -> Flow {
        to.give_or(object::claim(object.slot(slot).to_word(), false), Fault::Borrow)
    }

    #[inline(always)]
    pub fn borrow_exclusive(self, to: Out, object: Address, slot: u32) -> Flow {
        to.give_or(object::claim(object.slot(slot).to_word(), true), Fault::Borrow)
    }

    #[inline(always)]
    pub fn borrow_end(self, claim: Word) -> Flow {
        if claim != NIL {
            object::end_claim(claim);
        }
        Flow::Next
    }

    #[inline(always)]
    pub fn borrow_check_read(self, object: Address, slot: u32) -> Flow {
        unless_conflict(object::probe(object.slot(slot).to_word(), false))
    }

    #[inline(always)]
    pub fn borrow_check_write(self, object: Address, slot: u32) -> Flow {
        unless_conflict(object::probe(object.slot(slot).to_word(), true))
    }

    #[inline(always)]
    pub fn borrow_conflict(self, a: Word, b: Word) -> Flow {
        unless_conflict(a != b)
    }

    #[inline(always)]
    pub fn touch(self, object: Word) -> Flow {
        self.machine.runtime.heap.touch(object);
        Flow::Next
    }
}
