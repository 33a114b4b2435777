//! Deep copies, of any depth.

use std::ops::Range;

use wo_format::layout::{NIL, Word};

use crate::object::{get, is_object, retain, set};
use crate::release::{DEEPEST, Parts};
use crate::shape::Kind;
use crate::{Allocated, Heap, OutOfMemory, list};

#[derive(Default)]
struct Progress {
    /// Shallow copies that lay too deep, whose parts are still the original's.
    unfinished: Vec<Word>,
    /// Parts that move are then left nil, so that the copy can be released.
    has_failed: bool,
}

impl Heap {
    /// A copy of a value whose type needs a drop. Counted and `@gc` parts are shared with the original.
    #[inline]
    pub fn deep_copy(&mut self, word: Word) -> Allocated {
        if !self.moves(word) {
            return Ok(retain(word));
        }
        let copy = self.shallow_copy(word)?;
        self.copy_parts(copy)
    }

    /// Deep copies of a range of a multi's elements.
    pub fn slice(&mut self, list: Word, range: Range<usize>) -> Allocated {
        let copy = self.shallow_slice(list, range)?;
        self.copy_parts(copy)
    }

    #[inline]
    fn moves(&self, word: Word) -> bool {
        is_object(word)
            && matches!(self.shapes.of(word).kind, Kind::Instance | Kind::Variant | Kind::List | Kind::Map)
    }

    fn shallow_copy(&mut self, object: Word) -> Allocated {
        let shape = self.shapes.of(object);
        match shape.kind {
            Kind::List => self.shallow_slice(object, 0..list::len(object)),
            Kind::Map => self.shallow_copy_map(object),
            _ => self
                .pool
                .allocate(shape.words)
                .inspect(|&copy| (0..shape.words).for_each(|index| set(copy, index, get(object, index)))),
        }
    }

    /// Makes a shallow copy own what it points at. If memory runs out, it is released.
    fn copy_parts(&mut self, root: Word) -> Allocated {
        let mut progress = Progress::default();
        let mut next = Some(root);
        while let Some(copy) = next.take().or_else(|| progress.unfinished.pop()) {
            self.copy_parts_down_to(copy, DEEPEST, &mut progress);
        }
        if progress.has_failed {
            self.release(root);
            return Err(OutOfMemory);
        }
        Ok(root)
    }

    fn copy_parts_down_to(&mut self, copy: Word, depth: u32, progress: &mut Progress) {
        let parts = Parts::owned(copy, self.shapes.of(copy));
        for position in 0..parts.len() {
            let part = parts.get(position);
            if !self.moves(part) {
                retain(part);
                continue;
            }
            progress.has_failed |= depth == 0 && progress.unfinished.try_reserve(1).is_err();
            let copied = if progress.has_failed { NIL } else { self.shallow_copy(part).unwrap_or(NIL) };
            set(parts.address(position), 0, copied);
            match (copied, depth) {
                (NIL, _) => progress.has_failed = true,
                (_, 0) => progress.unfinished.push(copied),
                _ => self.copy_parts_down_to(copied, depth - 1, progress),
            }
        }
    }
}
