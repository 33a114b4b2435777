//! Instances, variants with a payload, their slots, and handles.

use std::any::Any;

use wo_format::layout::{WORD_BYTES, Word};
use wo_format::types::TypeId;
use wo_heap::{Heap, object};

use super::Text;
use crate::trap::Fallible;

#[derive(Clone, Copy)]
pub struct Object(pub Word);

impl Object {
    #[inline]
    pub fn slot(self, heap: &Heap, field: usize) -> Slot {
        Slot(self.0 + heap.slot_index(self.0, field as u32) as Word * Word::from(WORD_BYTES))
    }

    /// A view.
    #[inline]
    pub fn field(self, heap: &Heap, field: usize) -> Word {
        self.slot(heap, field).get()
    }
}

/// The address of a word.
#[derive(Clone, Copy)]
pub struct Slot(pub Word);

impl Slot {
    #[inline(always)]
    pub fn get(self) -> Word {
        object::get(self.0, 0)
    }

    #[inline(always)]
    pub fn replace(self, word: Word) -> Word {
        let old = self.get();
        object::set(self.0, 0, word);
        old
    }
}

/// A field of one of the library's records. A Bool is 0 or 1.
pub enum Field<'a> {
    Int(i64),
    Text(&'a [u8]),
}

#[inline(never)]
pub fn record(heap: &mut Heap, ty: TypeId, fields: &[Field]) -> Fallible<Object> {
    let record = Object(heap.new_zeroed(ty, 0)?);
    for (index, field) in fields.iter().enumerate() {
        let word = match *field {
            Field::Int(number) => number as Word,
            Field::Text(bytes) => Text::new(heap, bytes).inspect_err(|_| heap.release(record.0))?.0,
        };
        record.slot(heap, index).replace(word);
    }
    Ok(record)
}

/// Holds something of the library's, which is dropped with it.
#[derive(Clone, Copy)]
pub struct Handle(pub Word);

impl Handle {
    pub fn get<'a, T: Any>(self) -> &'a mut T {
        object::handled(self.0).expect("a handle goes only to the builtin that it was made for")
    }
}
