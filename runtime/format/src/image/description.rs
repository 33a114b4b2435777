//! What an image says about its program, whichever engine runs it.

use super::wire::{Reader, Wire};
use crate::builtins::Builtin;
use crate::types::{
    Class, ClassId, Field, Interface, InterfaceId, Type, TypeId, Types, Union, UnionId, Variant,
};
use crate::wire_struct;

#[derive(Clone, Debug, Default)]
pub struct Description<'a> {
    /// From `wo.toml`.
    pub name: &'a str,
    pub version: &'a str,
    /// Asks the runtime to check every allocation, and that none is left at the end.
    pub audit: bool,
    pub types: Types,
    /// The Text constants that are too long to be a word.
    pub texts: Vec<&'a [u8]>,
    /// Relative to the project, with `/`.
    pub files: Vec<&'a str>,
    pub origins: Vec<Origin<'a>>,
    /// Those that the program can call, in the order of their numbers.
    pub builtins: Vec<Builtin>,
    pub main: Option<Main>,
}

/// A function as the source knows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin<'a> {
    pub name: &'a str,
    pub class: Option<&'a str>,
    /// An index into [`Description::files`].
    pub file: u32,
    /// Written by the compiler, and left out of call stacks.
    pub hidden: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Main {
    pub takes_arguments: bool,
    pub returns_status: bool,
}

wire_struct!(Description<'a> { name, version, audit, types, texts, files, origins, builtins, main });
wire_struct!(Origin<'a> { name, class, file, hidden });
wire_struct!(Main { takes_arguments, returns_status });
wire_struct!(Class { name, shared, fields, claimed_fields });
wire_struct!(Union { name, variants });
wire_struct!(Variant { name, fields });
wire_struct!(Interface { name, implementers });
wire_struct!(Field { name, ty, has_default });

impl Wire<'_> for Builtin {
    fn write(&self, out: &mut Vec<u8>) {
        (*self as u32).write(out);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        Self::from_number(reader.read::<u32>()?.try_into().ok()?)
    }
}

impl Wire<'_> for TypeId {
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        reader.read().map(Self)
    }
}

/// The kinds that have no parts. Each is spelt as its position here.
const SIMPLE_KINDS: [Type; 10] = [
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
];
const LIST: u32 = 16;
const MAP: u32 = 17;
const OPTIONAL: u32 = 18;
const REF: u32 = 19;
const CELL: u32 = 20;
const CLASS: u32 = 21;
const UNION: u32 = 22;
const INTERFACE: u32 = 23;

/// A declaration is spelt where its type is, so only `TypeId`s keep their numbers.
impl Wire<'_> for Types {
    fn write(&self, out: &mut Vec<u8>) {
        fn tagged<'a>(tag: u32, part: &impl Wire<'a>, out: &mut Vec<u8>) {
            tag.write(out);
            part.write(out);
        }
        (self.kinds().len() as u64).write(out);
        for &kind in self.kinds() {
            match kind {
                Type::List(element) => tagged(LIST, &element, out),
                Type::Map(key, value) => {
                    tagged(MAP, &key, out);
                    value.write(out);
                }
                Type::Optional(inner) => tagged(OPTIONAL, &inner, out),
                Type::Ref(target) => tagged(REF, &target, out),
                Type::Cell(content) => tagged(CELL, &content, out),
                Type::Class(class) => tagged(CLASS, &self[class], out),
                Type::Union(union) => tagged(UNION, &self[union], out),
                Type::Interface(interface) => tagged(INTERFACE, &self[interface], out),
                simple => (SIMPLE_KINDS.iter().take_while(|&&kind| kind != simple).count() as u64).write(out),
            }
        }
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        fn append<T>(table: &mut Vec<T>, entry: T) -> usize {
            table.push(entry);
            table.len() - 1
        }
        let count = reader.count()?;
        let mut kinds = Vec::with_capacity(count);
        let (mut classes, mut unions, mut interfaces) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..count {
            kinds.push(match reader.read()? {
                LIST => Type::List(reader.read()?),
                MAP => Type::Map(reader.read()?, reader.read()?),
                OPTIONAL => Type::Optional(reader.read()?),
                REF => Type::Ref(reader.read()?),
                CELL => Type::Cell(reader.read()?),
                CLASS => Type::Class(ClassId::new(append(&mut classes, reader.read()?))),
                UNION => Type::Union(UnionId::new(append(&mut unions, reader.read()?))),
                INTERFACE => Type::Interface(InterfaceId::new(append(&mut interfaces, reader.read()?))),
                simple => *SIMPLE_KINDS.get(simple as usize)?,
            });
        }
        Some(Self::loaded(kinds, classes, unions, interfaces))
    }
}
