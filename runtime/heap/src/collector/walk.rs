//! Walks through what an object owns, in pieces of bounded size, so that a step can end anywhere.

use wo_format::layout::{NIL, Word};

use super::{OBJECT_COST, RECORD_COST, has_room};
use crate::object::{get, is_object};
use crate::release::Parts;
use crate::shape::{Kind, Shape};
use crate::{Heap, list};

/// The most parts of one object that are met without a look at the fuel.
const STRIDE: usize = 16;

/// What a phase does with the parts that it meets. An *edge* is a reference to a cyclic object.
pub trait Walk {
    /// Which words of an instance or a variant it meets.
    fn fields(shape: &Shape) -> &[u32];

    /// As [`Walk::fields`], for containers too.
    fn parts(object: Word, shape: &Shape) -> Parts<'_>;

    fn meet_edge(heap: &mut Heap, target: Word);

    /// Meets any other part, and says whether it has to be walked in turn.
    fn meet_other(heap: &mut Heap, part: Word, shape: &Shape) -> bool;

    /// Every part of the object has been met. Gives the work that this took.
    fn leave(heap: &mut Heap, object: Word, shape: &Shape) -> i64;

    /// Meets a whole multi of edges, and leaves it.
    fn take_edges(heap: &mut Heap, edges: Word);
}

/// Logs a member's references.
pub struct Count;

impl Walk for Count {
    #[inline(always)]
    fn fields(shape: &Shape) -> &[u32] {
        &shape.traced
    }

    #[inline(always)]
    fn parts(object: Word, shape: &Shape) -> Parts<'_> {
        Parts::traced(object, shape)
    }

    #[inline(always)]
    fn meet_edge(heap: &mut Heap, target: Word) {
        heap.collector.log_reference(target);
    }

    /// Any other `@gc` object is in no cycle. If it is garbage its count will say so, and its parts become candidates.
    #[inline(always)]
    fn meet_other(_: &mut Heap, _: Word, shape: &Shape) -> bool {
        shape.kind != Kind::Shared
    }

    #[inline(always)]
    fn leave(_: &mut Heap, _: Word, _: &Shape) -> i64 {
        0
    }

    #[inline(always)]
    fn take_edges(heap: &mut Heap, edges: Word) {
        heap.meet_edges::<Self>(edges);
    }
}

/// Releases what a condemned member holds.
pub struct Empty;

impl Walk for Empty {
    #[inline(always)]
    fn fields(shape: &Shape) -> &[u32] {
        &shape.owned
    }

    #[inline(always)]
    fn parts(object: Word, shape: &Shape) -> Parts<'_> {
        Parts::owned(object, shape)
    }

    #[inline(always)]
    fn meet_edge(heap: &mut Heap, target: Word) {
        if !heap.collector.is_condemned(target) && heap.collector.let_go(target) {
            heap.put_off(target, 0);
        }
    }

    #[inline(never)]
    fn meet_other(heap: &mut Heap, part: Word, shape: &Shape) -> bool {
        heap.let_go(part, shape)
    }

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

    #[inline(always)]
    fn take_edges(heap: &mut Heap, edges: Word) {
        if heap.collector.has_survivors {
            heap.meet_edges::<Self>(edges);
        }
        heap.free_list(edges);
    }
}

impl Heap {
    /// Starts on a member, and gives the work that it did. Most have a few fields and hold their edges in short multis,
    /// and are done with at once.
    #[inline(always)]
    pub(super) fn walk_member<W: Walk>(&mut self, member: Word, shape: &Shape) -> i64 {
        if W::fields(shape).len() > STRIDE {
            self.put_off(member, 0);
            return 0;
        }
        let mut work = 0;
        for &index in W::fields(shape) {
            let part = get(member, index as usize);
            if is_object(part) && self.shapes.of_type(part).is_edge_list && list::len(part) <= STRIDE {
                work += list::len(part);
                W::take_edges(self, part);
            } else {
                self.meet::<W>(part);
            }
        }
        (work + W::fields(shape).len()) as i64
    }

    #[inline(always)]
    fn meet_edges<W: Walk>(&mut self, edges: Word) {
        for &mut target in list::words(edges) {
            if target != NIL {
                W::meet_edge(self, target);
            }
        }
    }

    #[inline(always)]
    fn meet<W: Walk>(&mut self, part: Word) {
        if is_object(part) {
            let shape = self.shapes.of_type(part);
            if shape.kind == Kind::Cyclic {
                W::meet_edge(self, part);
            } else if W::meet_other(self, part, shape) {
                self.put_off(part, 0);
            }
        }
    }

    /// With no memory to note it in, an object is not counted, or not freed. Either is safe.
    #[inline(always)]
    fn put_off(&mut self, object: Word, from: usize) {
        if has_room(&mut self.collector.unfinished) {
            self.collector.unfinished.push((object, from));
        }
    }

    /// Goes on with what has been put off, and gives the fuel that is left.
    #[inline(never)]
    pub(super) fn resume<W: Walk>(&mut self, mut fuel: i64) -> i64 {
        while fuel > 0
            && let Some((object, from)) = self.collector.unfinished.pop()
        {
            let shape = self.shapes.of(object);
            let parts = W::parts(object, shape);
            let end = parts.len().min(from + STRIDE);
            if end < parts.len() {
                self.put_off(object, end);
            }
            (from..end).for_each(|position| self.meet::<W>(parts.get(position)));
            fuel -= 1 + (end - from) as i64;
            if end == parts.len() {
                fuel -= W::leave(self, object, shape);
            }
        }
        fuel
    }
}
