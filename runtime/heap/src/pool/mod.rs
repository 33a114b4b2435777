//! Memory in words. Small blocks are cells on free lists, carved from chunks; large ones come from the system one by one.

mod audit;
mod large;
mod sweep;
mod system;
#[cfg(test)]
mod tests;

use wo_format::layout::{NIL, POOLED_WORDS, Word};

use crate::object::{get, pointer, set};
use crate::{Allocated, OutOfMemory};
use audit::Audit;
use large::Cache;

const FINE: usize = POOLED_WORDS as usize;
/// Past [`POOLED_WORDS`], sizes are rounded up to a multiple of this, up to [`LARGEST_CELL`].
const COARSE_STEP: usize = 16;
const LARGEST_CELL: usize = 512;
const CLASSES: usize = 64;
/// A free list is refilled a page at a time, so that little is touched before it is needed.
const RUN_WORDS: usize = 512;
const FIRST_CHUNK_WORDS: usize = 32 << 10;
const LARGEST_CHUNK_WORDS: usize = 2 << 20;
/// The heap growing by this much counts toward the collector's next turn as one object does.
const WORDS_PER_OBJECT: usize = 16;

#[derive(Clone, Copy, Default)]
struct Span {
    start: Word,
    words: usize,
}

#[repr(C)]
pub struct Pool {
    pub free: [Word; CLASSES],
    /// See [`wo_format::layout::ALLOWANCE_OFFSET`].
    pub allowance: i64,
    /// The largest size that free lists serve: none under audit.
    pooled: usize,
    /// What cells are being carved from.
    unused: Span,
    /// Spans that a sweep has recovered. Each starts with the next one's address and its own size.
    spare: Word,
    /// In address order.
    chunks: Vec<Span>,
    cache: Cache,
    /// The words held from the system, and how many there may be before it is worth a sweep.
    footprint: usize,
    sweep_at: usize,
    /// Room that is never written. The first is given up when memory runs out, for `catch` to work in, and the second for
    /// as long as a sweep needs its bitmap.
    ballast: Vec<Word>,
    room_to_sweep: Vec<Word>,
    audit: Audit,
}

#[inline(always)]
const fn class_of(words: usize) -> usize {
    if words <= FINE { words } else { FINE + (words - FINE).div_ceil(COARSE_STEP) }
}

const fn cell_words(class: usize) -> usize {
    if class <= FINE { class } else { FINE + (class - FINE) * COARSE_STEP }
}

impl Pool {
    pub fn new(audit: bool) -> Self {
        Self {
            free: [NIL; CLASSES],
            allowance: 0,
            pooled: if audit { 0 } else { LARGEST_CELL },
            unused: Span::default(),
            spare: NIL,
            chunks: Vec::new(),
            cache: Cache::default(),
            footprint: 0,
            sweep_at: sweep::LEAST_GROWTH,
            ballast: Vec::new(),
            room_to_sweep: Vec::new(),
            audit: Audit::default(),
        }
    }

    pub fn is_audited(&self) -> bool {
        self.pooled == 0
    }

    pub fn verdict(&self) -> Result<(), String> {
        self.audit.verdict()
    }

    /// At least one word, not initialised.
    #[inline(always)]
    pub fn allocate(&mut self, words: usize) -> Allocated {
        if words <= LARGEST_CELL
            && let cell = self.free[class_of(words)]
            && cell != NIL
        {
            self.free[class_of(words)] = get(cell, 0);
            return Ok(cell);
        }
        self.allocate_slowly(words, false)
    }

    pub fn allocate_zeroed(&mut self, words: usize) -> Allocated {
        if words > self.pooled {
            return self.allocate_slowly(words, true);
        }
        self.allocate(words).inspect(|&block| zero(block, words))
    }

    #[inline(never)]
    fn allocate_slowly(&mut self, words: usize, zeroed: bool) -> Allocated {
        if words <= self.pooled {
            return self.refill(class_of(words)).inspect_err(|_| self.ballast = Vec::new());
        }
        let block = match self.is_audited() {
            true => self.audit.allocate(words, zeroed),
            false => self.allocate_large(words, zeroed),
        };
        block.inspect(|_| self.charge(words)).inspect_err(|_| self.ballast = Vec::new())
    }

    fn charge(&mut self, words: usize) {
        self.allowance = self.allowance.saturating_sub((words / WORDS_PER_OBJECT) as i64);
    }

