//! Blocks too large for a cell.
//!
//! The system unmaps such a block when it is freed, so a loop that makes a buffer in each turn would fault it in again in
//! each turn. Freed blocks are therefore kept, but only in sizes that have been freed before: what a growing container
//! leaves behind is seldom wanted again.

use wo_format::layout::{NIL, Word};

use super::{LARGEST_CELL, Pool, Span, system, zero};
use crate::Allocated;
use crate::object::{get, set};

/// The most that is kept, in words: 32 MiB.
const MOST_KEPT: usize = 4 << 20;
/// Sizes up to that are rounded up to one of four for each power of two.
const SIZES: usize = 4 * (MOST_KEPT / LARGEST_CELL).ilog2() as usize;

pub struct Cache {
    /// A kept block starts with the next one's address and its own size.
    kept: [Word; SIZES],
    words: usize,
    /// A bit for each size.
    freed_before: u64,
}

impl Default for Cache {
    fn default() -> Self {
        Self { kept: [NIL; SIZES], words: 0, freed_before: 0 }
    }
}

impl Cache {
    pub fn has(&self, words: usize) -> bool {
        rounded(words).1.is_some_and(|size| self.kept[size] != NIL)
    }
}

/// The words that a block really takes, and which of the sizes that is.
fn rounded(words: usize) -> (usize, Option<usize>) {
    if words > MOST_KEPT {
        return (words, None);
    }
    let power = (words - 1).ilog2();
    let quarters = words.div_ceil(1 << (power - 2));
    (quarters << (power - 2), Some(4 * (power - LARGEST_CELL.ilog2()) as usize + quarters - 5))
}

impl Pool {
    pub(super) fn allocate_large(&mut self, wanted: usize, zeroed: bool) -> Allocated {
        let (words, size) = rounded(wanted);
        if let Some(size) = size
            && let block = self.cache.kept[size]
            && block != NIL
        {
            self.cache.kept[size] = get(block, 0);
            self.cache.words -= words;
            zero(block, if zeroed { wanted } else { 0 });
            return Ok(block);
        }
        self.grow_by(words, &|| system::allocate(words, zeroed))
    }

    pub(super) fn resize_large(&mut self, block: Word, words: usize, new_words: usize) -> Allocated {
        let (words, new_words) = (rounded(words).0, rounded(new_words).0);
        let growth = new_words.saturating_sub(words);
        let moved = self.grow_by(growth, &|| system::resize(block, words, new_words))?;
        self.footprint -= words.saturating_sub(new_words);
        self.charge(growth);
        Ok(moved)
    }

    fn grow_by(&mut self, words: usize, ask: &dyn Fn() -> Allocated) -> Allocated {
        let limit = self.sweep_at;
        self.sweep_before_growing(words, false);
        let block = ask().or_else(|_| {
            self.sweep_at = limit;
            self.sweep();
            ask()
        })?;
        self.footprint += words;
        Ok(block)
    }

    pub(super) fn free_large(&mut self, block: Word, words: usize) {
        let (words, size) = rounded(words);
        let freed_before = self.cache.freed_before;
        self.cache.freed_before |= size.map_or(0, |size| 1 << size);
        let Some(size) = size.filter(|size| freed_before & 1 << size != 0) else {
            return self.give_back(Span { start: block, words });
        };
        if self.cache.words + words > MOST_KEPT {
            self.empty_cache();
        }
        set(block, 0, std::mem::replace(&mut self.cache.kept[size], block));
        set(block, 1, words as Word);
        self.cache.words += words;
    }

    pub(super) fn empty_cache(&mut self) {
        for size in 0..SIZES {
            while let block @ 1.. = self.cache.kept[size] {
                self.cache.kept[size] = get(block, 0);
                self.give_back(Span { start: block, words: get(block, 1) as usize });
            }
        }
        self.cache.words = 0;
    }
}
