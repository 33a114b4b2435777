//! Reads and writes what is in an object: its header, count, words and claims.

use std::any::Any;

use wo_format::layout::{self, CLAIM_TAG, EXCLUSIVELY_BORROWED, IMMEDIATE_TAG, NIL, WORD_BYTES, Word};
use wo_format::types::TypeId;

pub(crate) const COUNT: usize = word_index(layout::COUNT_OFFSET);
pub(crate) const BOXED: usize = word_index(layout::BOXED_INT_OFFSET);
pub(crate) const BOX_WORDS: usize = BOXED + 1;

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
