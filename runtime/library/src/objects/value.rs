//! What a word of a type that is known only at run time holds.

use wo_format::layout::{FLOAT_NIL, NIL, Word};
use wo_format::types::{Field, Type, TypeId};
use wo_heap::{Heap, object};

use super::{List, Map, Object, Text};

pub enum Value<'a> {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Text),
    Bytes(Text),
    Json(Text),
    /// With the type of its elements.
    List(List, TypeId),
    /// With the types of its keys and its values.
    Map(Map, TypeId, TypeId),
    /// With its class's name.
    Instance(&'a str, &'a [Field], Object),
    /// Its name, and its payload if it has one.
    Variant(&'a str, Option<(&'a [Field], Object)>),
}

impl<'a> Value<'a> {
    #[inline(always)]
    pub fn of(heap: &'a Heap, word: Word, ty: TypeId) -> Self {
        let types = &heap.types;
        let (word, ty) = match types[ty] {
            Type::Optional(_) | Type::Json if word == NIL => return Self::Nil,
            Type::Optional(TypeId::INT) => return Self::Int(object::unwrap_int(word)),
            Type::Optional(TypeId::FLOAT) => (word ^ FLOAT_NIL, TypeId::FLOAT),
            Type::Optional(inner) if !types.needs_drop(inner) => (word - 1, inner),
            Type::Optional(inner) => (word, inner),
            _ => (word, ty),
        };
        match types[ty] {
            Type::Bool => Self::Bool(word != 0),
            Type::Int => Self::Int(word as i64),
            Type::Float => Self::Float(f64::from_bits(word)),
            Type::Text => Self::Text(Text(word)),
            Type::Bytes => Self::Bytes(Text(word)),
            Type::Json => Self::Json(Text(word)),
            Type::List(element) => Self::List(List(word), element),
            Type::Map(key, value) => Self::Map(Map(word), key, value),
            Type::Class(_) | Type::Interface(_) => match types.class(object::type_of(word)) {
                Some(class) => Self::Instance(&class.name, &class.fields, Object(word)),
                None => unreachable!(),
            },
            Type::Union(union) => {
                let union = &types[union];
                let variant = &union.variants
                    [if union.is_bare() { word as usize } else { object::variant(word) as usize }];
                let payload = (!variant.fields.is_empty()).then_some((&*variant.fields, Object(word)));
                Self::Variant(&variant.name, payload)
            }
            _ => Self::Nil,
        }
    }
}
