//! Deep copies, of any depth.

use std::ops::Range;

use wo_format::layout::{NIL, Word};

use crate::object::{get, is_object, retain, set};
use crate::release::Parts;
use crate::shape::Kind;
use crate::{Allocated, Heap, OutOfMemory, list};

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
        // Shallow copies whose parts are still the original's.
        let mut unfinished = Vec::new();
        let mut failed = false;
        let mut next = Some(root);
        while let Some(copy) = next.take().or_else(|| unfinished.pop()) {
            let parts = Parts::owned(copy, self.shapes.of(copy));
            for position in 0..parts.len() {
                let part = parts.get(position);
                let copied = if !self.moves(part) {
                    Ok(retain(part))
                } else if failed || unfinished.try_reserve(1).is_err() {
                    Err(OutOfMemory)
                } else {
                    self.shallow_copy(part).inspect(|&copy| unfinished.push(copy))
                };
                failed |= copied.is_err();
                set(parts.address(position), 0, copied.unwrap_or(NIL));
            }
        }
        if failed {
            self.release(root);
            return Err(OutOfMemory);
        }
        Ok(root)
    }
}
