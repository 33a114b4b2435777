//! The system's memory, in words.

use std::alloc::{self, Layout};

use wo_format::layout::Word;

use crate::object::pointer;
use crate::{Allocated, OutOfMemory};

fn layout(words: usize) -> Allocated<Layout> {
    Layout::array::<Word>(words).map_err(|_| OutOfMemory)
}

pub fn allocate(words: usize, zeroed: bool) -> Allocated {
    let layout = layout(words)?;
    #[cfg(target_os = "linux")]
    if pages::suit(words) {
        return pages::map(layout.size());
    }
    // SAFETY: no caller asks for zero words.
    accept(unsafe { if zeroed { alloc::alloc_zeroed(layout) } else { alloc::alloc(layout) } })
}

pub fn resize(block: Word, words: usize, new_words: usize) -> Allocated {
    let (old, new) = (layout(words)?, layout(new_words)?);
    #[cfg(target_os = "linux")]
    if pages::suit(words.min(new_words)) {
        return pages::remap(block, old.size(), new.size());
    } else if pages::suit(words.max(new_words)) {
        let moved = allocate(new_words, false)?;
        // SAFETY: both blocks are live, distinct, and at least that long.
        unsafe { pointer::<Word>(block).copy_to_nonoverlapping(pointer(moved), words.min(new_words)) };
        free(block, words);
        return Ok(moved);
    }
    // SAFETY: the block came from the allocator with this layout, and the new size has a layout too.
    accept(unsafe { alloc::realloc(pointer(block), old, new.size()) })
}

pub fn free(block: Word, words: usize) {
    let Ok(layout) = layout(words) else { return };
    #[cfg(target_os = "linux")]
    if pages::suit(words) {
        return pages::unmap(block, layout.size());
    }
    // SAFETY: the block came from the allocator with this layout.
    unsafe { alloc::dealloc(pointer(block), layout) };
}

fn accept(block: *mut u8) -> Allocated {
    if block.is_null() { Err(OutOfMemory) } else { Ok(block.expose_provenance() as Word) }
}

/// Large blocks come straight from the kernel, because the stubs' `calloc` writes to every page that it hands out.
#[cfg(target_os = "linux")]
mod pages {
    use super::{Allocated, OutOfMemory, Word, accept, pointer};

    /// Faulting in more than this page by page can cost more than the work done in it.
    const WORTH_HUGE_PAGES: usize = 4 << 20;

    pub fn suit(words: usize) -> bool {
        words >= 8 << 10
    }

    pub fn map(bytes: usize) -> Allocated {
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: the kernel chooses an address that nothing else uses.
        adopt(unsafe { libc::mmap(std::ptr::null_mut(), bytes, access, kind, -1, 0) }, bytes)
    }

    pub fn remap(block: Word, bytes: usize, new_bytes: usize) -> Allocated {
        // SAFETY: the block is one whole mapping of that size, and its owner takes the new address.
        adopt(unsafe { libc::mremap(pointer(block), bytes, new_bytes, libc::MREMAP_MAYMOVE) }, new_bytes)
    }

    pub fn unmap(block: Word, bytes: usize) {
        // SAFETY: the block is one whole mapping of that size, which its owner is done with.
        unsafe { libc::munmap(pointer(block), bytes) };
    }

    fn adopt(mapping: *mut libc::c_void, bytes: usize) -> Allocated {
        if mapping == libc::MAP_FAILED {
            return Err(OutOfMemory);
        }
        if bytes >= WORTH_HUGE_PAGES {
            // SAFETY: this advice changes no contents, and failing changes nothing.
            unsafe { libc::madvise(mapping, bytes, libc::MADV_HUGEPAGE) };
        }
        accept(mapping.cast())
    }
}
