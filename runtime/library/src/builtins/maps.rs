//! Maps. A cursor is an entry's position, and stays good until the map is next written.

use wo_format::layout::Word;
use wo_format::types::TypeId;
use wo_heap::map;

use super::lists::checked_index;
use crate::Runtime;
use crate::objects::{List, Map};
use crate::trap::Fallible;

pub fn new(runtime: &mut Runtime, ty: TypeId) -> Fallible<Word> {
    Ok(runtime.heap.new_map(ty)?)
}

#[inline(always)]
pub fn find(runtime: &mut Runtime, map: Map, key: Word) -> Word {
    runtime.heap.map_find(map.0, key)
}

#[inline(always)]
pub fn entry(runtime: &mut Runtime, map: Map, key: Word) -> Fallible<Word> {
    Ok(runtime.heap.map_entry(map.0, key)?)
}

pub fn remove(runtime: &mut Runtime, map: Map, key: Word) -> bool {
    runtime.heap.map_remove(map.0, key)
}

pub fn clear(runtime: &mut Runtime, map: Map) {
    runtime.heap.clear_map(map.0);
}

#[inline(always)]
pub fn next(_: &mut Runtime, map: Map, from: usize) -> i64 {
    map::next(map.0, from).map_or(-1, |cursor| cursor as i64)
}

pub fn cursor(_: &mut Runtime, map: Map, index: i64) -> Fallible<usize> {
    Ok(map::cursor_at(map.0, checked_index(index, map.len())?))
}

#[inline]
pub fn key(_: &mut Runtime, map: Map, cursor: usize) -> Word {
    map.copy_key(map::key(map.0, cursor))
}

#[inline]
pub fn value(_: &mut Runtime, map: Map, cursor: usize) -> Word {
    map::value_address(map.0, cursor)
}

pub fn keys(runtime: &mut Runtime, map: Map, ty: TypeId) -> Fallible<List> {
    let keys = List::new(&mut runtime.heap, ty, map.len())?;
    // There is room for all of them, so no push fails.
    map.entries().try_for_each(|(key, _)| keys.push(&mut runtime.heap, map.copy_key(key)))?;
    Ok(keys)
}
