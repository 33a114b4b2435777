//! The tables that all of an image's routines share.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use wo_format::image::{Constant, Site};

#[derive(Default)]
pub struct Pools {
    pub constants: Pool<Constant>,
    pub sites: Pool<Site>,
}

/// Each entry once, in the order in which they were first asked for.
pub struct Pool<T> {
    entries: Vec<T>,
    indexes: FxHashMap<T, u32>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), indexes: FxHashMap::default() }
    }
}

impl<T: Copy + Eq + Hash> Pool<T> {
    pub fn intern(&mut self, entry: T) -> u32 {
        *self.indexes.entry(entry).or_insert_with(|| {
            self.entries.push(entry);
            self.entries.len() as u32 - 1
        })
    }

    pub fn get(&self, index: u32) -> T {
        self.entries[index as usize]
    }

    pub fn into_entries(self) -> Vec<T> {
        self.entries
    }
}
