//! Maps: entries in insertion order, and an open-addressed index into them.
//!
//! A *cursor* is an entry's position. Removing leaves a hole, and holes close when they outnumber the entries, so nothing
//! moves unless the map is being written. An index slot holds a cursor plus one, under as many bits of the hash as fit.

use std::hash::BuildHasher;
use std::slice;

use wo_format::layout::{IMMEDIATE_TAG, NIL, Word};
use wo_format::types::TypeId;

use crate::object::{pointer, retain, set_header};
use crate::{Allocated, Heap, OutOfMemory, text};

const SMALLEST: usize = 4;
const LARGEST: usize = 1 << 30;
const WORDS: usize = size_of::<Map>() / 8;

#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Map {
    header: Word,
    length: Word,
    /// Key, value, key, value.
    entries: Word,
    /// Two slots for each entry that fits, and then a bit for each, set for a hole.
    index: Word,
    capacity: u32,
    /// Entries and holes.
    used: u32,
    /// No entry lies before this cursor.
    first: u32,
    /// Where [`cursor_at`] last got to: a cursor, and the number of entries before it.
    recent: u32,
    recent_rank: u32,
    has_text_keys: bool,
}

#[inline(always)]
fn view<'a>(map: Word) -> &'a mut Map {
    // SAFETY: words are trusted, and no function here holds two views of one map.
    unsafe { &mut *pointer(map) }
}

/// What a search found: the key's slot and cursor, or the slot that it would go in.
enum Search {
    Found { slot: usize, cursor: usize },
    Vacant { slot: usize },
}

const fn index_words(capacity: usize) -> usize {
    capacity + capacity.div_ceil(64)
}

impl Map {
    #[inline(always)]
    fn slots<'a>(&self) -> &'a mut [u32] {
        // SAFETY: only called on a map with storage, whose index starts with this many slots.
        unsafe { slice::from_raw_parts_mut(pointer(self.index), 2 * self.capacity as usize) }
    }

    #[inline(always)]
    fn holes<'a>(&self) -> &'a mut [Word] {
        let capacity = self.capacity as usize;
        // SAFETY: only called on a map with storage, where the bits follow the slots.
        unsafe { slice::from_raw_parts_mut(pointer::<Word>(self.index).add(capacity), capacity.div_ceil(64)) }
    }

    #[inline(always)]
    fn entry<'a>(&self, cursor: usize) -> &'a mut [Word; 2] {
        // SAFETY: cursors come from the index or from `next`, and are below the capacity.
        unsafe { &mut *pointer::<[Word; 2]>(self.entries).add(cursor) }
    }

    #[inline(always)]
    fn mask(&self) -> u32 {
        2 * self.capacity - 1
    }

    #[inline(always)]
    fn signature(&self, hash: u64) -> u32 {
        (hash >> 32) as u32 & !self.mask()
    }

    #[inline(always)]
    fn is_long(&self, key: Word) -> bool {
        key & IMMEDIATE_TAG == 0 && self.has_text_keys
    }

    #[inline(always)]
    fn hash(&self, seed: u64, key: Word) -> u64 {
        let fold = |word: u64, by: u64| {
            let product = u128::from(word) * u128::from(by);
            product as u64 ^ (product >> 64) as u64
        };
        let word = if self.is_long(key) { hash_long(seed, key) } else { key };
        fold(fold(word ^ seed, 0x9E37_79B9_7F4A_7C15), 0xD6E8_FEB8_6659_FD93)
    }

    /// A removed key's slot holds the mask, which is no cursor, and is used again by the next key to pass it.
    #[inline(always)]
    fn search(&self, hash: u64, is_key: impl Fn(Word) -> bool) -> Search {
        let (mask, signature) = (self.mask(), self.signature(hash));
        let mut position = hash as u32 & mask;
        let mut reusable = None;
        loop {
            // SAFETY: the position is masked to the number of slots.
            let (slot, held) = (position as usize, unsafe { *self.slots().get_unchecked(position as usize) });
            let cursor = (held ^ signature).wrapping_sub(1);
            if held == 0 {
                return Search::Vacant { slot: reusable.unwrap_or(slot) };
            } else if cursor < self.capacity && is_key(self.entry(cursor as usize)[0]) {
                return Search::Found { slot, cursor: cursor as usize };
            } else if held == mask {
                reusable = reusable.or(Some(slot));
            }
            position = (position + 1) & mask;
        }
    }

    /// Most keys lie in their own slot or the next. Choosing between those without a branch saves a misprediction.
    #[inline(always)]
    fn find_nearby(&self, hash: u64, key: Word) -> Option<usize> {
        let cursor_in = |position: u32| {
            // SAFETY: the position is masked to the number of slots.
            let held = unsafe { *self.slots().get_unchecked((position & self.mask()) as usize) };
            (held ^ self.signature(hash)).wrapping_sub(1)
        };
        let cursor = cursor_in(hash as u32).min(cursor_in((hash as u32).wrapping_add(1)));
        (cursor < self.capacity && self.entry(cursor as usize)[0] == key).then_some(cursor as usize)
    }

