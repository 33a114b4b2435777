//! Multis and maps.

use std::ops::Range;

use wo_format::layout::Word;
use wo_format::types::{Type, TypeId};
use wo_heap::{Heap, list, map, object};

use super::{Slot, Text};
use crate::trap::Fallible;

#[derive(Clone, Copy)]
pub struct List(pub Word);

impl List {
    #[inline(never)]
    pub fn new(heap: &mut Heap, ty: TypeId, capacity: usize) -> Fallible<Self> {
        Ok(Self(heap.new_list(ty, capacity)?))
    }

    /// A `multi Int`.
    pub fn of_words(heap: &mut Heap, words: &[Word]) -> Fallible<Self> {
        let list = Self(heap.filled(TypeId::INT_LIST, words.len(), 0)?);
        list.words().copy_from_slice(words);
        Ok(list)
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        list::len(self.0)
    }

    /// Consumes `value`, even if it fails.
    #[inline(never)]
    pub fn push(self, heap: &mut Heap, value: Word) -> Fallible<()> {
        Ok(heap.push(self.0, value)?)
    }

    /// Not for Bools.
    #[inline(always)]
    pub fn words<'a>(self) -> &'a mut [Word] {
        list::words(self.0)
    }

    pub fn texts(self) -> impl Iterator<Item = Text> {
        self.words().iter().copied().map(Text)
    }

    pub fn element_type(self, heap: &Heap) -> TypeId {
        match heap.types[object::type_of(self.0)] {
            Type::List(element) => element,
            _ => unreachable!(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Map(pub Word);

impl Map {
    #[inline(always)]
    pub fn len(self) -> usize {
        list::len(self.0)
    }

    pub fn key_type(self, heap: &Heap) -> TypeId {
        match heap.types[object::type_of(self.0)] {
            Type::Map(key, _) => key,
            _ => unreachable!(),
        }
    }

    /// Where the value under `key` lies. It is a zero word if the key is new.
    #[inline(never)]
    pub fn entry(self, heap: &mut Heap, key: Word) -> Fallible<Slot> {
        Ok(Slot(heap.map_entry(self.0, key)?))
    }

    /// A key that the caller owns.
    #[inline(always)]
    pub fn copy_key(self, key: Word) -> Word {
        if map::has_text_keys(self.0) { object::retain(key) } else { key }
    }

    /// Views of each key and value, in order.
    pub fn entries(self) -> impl Iterator<Item = (Word, Word)> {
        let cursors =
            std::iter::successors(map::next(self.0, 0), move |cursor| map::next(self.0, cursor + 1));
        cursors.map(move |cursor| (map::key(self.0, cursor), Slot(map::value_address(self.0, cursor)).get()))
    }
}

/// A `multi Text` under construction, which is released unless it is finished.
pub struct TextListBuilder<'a> {
    heap: &'a mut Heap,
    list: List,
}

impl<'a> TextListBuilder<'a> {
    pub fn new(heap: &'a mut Heap, capacity: usize) -> Fallible<Self> {
        Ok(Self { list: List::new(heap, TypeId::TEXT_LIST, capacity)?, heap })
    }

    #[inline]
    pub fn push(&mut self, bytes: &[u8]) -> Fallible<()> {
        let text = Text::new(self.heap, bytes)?;
        self.list.push(self.heap, text.0)
    }

    #[inline(never)]
    pub fn push_part(&mut self, whole: Text, range: Range<usize>) -> Fallible<()> {
        let part = self.heap.substring(whole.0, &whole[range])?;
        Ok(self.heap.push(self.list.0, part)?)
    }

    pub fn finish(self) -> List {
        std::mem::ManuallyDrop::new(self).list
    }
}

impl Drop for TextListBuilder<'_> {
    #[inline(never)]
    fn drop(&mut self) {
        self.heap.release(self.list.0);
    }
}
