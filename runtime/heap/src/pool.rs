//! Memory in words. Small sizes come from free lists, and large ones from the system's allocator.

use std::alloc::{self, Layout};

use wo_format::layout::{NIL, POOLED_WORDS, Word};

use crate::object::{get, pointer, set};
use crate::{Allocated, OutOfMemory};

/// Past [`POOLED_WORDS`], sizes are rounded up to a multiple of this, up to [`LARGEST_POOLED`].
const COARSE_STEP: usize = 16;
const LARGEST_POOLED: usize = 512;
const CLASSES: usize = 64;
/// A free list is refilled a page at a time, so that little is touched before it is needed.
const RUN_WORDS: usize = 512;
const FIRST_CHUNK_WORDS: usize = 32 << 10;
const LARGEST_CHUNK_WORDS: usize = 2 << 20;
/// The heap growing by this much counts toward the collector's next turn as one object does.
const WORDS_PER_OBJECT: usize = 16;

/// Under audit each block starts with its size, xor this, until it is freed.
const AUDIT_MARK: Word = 0xA0D1_7ED0_0000_0000;

#[repr(C)]
pub struct Pool {
    pub free: [Word; CLASSES],
    /// See [`wo_format::layout::ALLOWANCE_OFFSET`].
    pub allowance: i64,
    /// The largest size that free lists serve: none under audit.
    pooled: usize,
    unused: Word,
    unused_words: usize,
    chunks: Vec<(Word, usize)>,
    audited_blocks: usize,
    misfreed: bool,
}

#[inline(always)]
const fn class_of(words: usize) -> usize {
    const FINE: usize = POOLED_WORDS as usize;
    if words <= FINE { words } else { FINE + (words - FINE).div_ceil(COARSE_STEP) }
}

impl Pool {
    pub fn new(audit: bool) -> Self {
        let pooled = if audit { 0 } else { LARGEST_POOLED };
        Self {
            free: [NIL; CLASSES],
            allowance: 0,
            pooled,
            unused: NIL,
            unused_words: 0,
            chunks: Vec::new(),
            audited_blocks: 0,
            misfreed: false,
        }
    }

    pub fn is_audited(&self) -> bool {
        self.pooled == 0
    }

    pub fn verdict(&self) -> Result<(), String> {
        match (self.misfreed, self.audited_blocks) {
            (true, _) => Err("a block was freed twice, or with the wrong size".into()),
            (_, 0) => Ok(()),
            (_, leaked) => Err(format!("{leaked} blocks were never freed")),
        }
    }

    /// At least one word, not initialised.
    #[inline(always)]
    pub fn allocate(&mut self, words: usize) -> Allocated {
        if words <= LARGEST_POOLED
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
        let block = self.allocate(words)?;
        // SAFETY: the block has just been allocated with that many words.
        unsafe { pointer::<Word>(block).write_bytes(0, words) };
        Ok(block)
    }

    #[inline(never)]
    fn allocate_slowly(&mut self, words: usize, zeroed: bool) -> Allocated {
        if words <= self.pooled {
            return self.refill(words);
        }
        self.charge(words);
        if !self.is_audited() {
            return system_allocate(words, zeroed);
        }
        let block = system_allocate(words.saturating_add(1), zeroed)?;
        set(block, 0, words as Word ^ AUDIT_MARK);
        self.audited_blocks += 1;
        Ok(block + 8)
    }

    fn charge(&mut self, words: usize) {
        self.allowance = self.allowance.saturating_sub((words / WORDS_PER_OBJECT) as i64);
    }

    /// Carves a run of cells, in address order, and hands out the first.
    fn refill(&mut self, words: usize) -> Allocated {
        let class = class_of(words);
        let cell_words =
            if words <= POOLED_WORDS as usize { words } else { words.next_multiple_of(COARSE_STEP) };
        if self.unused_words < cell_words {
            self.add_chunk()?;
        }
        let count = RUN_WORDS.min(self.unused_words) / cell_words;
        let (first, stride) = (self.unused, 8 * cell_words as Word);
        self.unused += stride * count as Word;
        self.unused_words -= cell_words * count;
        self.charge(cell_words * count);
        let link = |next, index| {
            set(first + stride * index, 0, next);
            first + stride * index
        };
        self.free[class] = (1..count as Word).rev().fold(NIL, link);
        Ok(first)
    }