    /// Carves a run of cells, in address order, and hands out the first.
    fn refill(&mut self, class: usize) -> Allocated {
        let words = cell_words(class);
        if self.unused.words < words {
            self.replace_unused()?;
        }
        let count = RUN_WORDS.min(self.unused.words) / words;
        let (first, stride) = (self.unused.start, 8 * words as Word);
        self.unused =
            Span { start: first + stride * count as Word, words: self.unused.words - words * count };
        self.charge(words * count);
        (1..count as Word).rev().for_each(|index| self.push_cell(first + stride * index, class));
        Ok(first)
    }

    #[inline(always)]
    fn push_cell(&mut self, cell: Word, class: usize) {
        set(cell, 0, self.free[class]);
        self.free[class] = cell;
    }

    #[cold]
    fn replace_unused(&mut self) -> Allocated<()> {
        self.retire_unused();
        let words = self.footprint.next_power_of_two().clamp(FIRST_CHUNK_WORDS, LARGEST_CHUNK_WORDS);
        if self.spare == NIL {
            self.sweep_before_growing(words, true);
        }
        if self.spare == NIL && self.add_chunk(words).is_err() {
            self.sweep();
            if self.spare == NIL {
                self.add_chunk(FIRST_CHUNK_WORDS)?;
            }
        }
        self.unused = Span { start: self.spare, words: get(self.spare, 1) as usize };
        self.spare = get(self.spare, 0);
        Ok(())
    }

    /// Makes cells of what is left, so that no word is lost to a later sweep.
    fn retire_unused(&mut self) {
        let Span { mut start, mut words } = std::mem::take(&mut self.unused);
        if words >= RUN_WORDS {
            return self.add_spare(Span { start, words });
        }
        while words > 0 {
            let class = words.min(FINE);
            self.push_cell(start, class);
            (start, words) = (start + 8 * class as Word, words - class);
        }
    }

    fn add_spare(&mut self, span: Span) {
        set(span.start, 0, std::mem::replace(&mut self.spare, span.start));
        set(span.start, 1, span.words as Word);
    }

    fn add_chunk(&mut self, words: usize) -> Allocated<()> {
        self.chunks.try_reserve(1).map_err(|_| OutOfMemory)?;
        let chunk = Span { start: system::allocate(words, false)?, words };
        self.chunks.insert(self.chunks.partition_point(|other| other.start < chunk.start), chunk);
        self.footprint += words;
        self.add_spare(chunk);
        if self.footprint > sweep::LEAST_GROWTH {
            self.keep_room_to_sweep();
            let _ = self.ballast.try_reserve_exact(2 * FIRST_CHUNK_WORDS);
        }
        Ok(())
    }

    /// There is enough to spare for one more chunk, in case that takes the last of the memory.
    fn keep_room_to_sweep(&mut self) {
        let words: usize = self.chunks.iter().map(|chunk| chunk.words).sum();
        let _ = self.room_to_sweep.try_reserve_exact((words + 2 * LARGEST_CHUNK_WORDS) / 64);
    }

    fn give_back(&mut self, span: Span) {
        self.footprint -= span.words;
        system::free(span.start, span.words);
    }

    #[inline(always)]
    pub fn free(&mut self, block: Word, words: usize) {
        if words <= self.pooled && words <= LARGEST_CELL {
            self.push_cell(block, class_of(words));
        } else {
            self.free_slowly(block, words);
        }
    }

    #[inline(never)]
    fn free_slowly(&mut self, block: Word, words: usize) {
        if self.is_audited() { self.audit.free(block, words) } else { self.free_large(block, words) }
    }

    /// Keeps the first `kept` words. `block` may be nil, with no words.
    pub fn resize(&mut self, block: Word, words: usize, new_words: usize, kept: usize) -> Allocated {
        if !self.is_audited() && words.min(new_words) > LARGEST_CELL && !self.cache.has(new_words) {
            return self.resize_large(block, words, new_words);
        }
        let moved = self.allocate(new_words)?;
        if block != NIL {
            // SAFETY: both blocks are live, distinct, and at least `kept` words long.
            unsafe { pointer::<Word>(block).copy_to_nonoverlapping(pointer(moved), kept) };
            self.free(block, words);
        }
        Ok(moved)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.empty_cache();
        self.chunks.iter().for_each(|chunk| system::free(chunk.start, chunk.words));
    }
}

fn zero(block: Word, words: usize) {
    // SAFETY: only called on a block that has just been allocated with that many words.
    unsafe { pointer::<Word>(block).write_bytes(0, words) };
}
