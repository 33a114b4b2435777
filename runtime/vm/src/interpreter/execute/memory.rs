//! Reads and writes the slots of objects, as [`wo_format::layout`] lays them out.

use wo_format::layout::{IMMEDIATE_TAG, LENGTH_OFFSET, LIST_ITEMS_OFFSET, TEXT_BYTES_OFFSET, Word};
use wo_heap::{object, text};
use wo_library::Fault;

use crate::interpreter::operands::{Address, Out, Value};
use crate::interpreter::step::{Flow, Step};

/// Hands over the address of an element that is a `T`, or traps.
#[inline(always)]
fn with_element<T>(list: Address, index: i64, access: impl FnOnce(Address) -> Flow) -> Flow {
    let length: u64 = list.field(LENGTH_OFFSET);
    if index as u64 >= length {
        return Flow::fault(Fault::Index { index, length });
    }
    access(list.field::<Address>(LIST_ITEMS_OFFSET).at(index as usize * size_of::<T>()))
}

#[inline(always)]
fn put<T>(address: Address, value: T) -> Flow {
    address.write(value);
    Flow::Next
}

#[inline(always)]
fn update<T>(address: Address, change: impl FnOnce(T) -> T) -> Flow {
    put(address, change(address.read()))
}

impl Step<'_, '_> {
    #[inline(always)]
    pub fn get(self, to: Out, object: Address, slot: u32) -> Flow {
        to.give(object.slot(slot).read::<Word>())
    }

    #[inline(always)]
    pub fn set(self, object: Address, slot: u32, value: Word) -> Flow {
        put(object.slot(slot), value)
    }

    #[inline(always)]
    pub fn add_to_slot(self, object: Address, slot: u32, value: Word) -> Flow {
        update(object.slot(slot), |old: Word| old.wrapping_add(value))
    }

    #[inline(always)]
    pub fn float_add_to_slot(self, object: Address, slot: u32, value: f64) -> Flow {
        update(object.slot(slot), |old: f64| old + value)
    }

    #[inline(always)]
    pub fn float_subtract_from_slot(self, object: Address, slot: u32, value: f64) -> Flow {
        update(object.slot(slot), |old: f64| old - value)
    }

    #[inline(always)]
    pub fn get_flag(self, to: Out, address: Address) -> Flow {
        to.give(Word::from(address.read::<u8>()))
    }

    #[inline(always)]
    pub fn set_flag(self, address: Address, value: Word) -> Flow {
        put(address, value as u8)
    }

    #[inline(always)]
    pub fn address_of(self, to: Out, register: Out) -> Flow {
        to.give(register.address())
    }

    #[inline(always)]
    pub fn length(self, to: Out, container: Address) -> Flow {
        to.give(container.field::<u64>(LENGTH_OFFSET))
    }

    #[inline(always)]
    pub fn check_index(self, list: Address, index: i64) -> Flow {
        with_element::<()>(list, index, |_| Flow::Next)
    }

    #[inline(always)]
    pub fn get_element(self, to: Out, list: Address, index: i64) -> Flow {
        with_element::<Word>(list, index, |element| self.get(to, element, 0))
    }

    #[inline(always)]
    pub fn set_element(self, list: Address, index: i64, value: Word) -> Flow {
        with_element::<Word>(list, index, |element| put(element, value))
    }

    #[inline(always)]
    pub fn add_to_element(self, list: Address, index: i64, value: Word) -> Flow {
        with_element::<Word>(list, index, |element| self.add_to_slot(element, 0, value))
    }

    #[inline(always)]
    pub fn get_flag_element(self, to: Out, list: Address, index: i64) -> Flow {
        with_element::<u8>(list, index, |element| self.get_flag(to, element))
    }

    #[inline(always)]
    pub fn set_flag_element(self, list: Address, index: i64, value: Word) -> Flow {
        with_element::<u8>(list, index, |element| self.set_flag(element, value))
    }

    #[inline(always)]
    pub fn element_address(self, to: Out, list: Address, index: i64, bits: u32) -> Flow {
        to.give(list.field::<Address>(LIST_ITEMS_OFFSET).at((index as usize).wrapping_shl(bits)))
    }

    #[inline(always)]
    pub fn tag(self, to: Out, value: Word) -> Flow {
        to.give(Word::from(object::variant(value)))
    }

    #[inline(always)]
    pub fn type_of(self, to: Out, object: Word) -> Flow {
        to.give(Word::from(object::type_of(object).0))
    }

    #[inline(always)]
    pub fn unwrap_int(self, to: Out, a: Word) -> Flow {
        to.give(object::unwrap_int(a))
    }

    #[inline(always)]
    pub fn text_length(self, to: Out, text: Word) -> Flow {
        to.give(text::len(text) as u64)
    }

    #[inline(always)]
    pub fn byte_at(self, to: Out, text: Word, index: i64) -> Flow {
        let length = text::len(text) as u64;
        if index as u64 >= length {
            return Flow::fault(Fault::Byte { index, length });
        }
        if text & IMMEDIATE_TAG != 0 {
            return to.give(text >> (8 * (index + 1)) & 0xFF);
        }
        self.get_flag(to, Address::from_word(text).field::<Address>(TEXT_BYTES_OFFSET).at(index as usize))
    }
}
