//! Memory runs out at every allocation of an operation in turn. Under audit, each object is one allocation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use wo_format::layout::{NIL, Word};
use wo_format::types::TypeId;
use wo_heap::object::retain;
use wo_heap::{Allocated, Heap, Pacing, list, text};

use crate::{Ids, heap_with, instance, long_text};

thread_local! {
    static ALLOCATIONS_LEFT: Cell<usize> = const { Cell::new(usize::MAX) };
}

struct Rationed;

// SAFETY: it is the system's allocator, apart from refusing.
unsafe impl GlobalAlloc for Rationed {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(left) = ALLOCATIONS_LEFT.get().checked_sub(1) else { return std::ptr::null_mut() };
        ALLOCATIONS_LEFT.set(left);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Rationed = Rationed;

/// `operation` may change the value that `build` gives, or its address, but only if it succeeds.
fn fails_cleanly(
    build: impl Fn(&mut Heap, Ids) -> (Word, TypeId),
    operation: impl Fn(&mut Heap, Word) -> Allocated,
) {
    for ration in 0.. {
        let (mut heap, ids) = heap_with(true, Pacing::default());
        let [(value, ty), (twin, _)] = [(); 2].map(|()| build(&mut heap, ids));
        ALLOCATIONS_LEFT.set(ration);
        let outcome = operation(&mut heap, value);
        ALLOCATIONS_LEFT.set(usize::MAX);
        assert!(outcome.is_ok() || heap.equal(value, twin, ty) == Ok(true), "with {ration} allocations");
        heap.release(outcome.unwrap_or(value));
        heap.release(twin);
        assert_eq!(heap.finish(), Ok(()), "with {ration} allocations");
        if outcome.is_ok() {
            return assert!(ration > 0, "nothing was allocated");
        }
    }
}

fn chains(heap: &mut Heap, ids: Ids) -> (Word, TypeId) {
    let label = long_text(heap, 0);
    let last = instance(heap, ids.link, &[NIL, label, 0]);
    let chain = (0..60).fold(last, |next, _| instance(heap, ids.link, &[next, NIL, 0]));
    let list = heap.filled(ids.links, 3, chain).unwrap();
    heap.release(chain);
    (list, ids.links)
}

fn full_map(heap: &mut Heap, ids: Ids) -> (Word, TypeId) {
    let table = heap.new_map(ids.labels).unwrap();
    for number in 0..4 {
        let key = long_text(heap, number);
        wo_heap::object::set(heap.map_entry(table, key).unwrap(), 0, key);
    }
    (table, ids.labels)
}

#[test]
fn copying() {
    for build in [chains, full_map] {
        fails_cleanly(build, |heap, value| heap.deep_copy(value).inspect(|_| heap.release(value)));
    }
}

#[test]
fn filling() {
    fails_cleanly(chains, |heap, list| {
        let filled = heap.filled(wo_heap::object::type_of(list), 3, heap.element(list, 0));
        filled.inspect(|_| heap.release(list))
    });
}

#[test]
fn pushing_which_consumes_the_element_all_the_same() {
    let build = |heap: &mut Heap, _| {
        let label = long_text(heap, 0);
        let list = heap.filled(TypeId::TEXT_LIST, 4, label).unwrap();
        heap.release(label);
        (list, TypeId::TEXT_LIST)
    };
    fails_cleanly(build, |heap, list| heap.insert_at(list, 1, retain(list::words(list)[0])).map(|()| list));
}

#[test]
fn inserting_in_a_map() {
    fails_cleanly(full_map, |heap, table| {
        let key = heap.new_text(b"new")?;
        heap.map_entry(table, key).map(|_| table)
    });
}

#[test]
fn appending() {
    let build = |heap: &mut Heap, _| (long_text(heap, 0), TypeId::TEXT);
    fails_cleanly(build, |heap, text| heap.append_bytes(text, &[0; 100]));
    fails_cleanly(build, |heap, word| {
        heap.append(word, word).inspect(|&both| assert_eq!(text::len(both), 26))
    });
}
