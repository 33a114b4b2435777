//! Multis. A multi's tag is the number of elements that have been shifted off the front of its storage.
//!
//! Indexes are in range: the caller has checked them, and words the trap.

use std::slice;

use wo_format::layout::{self, Word};
use wo_format::types::TypeId;

use crate::object::{get, is_object, pointer, set, set_header, set_tag, tag, word_index};
use crate::{Allocated, Heap, OutOfMemory};

const LENGTH: usize = word_index(layout::LENGTH_OFFSET);
const ITEMS: usize = word_index(layout::LIST_ITEMS_OFFSET);
const CAPACITY: usize = word_index(layout::LIST_CAPACITY_OFFSET);
const INLINE: usize = word_index(layout::LIST_INLINE_OFFSET);
const INLINE_WORDS: usize = layout::LIST_INLINE_WORDS as usize;
const WORDS: usize = layout::LIST_WORDS as usize;

/// Of a multi or a map.
#[inline(always)]
pub fn len(container: Word) -> usize {
    get(container, LENGTH) as usize
}

/// The elements of a multi of anything but Bools. Good until the multi next grows or goes.
#[inline(always)]
pub fn words<'a>(list: Word) -> &'a mut [Word] {
    elements(list)
}

/// The elements of a multi of Bools.
#[inline(always)]
pub fn flags<'a>(list: Word) -> &'a mut [u8] {
    elements(list)
}

#[inline(always)]
fn elements<'a, T>(list: Word) -> &'a mut [T] {
    // SAFETY: words are trusted.
    unsafe { slice::from_raw_parts_mut(pointer(get(list, ITEMS)), len(list)) }
}

#[inline(always)]
fn inline_storage(list: Word) -> Word {
    list + 8 * INLINE as Word
}

impl Heap {
    #[inline(always)]
    pub fn is_byte_wide(&self, list: Word) -> bool {
        self.shapes.of_type(list).is_byte_wide
    }

    /// The size of an element in bytes.
    #[inline(always)]
    fn width(&self, list: Word) -> usize {
        if self.is_byte_wide(list) { 1 } else { 8 }
    }

    /// An element count is shifted by this much to make words.
    #[inline(always)]
    fn packing(&self, list: Word) -> u32 {
        if self.is_byte_wide(list) { 3 } else { 0 }
    }

    #[inline(always)]
    pub fn new_list(&mut self, ty: TypeId, capacity: usize) -> Allocated {
        let list = self.pool.allocate(WORDS)?;
        set_header(list, ty, 0);
        let room = INLINE_WORDS << self.packing(list);
        set(list, LENGTH, 0);
        set(list, ITEMS, inline_storage(list));
        set(list, CAPACITY, room as Word);
        (INLINE..WORDS).for_each(|index| set(list, index, 0));
        if capacity > room {
            self.set_capacity(list, capacity, false).inspect_err(|_| self.pool.free(list, WORDS))?;
        }
        Ok(list)
    }

    /// A multi of `count` deep copies of `value`.
    pub fn filled(&mut self, ty: TypeId, count: usize, value: Word) -> Allocated {
        let list = self.new_list(ty, 0)?;
        let shape = self.shapes.of(list);
        let spills = count > get(list, CAPACITY) as usize;
        if spills {
            self.set_capacity(list, count, value == 0).inspect_err(|_| self.release(list))?;
        }
        if shape.owns_elements && is_object(value) {
            let mut fill =
                || (0..count).try_for_each(|_| self.deep_copy(value).and_then(|copy| self.push(list, copy)));
            return fill().map(|()| list).inspect_err(|_| self.release(list));
        }
        set(list, LENGTH, count as Word);
        match value {
            // Fresh pages are zero already, and cost nothing until they are used.
            0 if spills => {}
            _ if shape.is_byte_wide => flags(list).fill(value as u8),
            _ => words(list).fill(value),
        }
        Ok(list)
    }

    /// A multi with the same words as `range` of another's. Until they are copied in turn, it owns none of them.
    pub(crate) fn shallow_slice(&mut self, list: Word, range: std::ops::Range<usize>) -> Allocated {
        let copy = self.new_list(crate::object::type_of(list), range.len())?;
        set(copy, LENGTH, range.len() as Word);
        if self.is_byte_wide(list) {
            flags(copy).copy_from_slice(&flags(list)[range]);
        } else {
            words(copy).copy_from_slice(&words(list)[range]);
        }
        Ok(copy)
    }

    /// The element's word, as a view.
    #[inline(always)]
    pub fn element(&self, list: Word, index: usize) -> Word {
        if self.is_byte_wide(list) { flags(list)[index].into() } else { words(list)[index] }
    }

    #[inline(always)]
    fn put(&self, list: Word, index: usize, value: Word) {
        let items = get(list, ITEMS);
        if self.is_byte_wide(list) {
            // SAFETY: the caller has made room.
            unsafe { *pointer::<u8>(items).add(index) = value as u8 };
        } else {
            set(items, index, value);
        }
    }