    #[inline(always)]
    fn search_for(&self, hash: u64, key: Word) -> Search {
        if self.is_long(key) {
            self.search(hash, |other| text::equal(key, other))
        } else {
            self.search(hash, |other| other == key)
        }
    }

    fn is_hole(&self, cursor: usize) -> bool {
        self.holes()[cursor / 64] >> (cursor % 64) & 1 != 0
    }

    #[inline(always)]
    fn has_inner_holes(&self) -> bool {
        Word::from(self.used - self.first) != self.length
    }
}

#[inline]
fn hash_long(seed: u64, key: Word) -> u64 {
    let mut hasher = foldhash::fast::FixedState::with_seed(seed).build_hasher();
    std::hash::Hasher::write(&mut hasher, text::bytes(&key));
    std::hash::Hasher::finish(&hasher)
}

/// The first entry's cursor that is at least `from`.
#[inline(always)]
pub fn next(map: Word, from: usize) -> Option<usize> {
    let map = view(map);
    (from.max(map.first as usize)..map.used as usize)
        .find(|&cursor| !map.has_inner_holes() || !map.is_hole(cursor))
}

/// The cursor of the entry that has `rank` entries before it. `rank` is below the length.
pub fn cursor_at(map: Word, rank: usize) -> usize {
    let map = view(map);
    if !map.has_inner_holes() {
        return map.first as usize + rank;
    }
    let landmarks = [(map.first, 0), (map.recent, map.recent_rank), (map.used, map.length as u32)];
    let nearest =
        landmarks.into_iter().min_by_key(|&(_, before)| rank.abs_diff(before as usize)).unwrap_or_default();
    let (mut cursor, mut before) = (nearest.0 as usize, nearest.1 as usize);
    let entries_in = |word: usize| map.holes()[word].count_zeros() as usize;
    while before > rank {
        let whole_word = cursor % 64 == 0 && before > rank + 64;
        cursor -= if whole_word { 64 } else { 1 };
        before -= if whole_word { entries_in(cursor / 64) } else { usize::from(!map.is_hole(cursor)) };
    }
    while before < rank || map.is_hole(cursor) {
        let whole_word = cursor % 64 == 0 && before + 64 <= rank;
        before += if whole_word { entries_in(cursor / 64) } else { usize::from(!map.is_hole(cursor)) };
        cursor += if whole_word { 64 } else { 1 };
    }
    (map.recent, map.recent_rank) = (cursor as u32, rank as u32);
    cursor
}

/// The key at a cursor, as a view.
#[inline(always)]
pub fn key(map: Word, cursor: usize) -> Word {
    view(map).entry(cursor)[0]
}

/// The address of the value at a cursor.
#[inline(always)]
pub fn value_address(map: Word, cursor: usize) -> Word {
    view(map).entries + 16 * cursor as Word + 8
}

#[inline(always)]
pub fn has_text_keys(map: Word) -> bool {
    view(map).has_text_keys
}

/// Key, value, key, value, with zeros in the holes.
pub(crate) fn entry_words<'a>(map: Word) -> &'a mut [Word] {
    match view(map).used as usize {
        0 => &mut [],
        // SAFETY: that many entries have been written.
        used => unsafe { slice::from_raw_parts_mut(pointer(view(map).entries), 2 * used) },
    }
}

impl Heap {
    pub fn new_map(&mut self, ty: TypeId) -> Allocated {
        if self.hash_seed == 0 {
            // Not a secret of cryptographic quality, but enough that nobody can choose colliding keys ahead of a run.
            let now = std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            self.hash_seed =
                foldhash::quality::FixedState::default().hash_one((now, (&raw const now).addr())) | 1;
        }
        let map = self.pool.allocate(WORDS)?;
        // SAFETY: the block has just been allocated with a map's size.
        unsafe {
            pointer::<Map>(map)
                .write(Map { has_text_keys: self.shapes.get(ty, 0).owns_keys, ..Map::default() })
        };
        set_header(map, ty, 0);
        Ok(map)
    }

    /// The address of the value under `key`, or nil.
    #[inline(always)]
    pub fn map_find(&self, map: Word, key: Word) -> Word {
        let table = view(map);
        if table.length == 0 {
            return NIL;
        }
        let hash = table.hash(self.hash_seed, key);
        if let Some(cursor) = table.find_nearby(hash, key) {
            return value_address(map, cursor);
        }
        match table.search_for(hash, key) {
            Search::Found { cursor, .. } => value_address(map, cursor),
            Search::Vacant { .. } => NIL,
        }
    }

