//! A program's types. The checker fills this table, Core IR refers to it, and the image carries it to the runtime.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

crate::define_id! {
    /// Equal types have equal ids. It is also what an object's header holds.
    TypeId;
    ClassId;
    UnionId;
    InterfaceId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    /// What a function without a result gives.
    Unit,
    /// Has no value: the type of `abort(…)`, and of an expression with an error in it.
    Never,
    Int,
    Float,
    Bool,
    Text,
    Bytes,
    /// `json.Value`: a Text that holds JSON, or nil.
    Json,
    List(TypeId),
    Map(TypeId, TypeId),
    Optional(TypeId),
    /// A class or a record.
    Class(ClassId),
    Union(UnionId),
    Interface(InterfaceId),
    /// Something of the library's that closes when it is dropped, such as the reader behind `fs.lines`.
    Handle,
    /// Core IR only: the address of a slot.
    Ref(TypeId),
    /// Core IR only: a slot in the frame.
    Cell(TypeId),
    /// Core IR only: a borrow or a mutate that has begun.
    Access,
}

impl TypeId {
    pub const UNIT: Self = Self(0);
    pub const NEVER: Self = Self(1);
    pub const INT: Self = Self(2);
    pub const FLOAT: Self = Self(3);
    pub const BOOL: Self = Self(4);
    pub const TEXT: Self = Self(5);
    pub const BYTES: Self = Self(6);
    pub const JSON: Self = Self(7);
    pub const HANDLE: Self = Self(8);
    pub const ACCESS: Self = Self(9);
    /// The type of `nil`.
    pub const NIL: Self = Self(10);
    pub const OPTIONAL_INT: Self = Self(11);
    pub const INT_LIST: Self = Self(12);
    pub const TEXT_LIST: Self = Self(13);
    /// An address whose target's type does not matter.
    pub const ADDRESS: Self = Self(14);
    pub const ERROR: Self = Self(15);
    pub const STAT: Self = Self(16);
    pub const PROC: Self = Self(17);
    pub const TIME_PARTS: Self = Self(18);
}

/// The types that every table starts with, in the order of the constants above.
const PREDECLARED: [Type; 15] = [
    Type::Unit,
    Type::Never,
    Type::Int,
    Type::Float,
    Type::Bool,
    Type::Text,
    Type::Bytes,
    Type::Json,
    Type::Handle,
    Type::Access,
    Type::Optional(TypeId::NEVER),
    Type::Optional(TypeId::INT),
    Type::List(TypeId::INT),
    Type::List(TypeId::TEXT),
    Type::Ref(TypeId::NEVER),
];

/// The records that the library returns, which follow [`PREDECLARED`].
pub const LIBRARY_RECORDS: [(&str, &[(&str, TypeId)]); 4] = {
    const INT: TypeId = TypeId::INT;
    const TEXT: TypeId = TypeId::TEXT;
    const BOOL: TypeId = TypeId::BOOL;
    [
        ("Error", &[("code", INT), ("line", INT), ("method", TEXT), ("msg", TEXT)]),
        (
            "Stat",
            &[("size", INT), ("mtime", INT), ("inode", INT), ("dir", BOOL), ("file", BOOL), ("link", BOOL)],
        ),
        ("Proc", &[("code", INT), ("out", TEXT), ("err", TEXT)]),
        (
            "TimeParts",
            &[
                ("year", INT),
                ("month", INT),
                ("day", INT),
                ("hour", INT),
                ("minute", INT),
                ("second", INT),
                ("dow", INT),
            ],
        ),
    ]
};

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub ty: TypeId,
    pub has_default: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Class {
    pub name: String,
    /// Marked `@gc`.
    pub shared: bool,
    pub fields: Vec<Field>,
    /// The fields whose borrows are tracked at run time, in the order of their borrow words.
    pub claimed_fields: Vec<u32>,
}

impl Class {
    /// Fields and borrow words.
    pub fn slot_count(&self) -> u32 {
        (self.fields.len() + self.claimed_fields.len()) as u32
    }