    /// Consumes `value`, even if it fails.
    #[inline(always)]
    pub fn push(&mut self, list: Word, value: Word) -> Allocated<()> {
        let length = len(list);
        if length as Word == get(list, CAPACITY) {
            self.make_room(list, value)?;
        }
        self.put(list, length, value);
        set(list, LENGTH, length as Word + 1);
        Ok(())
    }

    #[inline(never)]
    fn make_room(&mut self, list: Word, value: Word) -> Allocated<()> {
        let (length, shifted) = (len(list), tag(list) as usize);
        self.slide_to_front(list);
        if shifted > length / 2 {
            return Ok(());
        }
        self.set_capacity(list, (2 * length).max(4), false).inspect_err(|_| {
            if self.shapes.of(list).owns_elements {
                self.release(value);
            }
        })
    }

    /// Makes the room that has been shifted off the front room at the back.
    #[inline]
    fn slide_to_front(&self, list: Word) {
        let shifted = tag(list) as usize;
        if shifted > 0 {
            let (items, width) = (get(list, ITEMS), self.width(list));
            let start = items - (shifted * width) as Word;
            // SAFETY: the storage starts at `start`, and holds the elements from `items` on.
            unsafe { pointer::<u8>(items).copy_to(pointer(start), len(list) * width) };
            set(list, ITEMS, start);
            set(list, CAPACITY, get(list, CAPACITY) + shifted as Word);
            set_tag(list, 0);
        }
    }

    /// For a multi with nothing shifted, and a capacity above its own. Only an empty one asks for zeros.
    fn set_capacity(&mut self, list: Word, capacity: usize, zeroed: bool) -> Allocated<()> {
        let (packing, items) = (self.packing(list), get(list, ITEMS));
        let in_words = |count: usize| (count >> packing) + usize::from(count & ((1 << packing) - 1) != 0);
        let words = in_words(capacity);
        let capacity = words.checked_mul(1 << packing).ok_or(OutOfMemory)?;
        let storage = if zeroed {
            self.pool.allocate_zeroed(words)?
        } else if items == inline_storage(list) {
            let storage = self.pool.allocate(words)?;
            (0..INLINE_WORDS).for_each(|index| set(storage, index, get(items, index)));
            storage
        } else {
            self.pool.resize(items, in_words(get(list, CAPACITY) as usize), words, in_words(len(list)))?
        };
        set(list, ITEMS, storage);
        set(list, CAPACITY, capacity as Word);
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&mut self, list: Word) -> Option<Word> {
        let last = len(list).checked_sub(1)?;
        let value = self.element(list, last);
        set(list, LENGTH, last as Word);
        Some(value)
    }

    #[inline]
    pub fn shift(&mut self, list: Word) -> Option<Word> {
        let rest = len(list).checked_sub(1)?;
        let value = self.element(list, 0);
        if tag(list) == u32::MAX {
            self.slide_to_front(list);
        }
        set(list, ITEMS, get(list, ITEMS) + self.width(list) as Word);
        set(list, CAPACITY, get(list, CAPACITY) - 1);
        set(list, LENGTH, rest as Word);
        set_tag(list, tag(list) + 1);
        Some(value)
    }

    /// Consumes `value`, even if it fails. `index` may be the length.
    pub fn insert_at(&mut self, list: Word, index: usize, value: Word) -> Allocated<()> {
        self.push(list, value)?;
        self.move_elements(list, index, index + 1, len(list) - 1 - index);
        self.put(list, index, value);
        Ok(())
    }

    pub fn remove_at(&mut self, list: Word, index: usize) -> Word {
        let (value, after) = (self.element(list, index), len(list) - 1 - index);
        if index < after {
            self.move_elements(list, 0, 1, index);
            self.shift(list);
        } else {
            self.move_elements(list, index + 1, index, after);
            self.pop(list);
        }
        value
    }

    fn move_elements(&self, list: Word, from: usize, to: usize, count: usize) {
        if self.is_byte_wide(list) {
            flags(list).copy_within(from..from + count, to);
        } else {
            words(list).copy_within(from..from + count, to);
        }
    }

    pub fn clear_list(&mut self, list: Word) {
        if self.shapes.of(list).owns_elements {
            words(list).iter().for_each(|&element| self.release(element));
        }
        set(list, LENGTH, 0);
    }

    /// Frees a multi whose elements have been released.
    #[inline(always)]
    pub(crate) fn free_list(&mut self, list: Word) {
        if get(list, ITEMS) != inline_storage(list) {
            self.free_items(list);
        }
        self.pool.free(list, WORDS);
    }

    fn free_items(&mut self, list: Word) {
        let shifted = tag(list) as usize;
        let storage = get(list, ITEMS) - (shifted * self.width(list)) as Word;
        if storage != inline_storage(list) {
            self.pool.free(storage, (get(list, CAPACITY) as usize + shifted) >> self.packing(list));
        }
    }
}
