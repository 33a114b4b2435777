//! The fields that a decode leaves to their defaults, which the program's own code fills in afterwards.
//!
//! Of two members with one key the later wins. The fields inside the earlier one must not be reported, since their
//! addresses die with it.

use std::ops::Range;

use wo_format::layout::{NIL, Word};
use wo_format::types::TypeId;
use wo_heap::Heap;

use crate::buffer::try_push;
use crate::builtins::sort::sort_ints;
use crate::objects::Slot;
use crate::trap::Fallible;

#[derive(Default)]
pub struct Defaults {
    /// The address, the class and the index of each.
    fields: Vec<[Word; 3]>,
    /// The members that hold any of `fields`, and which.
    members: Vec<(Word, Range<usize>)>,
    /// Kept alive until the end, so that no other member gets the same word.
    superseded: Vec<Word>,
}

impl Defaults {
    #[inline]
    pub fn count(&self) -> usize {
        self.fields.len()
    }

    #[inline]
    pub fn add(&mut self, slot: Slot, class: TypeId, index: usize) -> Fallible<()> {
        try_push(&mut self.fields, [slot.0, class.0.into(), index as Word])
    }

    /// Notes that `member` holds the fields that were added since there were `first`.
    #[inline]
    pub fn enclose(&mut self, member: Word, first: usize) -> Fallible<()> {
        if self.fields.len() > first {
            try_push(&mut self.members, (member, first..self.fields.len()))?;
        }
        Ok(())
    }

    /// Consumes `member`, even if it fails.
    #[inline]
    pub fn supersede(&mut self, heap: &mut Heap, member: Word) -> Fallible<()> {
        try_push(&mut self.superseded, member).inspect_err(|_| heap.release(member))
    }

    /// Releases the superseded members, and gives the fields that are in none of them.
    pub fn finish(mut self, heap: &mut Heap) -> Vec<[Word; 3]> {
        // As Ints, because every app has that sort already.
        sort_ints(&mut self.superseded);
        for (member, range) in self.members {
            if self.superseded.binary_search_by_key(&(member as i64), |&word| word as i64).is_ok() {
                self.fields[range].fill([NIL; 3]);
            }
        }
        self.superseded.into_iter().for_each(|member| heap.release(member));
        self.fields.retain(|&[address, ..]| address != NIL);
        self.fields
    }
}
