//! Recovers free cells for other sizes, so that a program that changes phase does not pay for both phases at once.
//!
//! Allocating and freeing keep no account. Instead, before the heap grows to a new peak, the free lists are laid out on a
//! bitmap, and cells that adjoin become one span. A peak is an eighth above the last, which bounds the cost of all sweeps.

use wo_format::layout::{NIL, Word};

use super::{CLASSES, Pool, RUN_WORDS, Span, cell_words, class_of};
use crate::object::{get, set};

/// In words: 1 MiB.
pub const LEAST_GROWTH: usize = 128 << 10;

/// A bit for each word of each chunk, set where a free piece starts. The piece's first word is then its size.
struct Pieces {
    bits: Vec<u64>,
    /// For each chunk, where its bits start in `bits`.
    firsts: Vec<usize>,
}

impl Pieces {
    fn new(chunks: &[Span]) -> Option<Self> {
        let (mut bits, mut firsts) = (Vec::new(), Vec::new());
        bits.try_reserve_exact(chunks.iter().map(|chunk| chunk.words / 64).sum()).ok()?;
        firsts.try_reserve_exact(chunks.len()).ok()?;
        for chunk in chunks {
            firsts.push(bits.len());
            bits.resize(bits.len() + chunk.words / 64, 0);
        }
        Some(Self { bits, firsts })
    }

    /// Takes a whole list. `words` gives the size of each piece on it.
    fn add(&mut self, chunks: &[Span], list: &mut Word, words: impl Fn(Word) -> Word) {
        while let piece @ 1.. = *list {
            *list = get(piece, 0);
            set(piece, 0, words(piece));
            let chunk = chunks.partition_point(|chunk| chunk.start <= piece) - 1;
            let index = (piece - chunks[chunk].start) as usize / 8;
            self.bits[self.firsts[chunk] + index / 64] |= 1 << (index % 64);
        }
    }
}

impl Pool {
    /// `is_for_cells` says that spare spans would do as well as the `words` that are wanted.
    pub(super) fn sweep_before_growing(&mut self, words: usize, is_for_cells: bool) {
        if self.footprint.saturating_add(words) > self.sweep_at {
            let spare = self.sweep();
            let needed = (self.footprint - if is_for_cells { spare } else { 0 }).saturating_add(words);
            self.sweep_at = self.sweep_at.max(needed.saturating_add(needed / 8 + LEAST_GROWTH));
        }
    }

    /// Gives the system the chunks and the large blocks that nothing uses, and says how many words are spare.
    #[cold]
    pub(super) fn sweep(&mut self) -> usize {
        self.empty_cache();
        let is_worthwhile = self.spare != NIL || (1..CLASSES).any(|class| self.has_many_free(class));
        if !is_worthwhile {
            return 0;
        }
        self.room_to_sweep = Vec::new();
        let Some(mut pieces) = Pieces::new(&self.chunks) else { return 0 };
        self.retire_unused();
        for class in 1..CLASSES {
            pieces.add(&self.chunks, &mut self.free[class], |_| cell_words(class) as Word);
        }
        pieces.add(&self.chunks, &mut self.spare, |span| get(span, 1));

        let mut spare = 0;
        for index in (0..self.chunks.len()).rev() {
            let chunk = self.chunks[index];
            let mut span = Span { start: chunk.start + 8 * chunk.words as Word, words: 0 };
            for group in (0..chunk.words / 64).rev() {
                let mut bits = pieces.bits[pieces.firsts[index] + group];
                while let Some(bit) = bits.highest_one() {
                    bits ^= 1 << bit;
                    let piece = chunk.start + 8 * (64 * group as Word + Word::from(bit));
                    if piece + 8 * get(piece, 0) != span.start {
                        spare += self.put_back(std::mem::take(&mut span));
                    }
                    span = Span { start: piece, words: span.words + get(piece, 0) as usize };
                }
            }
            if span.words == chunk.words {
                self.chunks.remove(index);
                self.give_back(chunk);
            } else {
                spare += self.put_back(span);
            }
        }
        drop(pieces);
        self.keep_room_to_sweep();
        spare
    }

    /// A heap that has only grown has at most the rest of a run on each list, and nothing to recover.
    fn has_many_free(&self, class: usize) -> bool {
        let mut cells =
            std::iter::successors(Some(self.free[class]), |&cell| (cell != NIL).then(|| get(cell, 0)));
        cells.nth(16 * RUN_WORDS / cell_words(class)).is_some()
    }

    /// Makes adjoining pieces a spare span, and gives its size; or, if they are too few, the cells that they were.
    fn put_back(&mut self, span: Span) -> usize {
        if span.words >= RUN_WORDS {
            self.add_spare(span);
            return span.words;
        }
        let mut cell = span.start;
        while cell < span.start + 8 * span.words as Word {
            let words = get(cell, 0);
            self.push_cell(cell, class_of(words as usize));
            cell += 8 * words;
        }
        0
    }
}
