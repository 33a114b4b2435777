//! Equality by contents, to any depth.

use wo_format::layout::{FLOAT_NIL, NIL, Word};
use wo_format::types::{Passing, Type, TypeId};

use crate::object::{get, is_object, tag, type_of, unwrap_int};
use crate::{Allocated, Heap, OutOfMemory, list, map, text};

/// Two objects of one type whose contents are still to be compared.
type Pending = Vec<(Word, Word)>;

impl Heap {
    /// `==` on two values of type `ty`. `@gc` objects compare by identity, and maps whatever their order.
    pub fn equal(&self, left: Word, right: Word, ty: TypeId) -> Allocated<bool> {
        let mut pending = Pending::new();
        let mut equal = self.may_be_equal(left, right, ty, &mut pending)?;
        while equal && let Some((left, right)) = pending.pop() {
            equal = self.contents_may_be_equal(left, right, &mut pending)?;
        }
        Ok(equal)
    }

    #[inline]
    fn may_be_equal(&self, left: Word, right: Word, ty: TypeId, pending: &mut Pending) -> Allocated<bool> {
        let floats = |left, right| f64::from_bits(left) == f64::from_bits(right);
        Ok(match (self.types[ty], self.types.passing(ty)) {
            (Type::Float, _) => floats(left, right),
            (Type::Optional(TypeId::FLOAT), _) if left != NIL => floats(left ^ FLOAT_NIL, right ^ FLOAT_NIL),
            (_, Passing::Plain | Passing::Shared) => left == right,
            _ if !is_object(left) || !is_object(right) => left == right,
            (Type::Optional(TypeId::INT), _) => unwrap_int(left) == unwrap_int(right),
            (_, Passing::Counted) => text::equal(left, right),
            _ if type_of(left) != type_of(right) => false,
            _ if self.types.passing(type_of(left)) == Passing::Shared => left == right,
            _ => {
                pending.try_reserve(1).map_err(|_| OutOfMemory)?;
                pending.push((left, right));
                true
            }
        })
    }

    fn contents_may_be_equal(&self, left: Word, right: Word, pending: &mut Pending) -> Allocated<bool> {
        let ty = type_of(left);
        let mut all = |pairs: &mut dyn Iterator<Item = Option<(Word, Word, TypeId)>>| {
            for pair in pairs {
                let Some((left, right, ty)) = pair else { return Ok(false) };
                if !self.may_be_equal(left, right, ty, pending)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        match self.types[ty] {
            Type::List(_) | Type::Map(..) if list::len(left) != list::len(right) => Ok(false),
            Type::List(TypeId::BOOL) => Ok(list::flags(left) == list::flags(right)),
            Type::List(TypeId::INT) => Ok(list::words(left) == list::words(right)),
            Type::List(element) => all(&mut list::words(left)
                .iter()
                .zip(list::words(right))
                .map(|(&left, &mut right)| Some((left, right, element)))),
            Type::Map(_, value) => {
                let cursors =
                    std::iter::successors(map::next(left, 0), |&cursor| map::next(left, cursor + 1));
                all(&mut cursors.map(|cursor| {
                    let other = self.map_find(right, map::key(left, cursor));
                    (other != NIL).then(|| (get(map::value_address(left, cursor), 0), get(other, 0), value))
                }))
            }
            _ if tag(left) != tag(right) => Ok(false),
            _ => all(&mut (1..)
                .zip(self.types.fields(ty, tag(left)))
                .map(|(index, field)| Some((get(left, index), get(right, index), field.ty)))),
        }
    }
}
