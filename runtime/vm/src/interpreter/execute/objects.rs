//! Allocation, counts and claims.

use wo_format::layout::{NIL, Word, slot_offset};
use wo_format::types::TypeId;
use wo_heap::{Allocated, object};
use wo_library::Fault;

use crate::interpreter::operands::{Address, List, Out, Value};
use crate::interpreter::step::{Flow, Step};

/// Ends an allocation.
#[inline(always)]
fn fill(to: Out, object: Allocated, shared: bool, fields: List, zeros: u32) -> Flow {
    let Ok(object) = object else { return Flow::fault(Fault::OutOfMemory) };
    let first = Address::from_word(object).at(slot_offset(shared, 0) as usize);
    for index in 0..fields.count + zeros as usize {
        first.slot(index as u32).write(if index < fields.count { fields.word(index) } else { NIL });
    }
    to.give(object).after_call()
}

#[inline(always)]
fn unless_conflict(allowed: bool) -> Flow {
    if allowed { Flow::Next } else { Flow::fault(Fault::Borrow) }
}

impl Step<'_, '_> {
    #[inline(always)]
    pub fn new_owned(self, to: Out, ty: TypeId, variant: u32, fields: List) -> Flow {
        fill(to, self.machine.runtime.heap.allocate_owned(ty, variant, fields.count), false, fields, 0)
    }

    #[inline(always)]
    pub fn new_shared(self, to: Out, ty: TypeId, borrow_words: u32, fields: List) -> Flow {
        fill(to, self.machine.runtime.heap.allocate(ty, 0), true, fields, borrow_words)
    }

    #[inline(always)]
    pub fn wrap_int(self, to: Out, a: i64) -> Flow {
        to.give_or(self.machine.runtime.heap.wrap_int(a).ok(), Fault::OutOfMemory).after_call()
    }

    #[inline(always)]
    pub fn retain(self, value: Word) -> Flow {
        object::retain(value);
        Flow::Next
    }

    #[inline(always)]
    pub fn release(self, value: Word) -> Flow {
        self.machine.runtime.heap.release(value);
        Flow::Next.after_call()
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
        Flow::Next.after_call()
    }
}
