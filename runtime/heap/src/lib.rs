//! Objects, their allocator and the cycle collector, for both engines. [`wo_format::layout`] has the representation.
//!
//! **Words are trusted.** A function here that takes a word takes it to be a live value of the type that it names, as the
//! compiler has proved. That is the reason behind every `unsafe` block in this crate that does not give another.

mod allocate;
mod collector;
mod compare;
mod copy;
pub mod list;
pub mod map;
pub mod object;
mod pool;
mod release;
mod shape;
pub mod text;

use std::mem::offset_of;

use wo_format::layout::{self, Word};
use wo_format::types::Types;

pub use collector::{Pacing, Step};

use collector::Collector;
use pool::Pool;
use shape::Shapes;

/// An allocation failed, and what it was for is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

pub type Allocated<T = Word> = Result<T, OutOfMemory>;

#[repr(C)]
pub struct Heap {
    pool: Pool,
    collector: Collector,
    shapes: Shapes,
    pub types: Types,
    /// What a release has put off, because it lay too deep.
    deferred: Vec<Word>,
    /// For maps. Zero until the first is made.
    hash_seed: u64,
}

// Machine code reaches into the heap by these offsets.
const _: () =
    assert!(offset_of!(Heap, pool) + offset_of!(Pool, free) == layout::free_list_offset(0) as usize);
const _: () =
    assert!(offset_of!(Heap, pool) + offset_of!(Pool, allowance) == layout::ALLOWANCE_OFFSET as usize);

impl Heap {
    /// Under `audit` every object comes from the system's allocator, and is accounted for.
    pub fn new(types: Types, audit: bool, pacing: Pacing) -> Self {
        let collector = Collector::new(pacing);
        let mut pool = Pool::new(audit);
        pool.allowance = collector.least_pause();
        Self { pool, collector, shapes: Shapes::new(&types), types, deferred: Vec::new(), hash_seed: 0 }
    }

    /// Runs the collector to its end, if that can be observed, and says what the audit has found.
    pub fn finish(&mut self) -> Result<(), String> {
        if self.pool.is_audited() || self.collector.is_traced() {
            self.collect_everything();
        }
        self.pool.verdict()
    }
}
