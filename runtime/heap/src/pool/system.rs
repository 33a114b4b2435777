//! The system's allocator, in words.

use std::alloc::{self, Layout};

use wo_format::layout::Word;

use crate::object::pointer;
use crate::{Allocated, OutOfMemory};

fn layout(words: usize) -> Allocated<Layout> {
    Layout::array::<Word>(words).map_err(|_| OutOfMemory)
}

pub fn allocate(words: usize, zeroed: bool) -> Allocated {
    let layout = layout(words)?;
    // SAFETY: no caller asks for zero words.
    accept(unsafe { if zeroed { alloc::alloc_zeroed(layout) } else { alloc::alloc(layout) } }, words)
}

pub fn resize(block: Word, words: usize, new_words: usize) -> Allocated {
    // SAFETY: the block came from `allocate` with this layout, and the new size has a layout too.
    accept(unsafe { alloc::realloc(pointer(block), layout(words)?, layout(new_words)?.size()) }, new_words)
}

pub fn free(block: Word, words: usize) {
    if let Ok(layout) = layout(words) {
        // SAFETY: the block came from `allocate` with this layout.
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
#[cfg(target_os = "linux")]
fn prefer_huge_pages(block: *mut u8, bytes: usize) {
    const WORTHWHILE: usize = 4 << 20;
    const PAGE: usize = 4096;
    if bytes >= WORTHWHILE {
        // The advice has to cover a mapping whole, or it splits it and `realloc` can no longer move it.
        let slack = block.addr() % PAGE;
        // SAFETY: this advice changes no contents, and failing changes nothing.
        unsafe { libc::madvise(block.wrapping_sub(slack).cast(), bytes + slack + 16, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages(_: *mut u8, _: usize) {}
