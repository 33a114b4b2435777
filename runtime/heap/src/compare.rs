//! Equality by contents, to any depth.

use wo_format::layout::{FLOAT_NIL, NIL, Word};
use wo_format::types::{Passing, Type, TypeId};

use crate::object::{get, is_object, tag, type_of, unwrap_int};
use crate::release::DEEPEST;
use crate::{Allocated, Heap, OutOfMemory, list, map, text};

impl Heap {
    /// `==` on two values of type `ty`. `@gc` objects compare by identity, and maps whatever their order.
    pub fn equal(&self, left: Word, right: Word, ty: TypeId) -> Allocated<bool> {
        let mut comparison = Comparison { heap: self, pending: Vec::new() };
        let mut equal = comparison.values(left, right, ty, DEEPEST)?;
        while equal && let Some((left, right)) = comparison.pending.pop() {
            equal = comparison.contents(left, right, DEEPEST)?;
        }
        Ok(equal)
    }
}

/// Its methods say whether two things are equal, apart from what they leave pending.
struct Comparison<'a> {
    heap: &'a Heap,
    /// Pairs of objects of one type, which lay too deep.
    pending: Vec<(Word, Word)>,
}

impl Comparison<'_> {
    fn values(&mut self, left: Word, right: Word, ty: TypeId, depth: u32) -> Allocated<bool> {
        let types = &self.heap.types;
        let floats = |left, right| f64::from_bits(left) == f64::from_bits(right);
        Ok(match (types[ty], types.passing(ty)) {
            (Type::Float, _) => floats(left, right),
            (Type::Optional(TypeId::FLOAT), _) if left != NIL => floats(left ^ FLOAT_NIL, right ^ FLOAT_NIL),
            (_, Passing::Plain | Passing::Shared) => left == right,
            _ if !is_object(left) || !is_object(right) => left == right,
            (Type::Optional(TypeId::INT), _) => unwrap_int(left) == unwrap_int(right),
            (_, Passing::Counted) => text::equal(left, right),
            _ if type_of(left) != type_of(right) => false,
            _ if types.passing(type_of(left)) == Passing::Shared => left == right,
            _ if depth > 0 => self.contents(left, right, depth - 1)?,
            _ => {
                self.pending.try_reserve(1).map_err(|_| OutOfMemory)?;
                self.pending.push((left, right));
                true
            }
        })
    }

    fn contents(&mut self, left: Word, right: Word, depth: u32) -> Allocated<bool> {
        let (heap, ty) = (self.heap, type_of(left));
        match heap.types[ty] {
            Type::List(_) | Type::Map(..) if list::len(left) != list::len(right) => Ok(false),
            Type::List(TypeId::BOOL) => Ok(list::flags(left) == list::flags(right)),
            Type::List(TypeId::INT) => Ok(list::words(left) == list::words(right)),
            Type::List(element) => all(list::words(left).iter().zip(list::words(right)), |(left, right)| {
                self.values(*left, *right, element, depth)
            }),
            Type::Map(_, value) => {
                let cursors =
                    std::iter::successors(map::next(left, 0), |&cursor| map::next(left, cursor + 1));
                all(cursors, |cursor| match heap.map_find(right, map::key(left, cursor)) {
                    NIL => Ok(false),
                    other => {
                        self.values(get(map::value_address(left, cursor), 0), get(other, 0), value, depth)
                    }
                })
            }
            _ if tag(left) != tag(right) => Ok(false),
            _ => all((1..).zip(heap.types.fields(ty, tag(left))), |(index, field)| {
                self.values(get(left, index), get(right, index), field.ty, depth)
            }),
        }
    }
}

fn all<T>(items: impl Iterator<Item = T>, holds: impl FnMut(T) -> Allocated<bool>) -> Allocated<bool> {
    items.map(holds).find(|outcome| *outcome != Ok(true)).unwrap_or(Ok(true))
}