    /// The slot that holds the borrow word of a field.
    pub fn borrow_slot(&self, field: u32) -> Option<u32> {
        let position = self.claimed_fields.iter().position(|&claimed| claimed == field)?;
        Some((self.fields.len() + position) as u32)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: String,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Union {
    pub name: String,
    pub variants: Vec<Variant>,
}

impl Union {
    pub fn is_bare(&self) -> bool {
        self.variants.iter().all(|variant| variant.fields.is_empty())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interface {
    pub name: String,
    /// Every class whose instance the program may hold as this interface.
    pub implementers: Vec<TypeId>,
}

/// What assigning a value does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// Copies the word, which owns nothing.
    Plain,
    /// Copies the word and counts it: Text, Bytes, `json.Value` and `?Int`.
    Counted,
    /// Shares a `@gc` object.
    Shared,
    Moves,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Types {
    kinds: Vec<Type>,
    ids: BTreeMap<Type, TypeId>,
    pub classes: Vec<Class>,
    pub unions: Vec<Union>,
    pub interfaces: Vec<Interface>,
}

impl Types {
    /// A table of the types that `TypeId`'s constants name.
    pub fn predeclared() -> Self {
        let mut types = Self::default();
        for kind in PREDECLARED {
            types.intern(kind);
        }
        for (name, fields) in LIBRARY_RECORDS {
            let field = |&(name, ty): &(&str, TypeId)| Field { name: name.into(), ty, has_default: false };
            types.add_class(Class {
                name: name.into(),
                fields: fields.iter().map(field).collect(),
                ..Class::default()
            });
        }
        types
    }

    /// A table read back from an image. Nothing can be interned in it.
    pub(crate) fn loaded(
        kinds: Vec<Type>,
        classes: Vec<Class>,
        unions: Vec<Union>,
        interfaces: Vec<Interface>,
    ) -> Self {
        Self { kinds, ids: BTreeMap::new(), classes, unions, interfaces }
    }

    pub fn intern(&mut self, kind: Type) -> TypeId {
        *self.ids.entry(kind).or_insert_with(|| {
            self.kinds.push(kind);
            TypeId::new(self.kinds.len() - 1)
        })
    }

    pub fn add_class(&mut self, class: Class) -> TypeId {
        self.classes.push(class);
        self.intern(Type::Class(ClassId::new(self.classes.len() - 1)))
    }

    pub fn add_union(&mut self, union: Union) -> TypeId {
        self.unions.push(union);
        self.intern(Type::Union(UnionId::new(self.unions.len() - 1)))
    }

    pub fn add_interface(&mut self, interface: Interface) -> TypeId {
        self.interfaces.push(interface);
        self.intern(Type::Interface(InterfaceId::new(self.interfaces.len() - 1)))
    }

    /// `?T`, where `??T` is `?T`.
    pub fn optional(&mut self, ty: TypeId) -> TypeId {
        self.intern(Type::Optional(self.required(ty)))
    }

    /// T, for `?T` or T.
    pub fn required(&self, ty: TypeId) -> TypeId {
        match self[ty] {
            Type::Optional(inner) => inner,
            _ => ty,
        }
    }

    /// Every type, by id.
    pub fn kinds(&self) -> &[Type] {
        &self.kinds
    }

    pub fn class(&self, ty: TypeId) -> Option<&Class> {
        match self[ty] {
            Type::Class(class) => Some(&self[class]),
            _ => None,
        }
    }

    /// The fields of a class (whose only variant is 0), or of one variant of a union.
    pub fn fields(&self, owner: TypeId, variant: u32) -> &[Field] {
        match self[owner] {
            Type::Class(class) => &self[class].fields,
            Type::Union(union) => &self[union].variants[variant as usize].fields,
            _ => &[],
        }
    }

    /// The fields and borrow words of an instance or a variant.
    pub fn slot_count(&self, owner: TypeId, variant: u32) -> u32 {
        self.class(owner).map_or(self.fields(owner, variant).len() as u32, Class::slot_count)
    }

    pub fn passing(&self, ty: TypeId) -> Passing {
        match self[ty] {
            Type::Unit | Type::Never | Type::Int | Type::Float | Type::Bool | Type::Ref(_) => Passing::Plain,
            Type::Text | Type::Bytes | Type::Json | Type::Optional(TypeId::INT) => Passing::Counted,
            Type::Optional(inner) => self.passing(inner),
            Type::Class(class) if self[class].shared => Passing::Shared,
            Type::Union(union) if self[union].is_bare() => Passing::Plain,
            _ => Passing::Moves,
        }
    }

    /// Whether a value of this type has to be released.
    pub fn needs_drop(&self, ty: TypeId) -> bool {
        self.passing(ty) != Passing::Plain
    }

    /// The type as a program spells it.
    pub fn name(&self, ty: TypeId) -> String {
        match self[ty] {
            Type::Unit => "nothing".into(),
            Type::Never => "never".into(),
            Type::Int => "Int".into(),
            Type::Float => "Float".into(),
            Type::Bool => "Bool".into(),
            Type::Text => "Text".into(),
            Type::Bytes => "Bytes".into(),
            Type::Json => "json.Value".into(),
            Type::List(element) => format!("multi {}", self.name(element)),
            Type::Map(key, value) => format!("map<{}, {}>", self.name(key), self.name(value)),
            Type::Optional(TypeId::NEVER) => "nil".into(),
            Type::Optional(inner) => format!("?{}", self.name(inner)),
            Type::Class(class) => self[class].name.clone(),
            Type::Union(union) => self[union].name.clone(),
            Type::Interface(interface) => self[interface].name.clone(),
            Type::Handle => "handle".into(),
            Type::Ref(TypeId::NEVER) => "address".into(),
            Type::Ref(target) => format!("&{}", self.name(target)),
            Type::Cell(content) => format!("cell {}", self.name(content)),
            Type::Access => "access".into(),
        }
    }
}

macro_rules! index_by {
    ($($id:ty => $table:ident: $entry:ty),*) => {$(
        impl Index<$id> for Types {
            type Output = $entry;

            fn index(&self, id: $id) -> &$entry {
                &self.$table[id.index()]
            }
        }

        impl IndexMut<$id> for Types {
            fn index_mut(&mut self, id: $id) -> &mut $entry {
                &mut self.$table[id.index()]
            }
        }
    )*};
}

index_by!(TypeId => kinds: Type, ClassId => classes: Class, UnionId => unions: Union, InterfaceId => interfaces: Interface);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_name_the_predeclared_types() {
        let types = Types::predeclared();
        let names = [
            TypeId::JSON,
            TypeId::NIL,
            TypeId::OPTIONAL_INT,
            TypeId::TEXT_LIST,
            TypeId::ERROR,
            TypeId::TIME_PARTS,
        ];
        assert_eq!(
            names.map(|ty| types.name(ty)),
            ["json.Value", "nil", "?Int", "multi Text", "Error", "TimeParts"]
        );
    }

    #[test]
    fn an_optional_is_never_nested() {
        assert_eq!(Types::predeclared().optional(TypeId::OPTIONAL_INT), TypeId::OPTIONAL_INT);
    }
}