    /// The address of the value under `key`, which starts as zero if the key is new. The key is borrowed.
    #[inline(always)]
    pub fn map_entry(&mut self, map: Word, key: Word) -> Allocated {
        let table = view(map);
        if table.capacity == 0 {
            return self.grow_for_entry(map, key);
        }
        let hash = table.hash(self.hash_seed, key);
        if let Some(cursor) = table.find_nearby(hash, key) {
            return Ok(value_address(map, cursor));
        }
        let cursor = match table.search_for(hash, key) {
            Search::Found { cursor, .. } => cursor,
            Search::Vacant { .. } if table.used == table.capacity => return self.grow_for_entry(map, key),
            Search::Vacant { slot } => {
                *table.entry(table.used as usize) = [if table.has_text_keys { retain(key) } else { key }, 0];
                table.used += 1;
                table.length += 1;
                table.slots()[slot] = table.signature(hash) | table.used;
                table.used as usize - 1
            }
        };
        Ok(value_address(map, cursor))
    }

    #[inline(never)]
    fn grow_for_entry(&mut self, map: Word, key: Word) -> Allocated {
        self.rebuild(map)?;
        self.map_entry(map, key)
    }

    /// Closes the holes, and leaves room for at least half as many entries again.
    fn rebuild(&mut self, map: Word) -> Allocated<()> {
        let table = view(map);
        let (length, old) = (table.length as usize, *table);
        let capacity = (length + length / 2 + 1).next_power_of_two().max(SMALLEST);
        if capacity > LARGEST {
            return Err(OutOfMemory);
        }
        let index = self.pool.allocate_zeroed(index_words(capacity))?;
        let has_holes = old.used as usize != length;
        let entries = match has_holes {
            true => self.pool.allocate(2 * capacity),
            false => self.pool.resize(old.entries, 2 * old.capacity as usize, 2 * capacity, 2 * length),
        };
        let entries = entries.inspect_err(|_| self.pool.free(index, index_words(capacity)))?;
        *table = Map {
            entries,
            index,
            capacity: capacity as u32,
            used: length as u32,
            first: 0,
            recent: 0,
            recent_rank: 0,
            ..old
        };
        if has_holes {
            let kept = (old.first as usize..old.used as usize).filter(|&cursor| !old.is_hole(cursor));
            kept.enumerate().for_each(|(cursor, from)| *table.entry(cursor) = *old.entry(from));
        }
        self.free_storage(&Map { entries: if has_holes { old.entries } else { NIL }, ..old });
        for cursor in 0..length {
            let hash = table.hash(self.hash_seed, table.entry(cursor)[0]);
            if let Search::Vacant { slot } = table.search(hash, |_| false) {
                table.slots()[slot] = table.signature(hash) | (cursor as u32 + 1);
            }
        }
        Ok(())
    }

    /// Says whether the key was there.
    pub fn map_remove(&mut self, map: Word, key: Word) -> bool {
        let table = view(map);
        if table.length == 0 {
            return false;
        }
        let Search::Found { slot, cursor } = table.search_for(table.hash(self.hash_seed, key), key) else {
            return false;
        };
        table.slots()[slot] = table.mask();
        table.holes()[cursor / 64] |= 1 << (cursor % 64);
        table.length -= 1;
        table.recent_rank -= u32::from(cursor < table.recent as usize);
        while table.first < table.used && table.is_hole(table.first as usize) {
            table.first += 1;
        }
        let entry = std::mem::take(table.entry(cursor));
        if table.used >= 64 && table.length < Word::from(table.used / 4) {
            // If there is no memory to shrink into, the holes can stay.
            let _ = self.rebuild(map);
        }
        self.release_entries(map, &entry);
        true
    }

    fn release_entries(&mut self, map: Word, words: &[Word]) {
        let shape = self.shapes.of(map);
        for (position, owned) in [shape.owns_keys, shape.owns_elements].into_iter().enumerate() {
            if owned {
                words.iter().skip(position).step_by(2).for_each(|&word| self.release(word));
            }
        }
    }

    pub fn clear_map(&mut self, map: Word) {
        self.release_entries(map, entry_words(map));
        let table = view(map);
        self.free_storage(table);
        *table = Map { header: table.header, has_text_keys: table.has_text_keys, ..Map::default() };
    }

    /// A map with the same words. Until they are copied in turn, it owns none of them.
    pub(crate) fn shallow_copy_map(&mut self, map: Word) -> Allocated {
        let (copy, source) = (self.new_map(crate::object::type_of(map))?, *view(map));
        let capacity = source.capacity as usize;
        if source.length > 0 {
            let index = self.pool.allocate(index_words(capacity)).inspect_err(|_| self.free_map(copy))?;
            *view(copy) = Map { entries: NIL, index, ..source };
            view(copy).entries = self.pool.allocate(2 * capacity).inspect_err(|_| self.free_map(copy))?;
            view(copy).slots().copy_from_slice(source.slots());
            view(copy).holes().copy_from_slice(source.holes());
            entry_words(copy).copy_from_slice(entry_words(map));
        }
        Ok(copy)
    }

    fn free_storage(&mut self, table: &Map) {
        let capacity = table.capacity as usize;
        for (block, words) in [(table.entries, 2 * capacity), (table.index, index_words(capacity))] {
            if block != NIL {
                self.pool.free(block, words);
            }
        }
    }

    /// Frees a map whose entries have been released.
    pub(crate) fn free_map(&mut self, map: Word) {
        self.free_storage(view(map));
        self.pool.free(map, WORDS);
    }
}
