//! Walks through what an object owns, in pieces of bounded size, so that a step can end anywhere.

use wo_format::layout::Word;

use super::{OBJECT_COST, RECORD_COST, has_room};
use crate::Heap;
use crate::object::is_object;
use crate::release::Parts;
use crate::shape::{Kind, Shape};

/// The most parts of one object that are met without a look at the fuel.
const STRIDE: usize = 16;

pub trait Walk {
    fn parts(object: Word, shape: &Shape) -> Parts<'_>;

    /// Says whether the part has to be walked in turn.
    fn meet(heap: &mut Heap, part: Word, shape: &Shape) -> bool;

    /// Every part of the object has been met. Gives the work that this took.
    fn leave(heap: &mut Heap, object: Word, shape: &Shape) -> i64;
}

/// Logs a member's references.
pub struct Count;

impl Walk for Count {
    #[inline(always)]
    fn parts(object: Word, shape: &Shape) -> Parts<'_> {
        Parts::traced(object, shape)
    }

    #[inline(always)]
    fn meet(heap: &mut Heap, part: Word, shape: &Shape) -> bool {
        if shape.kind == Kind::Cyclic {
            heap.collector.log_reference(part);
            return false;
        }
        // Any other `@gc` object is in no cycle. If it is garbage its count will say so, and its parts become candidates.
        shape.kind != Kind::Shared
    }

    #[inline(always)]
    fn leave(_: &mut Heap, _: Word, _: &Shape) -> i64 {
        0
    }
}

/// Releases what a condemned member holds.
pub struct Empty;

impl Walk for Empty {
    #[inline(always)]
    fn parts(object: Word, shape: &Shape) -> Parts<'_> {
        Parts::owned(object, shape)
    }

    #[inline(always)]
    fn meet(heap: &mut Heap, part: Word, shape: &Shape) -> bool {
        if shape.kind == Kind::Cyclic {
            return !heap.collector.is_condemned(part) && heap.let_go_rarely(part, shape);
        }
        shape.kind == Kind::List || heap.let_go_rarely(part, shape)
    }

    #[inline(always)]
    fn leave(heap: &mut Heap, object: Word, shape: &Shape) -> i64 {
        // Others still look at a condemned member's header, so it goes only when all have been emptied.
        if object == heap.collector.being_emptied {
            return 0;
        }
        let is_instance = matches!(shape.kind, Kind::Instance | Kind::Shared | Kind::Cyclic);
        heap.collector.step.freed += u32::from(is_instance);
        heap.free_emptied(object, shape);
        if is_instance { OBJECT_COST } else { RECORD_COST }
    }
}

impl Heap {
    /// Meets up to [`STRIDE`] parts from position `from`, puts off the rest, and gives the work that it did.
    #[inline(always)]
    pub(super) fn walk<W: Walk>(&mut self, object: Word, shape: &Shape, from: usize) -> i64 {
        let parts = W::parts(object, shape);
        let end = parts.len().min(from + STRIDE);
        if end < parts.len() {
            self.put_off(object, end);
        }
        let mut work = 1 + (end - from) as i64;
        for position in from..end {
            let part = parts.get(position);
            if is_object(part)
                && let shape = self.shapes.of(part)
                && W::meet(self, part, shape)
            {
                work += self.enter::<W>(part, shape);
            }
        }
        if end == parts.len() { work + W::leave(self, object, shape) } else { work }
    }

    /// A short multi is how most graphs hold their edges, so it is walked at once. Anything else waits its turn.
    #[inline(always)]
    fn enter<W: Walk>(&mut self, object: Word, shape: &Shape) -> i64 {
        if shape.kind == Kind::List
            && let parts = W::parts(object, shape)
            && parts.len() <= STRIDE
        {
            for position in 0..parts.len() {
                let part = parts.get(position);
                if is_object(part) && W::meet(self, part, self.shapes.of(part)) {
                    self.put_off(part, 0);
                }
            }
            return parts.len() as i64 + W::leave(self, object, shape);
        }
        self.put_off(object, 0);
        0
    }

    /// With no memory to note it in, an object is not counted, or not freed. Either is safe.
    #[inline(never)]
    fn put_off(&mut self, object: Word, from: usize) {
        if has_room(&mut self.collector.inside) {
            self.collector.inside.push((object, from));
        }
    }

    /// Goes on with what has been put off, and gives the fuel that is left.
    #[inline(never)]
    pub(super) fn resume<W: Walk>(&mut self, mut fuel: i64) -> i64 {
        while fuel > 0
            && let Some((object, from)) = self.collector.inside.pop()
        {
            fuel -= self.walk::<W>(object, self.shapes.of(object), from);
        }
        fuel
    }

    /// Keeps the loops above small.
    #[inline(never)]
    fn let_go_rarely(&mut self, object: Word, shape: &Shape) -> bool {
        self.let_go(object, shape)
    }
}
