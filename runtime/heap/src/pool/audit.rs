//! Blocks that are accounted for. Each comes from the system by itself, where Valgrind can watch it too.

use std::hint::black_box;

use wo_format::layout::Word;

use super::system;
use crate::Allocated;
use crate::object::{get, pointer, set};

/// The word before a block is its size, xor this, until it is freed.
const MARK: Word = 0xA0D1_7ED0_0000_0000;
/// Looks like an object, and is none.
const POISON: Word = 0xDEAD_DEAD_DEAD_DEA8;

#[derive(Default)]
pub struct Audit {
    blocks: usize,
    misfreed: bool,
}

impl Audit {
    pub fn verdict(&self) -> Result<(), String> {
        match (self.misfreed, self.blocks) {
            (true, _) => Err("a block was freed twice, or with the wrong size".into()),
            (_, 0) => Ok(()),
            (_, leaked) => Err(format!("{leaked} blocks were never freed")),
        }
    }

    pub fn allocate(&mut self, words: usize, zeroed: bool) -> Allocated {
        let marked = system::allocate(words.saturating_add(1), zeroed)?;
        set(marked, 0, words as Word ^ MARK);
        self.blocks += 1;
        Ok(marked + 8)
    }

    pub fn free(&mut self, block: Word, words: usize) {
        let marked = block - 8;
        if get(marked, 0) != words as Word ^ MARK {
            self.misfreed = true;
            return;
        }
        // SAFETY: the mark says that the block is live and this long.
        black_box(unsafe { std::slice::from_raw_parts_mut(pointer::<Word>(marked), words + 1) }).fill(POISON);
        self.blocks -= 1;
        system::free(black_box(marked), words + 1);
    }
}
