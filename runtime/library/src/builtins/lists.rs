//! Multis.

use wo_format::layout::Word;
use wo_format::types::TypeId;
use wo_heap::list;

use crate::Runtime;
use crate::objects::{List, clamp};
use crate::trap::{Fallible, Fault, Trap, trap};

#[inline]
pub fn new(runtime: &mut Runtime, ty: TypeId, capacity: i64) -> Fallible<Word> {
    Ok(runtime.heap.new_list(ty, clamp(capacity, usize::MAX))?)
}

pub fn filled(runtime: &mut Runtime, ty: TypeId, count: i64, value: Word) -> Fallible<Word> {
    if count < 0 {
        return Err(trap!(Bounds, "a multi cannot have {count} elements"));
    }
    Ok(runtime.heap.filled(ty, clamp(count, usize::MAX), value)?)
}

#[inline(always)]
pub fn push(runtime: &mut Runtime, list: List, value: Word) -> Fallible<()> {
    Ok(runtime.heap.push(list.0, value)?)
}

#[inline(always)]
pub fn pop(runtime: &mut Runtime, list: List) -> Fallible<Word> {
    runtime.heap.pop(list.0).ok_or_else(|| empty("pop"))
}

#[inline]
pub fn shift(runtime: &mut Runtime, list: List) -> Fallible<Word> {
    runtime.heap.shift(list.0).ok_or_else(|| empty("shift"))
}

#[cold]
#[inline(never)]
fn empty(builtin: &str) -> Trap {
    trap!(Bounds, "`{builtin}` needs an element, and the multi is empty")
}

pub fn insert_at(runtime: &mut Runtime, list: List, index: i64, value: Word) -> Fallible<()> {
    if index as u64 > list.len() as u64 {
        if runtime.heap.types.needs_drop(list.element_type(&runtime.heap)) {
            runtime.heap.release(value);
        }
        return Err(out_of_range(index, list.len()));
    }
    Ok(runtime.heap.insert_at(list.0, index as usize, value)?)
}

pub fn remove_at(runtime: &mut Runtime, list: List, index: i64) -> Fallible<Word> {
    Ok(runtime.heap.remove_at(list.0, checked_index(index, list.len())?))
}

#[inline]
pub fn checked_index(index: i64, length: usize) -> Fallible<usize> {
    usize::try_from(index).ok().filter(|&index| index < length).ok_or_else(|| out_of_range(index, length))
}

fn out_of_range(index: i64, length: usize) -> Trap {
    Fault::Index { index, length: length as u64 }.into()
}

pub fn clear(runtime: &mut Runtime, list: List) {
    runtime.heap.clear_list(list.0);
}

pub fn slice(runtime: &mut Runtime, list: List, from: i64, to: i64) -> Fallible<Word> {
    let end = clamp(to, list.len());
    Ok(runtime.heap.slice(list.0, clamp(from, end)..end)?)
}

pub fn reverse(runtime: &mut Runtime, list: List) {
    if runtime.heap.is_byte_wide(list.0) { list::flags(list.0).reverse() } else { list.words().reverse() }
}

pub fn contains(runtime: &mut Runtime, list: List, value: Word) -> Fallible<bool> {
    match list.element_type(&runtime.heap) {
        TypeId::BOOL => Ok(list::flags(list.0).contains(&(value as u8))),
        TypeId::INT => Ok(list.words().contains(&value)),
        TypeId::TEXT => Ok(list.words().iter().any(|&text| wo_heap::text::equal(text, value))),
        ty => {
            for &element in &*list.words() {
                if runtime.heap.equal(element, value, ty)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
    }
}

pub fn words(runtime: &mut Runtime, list: List) -> Fallible<List> {
    List::of_words(&mut runtime.heap, list.words())
}

pub fn reorder(_: &mut Runtime, list: List, words: List) {
    list.words().copy_from_slice(words.words());
}
