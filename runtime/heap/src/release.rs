//! Letting go of owned words.

use wo_format::layout::{CLAIM_TAG, IMMEDIATE_TAG, Word};

use crate::object::{BOX_WORDS, COUNT, end_claim, get, is_object, set};
use crate::shape::{Kind, Shape};
use crate::{Heap, list, map};

/// Recursion is quickest, but a chain can be millions long, so what lies deeper than this waits its turn.
pub(crate) const DEEPEST: u32 = 48;

/// Some of the words in an object, in a form that can be left and picked up again.
#[derive(Clone, Copy)]
pub(crate) enum Parts<'a> {
    Fields { object: Word, indexes: &'a [u32] },
    Run { first: Word, count: usize, stride: usize },
}

impl<'a> Parts<'a> {
    #[inline(always)]
    pub fn owned(object: Word, shape: &'a Shape) -> Self {
        Self::choose(object, shape, &shape.owned, shape.owns_keys, shape.owns_elements)
    }

    /// Those that can lead to a cyclic object.
    #[inline(always)]
    pub fn traced(object: Word, shape: &'a Shape) -> Self {
        Self::choose(object, shape, &shape.traced, false, shape.traces_elements)
    }

    #[inline(always)]
    fn choose(object: Word, shape: &Shape, indexes: &'a [u32], keys: bool, elements: bool) -> Self {
        let run = |words: &[Word], skipped: usize, stride| Self::Run {
            first: words.as_ptr().addr() as Word + 8 * skipped as Word,
            count: words.len() / stride,
            stride,
        };
        match (shape.kind, keys, elements) {
            (_, false, false) => Self::Fields { object, indexes },
            (Kind::List, ..) => run(list::words(object), 0, 1),
            (_, true, true) => run(map::entry_words(object), 0, 1),
            _ => run(map::entry_words(object), elements.into(), 2),
        }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            Self::Fields { indexes, .. } => indexes.len(),
            Self::Run { count, .. } => count,
        }
    }

    #[inline(always)]
    pub fn address(self, position: usize) -> Word {
        match self {
            Self::Fields { object, indexes } => object + 8 * Word::from(indexes[position]),
            Self::Run { first, stride, .. } => first + (8 * position * stride) as Word,
        }
    }

    #[inline(always)]
    pub fn get(self, position: usize) -> Word {
        get(self.address(position), 0)
    }
}

impl Heap {
    /// Releases any owned word: nil, an immediate, a claim or an object.
    #[inline(always)]
    pub fn release(&mut self, word: Word) {
        if word & IMMEDIATE_TAG == 0 && word != 0 {
            self.release_reference(word);
        }
    }

    fn release_reference(&mut self, word: Word) {
        if word & CLAIM_TAG != 0 {
            return end_claim(word);
        }
        let shape = self.shapes.of(word);
        if self.let_go(word, shape) {
            self.free_everything(word, shape);
        }
    }

    #[inline(never)]
    fn free_everything(&mut self, object: Word, shape: &Shape) {
        self.free_with_parts(object, shape, DEEPEST);
        while let Some(object) = self.deferred.pop() {
            self.free_with_parts(object, self.shapes.of(object), DEEPEST);
        }
    }

    /// Gives up one reference, and says whether the object and its parts now have to be freed.
    #[inline(always)]
    pub(crate) fn let_go(&mut self, object: Word, shape: &Shape) -> bool {
        match shape.kind {
            Kind::Instance | Kind::Variant | Kind::List | Kind::Map | Kind::Handle => true,
            Kind::Text => {
                self.release_text(object);
                false
            }
            Kind::Shared | Kind::BoxedInt => {
                set(object, COUNT, get(object, COUNT) - 1);
                get(object, COUNT) == 0
            }
            Kind::Cyclic => self.collector.let_go(object),
        }
    }

    fn free_with_parts(&mut self, object: Word, shape: &Shape, depth: u32) {
        let parts = Parts::owned(object, shape);
        for position in 0..parts.len() {
            let part = parts.get(position);
            if !is_object(part) {
                continue;
            }
            let shape = self.shapes.of(part);
            if !self.let_go(part, shape) {
                continue;
            }
            if Parts::owned(part, shape).len() == 0 {
                self.free_emptied(part, shape);
            } else if depth == 0 && self.deferred.try_reserve(1).is_ok() {
                self.deferred.push(part);
            } else {
                self.free_with_parts(part, shape, depth.saturating_sub(1));
            }
        }
        self.free_emptied(object, shape);
    }

    /// Frees an object whose parts have been released.
    #[inline(always)]
    pub(crate) fn free_emptied(&mut self, object: Word, shape: &Shape) {
        match shape.kind {
            Kind::List => self.free_list(object),
            Kind::Map => self.free_map(object),
            Kind::Handle => self.free_handle(object),
            Kind::BoxedInt => self.pool.free(object, BOX_WORDS),
            _ => self.pool.free(object, shape.words),
        }
    }
}