    #[cold]
    fn add_chunk(&mut self) -> Allocated<()> {
        self.chunks.try_reserve(1).map_err(|_| OutOfMemory)?;
        let mut words =
            self.chunks.last().map_or(FIRST_CHUNK_WORDS, |&(_, last)| (4 * last).min(LARGEST_CHUNK_WORDS));
        let chunk = system_allocate(words, false).or_else(|_| {
            words = FIRST_CHUNK_WORDS;
            system_allocate(words, false)
        })?;
        self.chunks.push((chunk, words));
        (self.unused, self.unused_words) = (chunk, words);
        Ok(())
    }

    #[inline(always)]
    pub fn free(&mut self, block: Word, words: usize) {
        if words <= self.pooled && words <= LARGEST_POOLED {
            set(block, 0, self.free[class_of(words)]);
            self.free[class_of(words)] = block;
        } else {
            self.free_slowly(block, words);
        }
    }

    #[inline(never)]
    fn free_slowly(&mut self, block: Word, words: usize) {
        if !self.is_audited() {
            return system_free(block, words);
        }
        let marked = block - 8;
        if get(marked, 0) != words as Word ^ AUDIT_MARK {
            self.misfreed = true;
            return;
        }
        // Whatever still reads the block will find nonsense, and not what it expected.
        // SAFETY: the mark says that the block is live and this long.
        std::hint::black_box(unsafe { std::slice::from_raw_parts_mut(pointer::<Word>(marked), words + 1) })
            .fill(0xDEAD_DEAD_DEAD_DEA8);
        self.audited_blocks -= 1;
        system_free(std::hint::black_box(marked), words + 1);
    }

    /// Keeps the first `kept` words. `block` may be nil, with no words.
    pub fn resize(&mut self, block: Word, words: usize, new_words: usize, kept: usize) -> Allocated {
        if !self.is_audited() && words.min(new_words) > LARGEST_POOLED {
            self.charge(new_words.saturating_sub(words));
            // SAFETY: a block of this size came from the system with this layout, and the new size has a layout too.
            let moved = unsafe { alloc::realloc(pointer(block), layout(words)?, layout(new_words)?.size()) };
            return accept(moved, new_words);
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
        self.chunks.iter().for_each(|&(chunk, words)| system_free(chunk, words));
    }
}

fn layout(words: usize) -> Allocated<Layout> {
    Layout::array::<Word>(words).map_err(|_| OutOfMemory)
}

fn system_allocate(words: usize, zeroed: bool) -> Allocated {
    let layout = layout(words)?;
    // SAFETY: no caller asks for zero words.
    accept(unsafe { if zeroed { alloc::alloc_zeroed(layout) } else { alloc::alloc(layout) } }, words)
}

fn system_free(block: Word, words: usize) {
    if let Ok(layout) = layout(words) {
        // SAFETY: the block came from the system with this layout.
        unsafe { alloc::dealloc(pointer(block), layout) };
    }
}

fn accept(block: *mut u8, words: usize) -> Allocated {
    if block.is_null() {
        return Err(OutOfMemory);
    }
    prefer_huge_pages(block, words * 8);
    Ok(block.expose_provenance() as Word)
}

/// Faulting a large block in page by page can cost more than the work done in it.
fn prefer_huge_pages(block: *mut u8, bytes: usize) {
    const WORTHWHILE: usize = 4 << 20;
    // The advice has to cover a mapping whole, or it splits it and `realloc` can no longer move it.
    const PAGE: usize = 4096;
    if cfg!(target_os = "linux") && bytes >= WORTHWHILE {
        let slack = block.addr() % PAGE;
        #[cfg(target_os = "linux")]
        // SAFETY: this advice changes no contents, and failing changes nothing.
        unsafe {
            libc::madvise(block.wrapping_sub(slack).cast(), bytes + slack + 16, libc::MADV_HUGEPAGE)
        };
        let _ = slack;
    }
}
