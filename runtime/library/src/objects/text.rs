//! Text, Bytes and `json.Value`.

use std::ops::{Deref, Range};

use wo_format::layout::{EMPTY_TEXT, Word};
use wo_heap::{Heap, object, text};

use crate::trap::Fallible;

/// Dereferences to its bytes.
#[derive(Clone, Copy)]
pub struct Text(pub Word);

impl Deref for Text {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        text::bytes(&self.0)
    }
}

impl Text {
    pub const EMPTY: Self = Self(EMPTY_TEXT);

    #[inline(never)]
    pub fn new(heap: &mut Heap, bytes: &[u8]) -> Fallible<Self> {
        Ok(Self(heap.new_text(bytes)?))
    }

    /// `fill` writes the `length` bytes.
    #[inline]
    pub fn filled(heap: &mut Heap, length: usize, mut fill: impl FnMut(&mut [u8])) -> Fallible<Self> {
        Self::filled_up_to(heap, length, &mut |bytes| {
            fill(bytes);
            Ok(length)
        })
    }

    /// `fill` says how many bytes it has written.
    #[inline(never)]
    pub fn filled_up_to(
        heap: &mut Heap,
        capacity: usize,
        fill: &mut dyn FnMut(&mut [u8]) -> Fallible<usize>,
    ) -> Fallible<Self> {
        heap.fill_text(capacity, fill).map(Self)
    }

    /// May share this Text's bytes.
    #[inline(never)]
    pub fn part(self, heap: &mut Heap, range: Range<usize>) -> Fallible<Self> {
        Ok(Self(if range.len() == self.len() {
            object::retain(self.0)
        } else {
            heap.substring(self.0, &self[range])?
        }))
    }

    /// Consumes this Text, even if it fails. `more` must not be its own bytes.
    #[inline(never)]
    pub fn append(self, heap: &mut Heap, more: &[u8]) -> Fallible<Self> {
        Ok(Self(heap.append_bytes(self.0, more).inspect_err(|_| heap.release(self.0))?))
    }
}

/// A Text under construction, which is released unless it is finished.
pub struct TextBuilder<'a> {
    heap: &'a mut Heap,
    text: Text,
}

impl<'a> TextBuilder<'a> {
    /// Takes over `start`.
    pub fn new(heap: &'a mut Heap, start: Text) -> Self {
        Self { heap, text: start }
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    #[inline]
    pub fn push(&mut self, bytes: &[u8]) -> Fallible<()> {
        self.text = std::mem::replace(&mut self.text, Text::EMPTY).append(self.heap, bytes)?;
        Ok(())
    }

    pub fn finish(self) -> Text {
        std::mem::ManuallyDrop::new(self).text
    }
}

impl Drop for TextBuilder<'_> {
    #[inline(never)]
    fn drop(&mut self) {
        self.heap.release(self.text.0);
    }
}
