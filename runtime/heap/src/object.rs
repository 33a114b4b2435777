//! Headers, instances, counts, boxes, handles and claims.

use std::any::Any;

use wo_format::layout::{self, CLAIM_TAG, EXCLUSIVELY_BORROWED, IMMEDIATE_TAG, NIL, WORD_BYTES, Word};
use wo_format::types::TypeId;

use crate::shape::Kind;
use crate::{Allocated, Heap};

pub(crate) const COUNT: usize = word_index(layout::COUNT_OFFSET);
const BOXED: usize = word_index(layout::BOXED_INT_OFFSET);
pub(crate) const BOX_WORDS: usize = BOXED + 1;
pub(crate) const HANDLE_WORDS: usize = 2;

pub(crate) const fn word_index(offset: u32) -> usize {
    (offset / WORD_BYTES) as usize
}

#[inline(always)]
pub fn pointer<T>(word: Word) -> *mut T {
    std::ptr::with_exposed_provenance_mut(word as usize)
}

/// Word `index` of an object, counting its header, or of any other block.
#[inline(always)]
pub fn get(block: Word, index: usize) -> Word {
    // SAFETY: words are trusted.
    unsafe { *pointer::<Word>(block).add(index) }
}

#[inline(always)]
pub fn set(block: Word, index: usize, word: Word) {
    // SAFETY: words are trusted.
    unsafe { *pointer::<Word>(block).add(index) = word }
}

/// Whether an owned word points at something, rather than being nil or its own value.
#[inline(always)]
pub fn is_object(word: Word) -> bool {
    word != NIL && word & IMMEDIATE_TAG == 0
}

#[inline(always)]
pub fn type_of(object: Word) -> TypeId {
    TypeId(get(object, 0) as u32)
}

#[inline(always)]
pub fn tag(object: Word) -> u32 {
    (get(object, 0) >> 32) as u32
}

#[inline(always)]
pub(crate) fn set_header(object: Word, ty: TypeId, tag: u32) {
    set(object, 0, Word::from(ty.0) | Word::from(tag) << 32);
}

#[inline(always)]
pub(crate) fn set_tag(object: Word, tag: u32) {
    set_header(object, type_of(object), tag);
}

/// Of a union that is not bare.
#[inline(always)]
pub fn variant(word: Word) -> u32 {
    if word & IMMEDIATE_TAG != 0 { layout::immediate_value(word) as u32 } else { tag(word) }
}

/// Counts one more copy of a word that is nil, counted or a `@gc` reference.
#[inline(always)]
pub fn retain(word: Word) -> Word {
    if is_object(word) {
        set(word, COUNT, get(word, COUNT) + 1);
    }
    word
}

/// Of a `?Int` that is not nil.
#[inline(always)]
pub fn unwrap_int(word: Word) -> i64 {
    if word & IMMEDIATE_TAG != 0 { layout::immediate_value(word) } else { get(word, BOXED) as i64 }
}

/// Whether the borrow word at `address` would allow a claim.
#[inline(always)]
pub fn probe(address: Word, exclusive: bool) -> bool {
    let state = get(address, 0) as i64;
    if exclusive { state == 0 } else { state >= 0 }
}

/// The claim, which a release ends, or `None` on a conflict.
#[inline(always)]
pub fn claim(address: Word, exclusive: bool) -> Option<Word> {
    probe(address, exclusive).then(|| {
        set(address, 0, if exclusive { EXCLUSIVELY_BORROWED as Word } else { get(address, 0) + 1 });
        address + CLAIM_TAG
    })
}

#[inline(always)]
pub fn end_claim(claim: Word) {
    let address = claim - CLAIM_TAG;
    set(address, 0, (get(address, 0) as i64 - 1).max(0) as Word);
}

/// What a handle holds.
pub fn handled<'a, T: Any>(handle: Word) -> Option<&'a mut T> {
    // SAFETY: words are trusted, and `new_handle` put a box there.
    unsafe { &mut *pointer::<Box<dyn Any>>(get(handle, 1)) }.downcast_mut()
}

impl Heap {
    /// An instance or a variant, with its header and count set. The caller fills every slot before it allocates again.
    /// For a cyclic class, the collector may step first.
    #[inline(always)]
    pub fn allocate(&mut self, ty: TypeId, variant: u32) -> Allocated {
        if self.shapes.get(ty, variant).kind == Kind::Cyclic {
            self.pool.allowance -= 1;
            if self.pool.allowance < 0 {
                self.give_collector_a_turn();
            }
        }
        self.allocate_quietly(ty, variant)
    }

    #[inline(always)]
    fn allocate_quietly(&mut self, ty: TypeId, variant: u32) -> Allocated {
        let shape = self.shapes.get(ty, variant);
        let object = self.pool.allocate(shape.words)?;
        set_header(object, ty, variant);
        if matches!(shape.kind, Kind::Shared | Kind::Cyclic) {
            set(object, COUNT, 1);
        }
        Ok(object)
    }

    /// As [`Heap::allocate`], for a caller who knows that the type is not `@gc` and how many fields it has.
    #[inline(always)]
    pub fn allocate_owned(&mut self, ty: TypeId, variant: u32, fields: usize) -> Allocated {
        let object = self.pool.allocate(word_index(layout::slot_offset(false, 0)) + fields)?;
        set_header(object, ty, variant);
        Ok(object)
    }

    /// As [`Heap::allocate`], with every slot zero, and the collector never steps.
    pub fn new_zeroed(&mut self, ty: TypeId, variant: u32) -> Allocated {
        let (object, shape) = (self.allocate_quietly(ty, variant)?, self.shapes.get(ty, variant));
        (self.slot_index(object, 0)..shape.words).for_each(|index| set(object, index, NIL));
        Ok(object)
    }

    /// Which word of an instance or a variant holds a field, for [`get`] and [`set`].
    #[inline]
    pub fn slot_index(&self, object: Word, field: u32) -> usize {
        word_index(layout::slot_offset(
            matches!(self.shapes.of(object).kind, Kind::Shared | Kind::Cyclic),
            field,
        ))
    }

    #[inline(always)]
    pub fn wrap_int(&mut self, number: i64) -> Allocated {
        layout::immediate(number).map_or_else(|| self.box_int(number), Ok)
    }

    #[cold]
    fn box_int(&mut self, number: i64) -> Allocated {
        let object = self.pool.allocate(BOX_WORDS)?;
        set_header(object, TypeId::OPTIONAL_INT, 0);
        set(object, COUNT, 1);
        set(object, BOXED, number as Word);
        Ok(object)
    }

    /// An owned object that drops `value` when it is released.
    pub fn new_handle(&mut self, value: Box<dyn Any>) -> Allocated {
        let handle = self.pool.allocate(HANDLE_WORDS)?;
        set_header(handle, TypeId::HANDLE, 0);
        set(handle, 1, Box::into_raw(Box::new(value)).expose_provenance() as Word);
        Ok(handle)
    }

    pub(crate) fn free_handle(&mut self, handle: Word) {
        // SAFETY: `new_handle` leaked this box, and the handle's one owner is letting go.
        drop(unsafe { Box::from_raw(pointer::<Box<dyn Any>>(get(handle, 1))) });
        self.pool.free(handle, HANDLE_WORDS);
    }
}
