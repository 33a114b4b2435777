//! The types that a program can name without declaring them.

use wo_format::types::{LIBRARY_RECORDS, TypeId};

pub const PREDECLARED: [(&str, TypeId); 13] = [
    ("Int", TypeId::INT),
    ("Float", TypeId::FLOAT),
    ("Bool", TypeId::BOOL),
    ("Text", TypeId::TEXT),
    ("Bytes", TypeId::BYTES),
    ("Money", TypeId::INT),
    ("Timestamp", TypeId::INT),
    ("Id", TypeId::INT),
    ("SKU", TypeId::TEXT),
    ("Error", TypeId::ERROR),
    ("Stat", TypeId::STAT),
    ("Proc", TypeId::PROC),
    ("TimeParts", TypeId::TIME_PARTS),
];

pub fn library_records() -> impl Iterator<Item = (TypeId, &'static [(&'static str, TypeId)])> {
    LIBRARY_RECORDS.into_iter().filter_map(|(name, fields)| Some((predeclared(name)?, fields)))
}

pub fn predeclared(name: &str) -> Option<TypeId> {
    PREDECLARED.iter().find(|(known, _)| *known == name).map(|&(_, ty)| ty)
}

pub fn library_type(module: &str, name: &str) -> Option<TypeId> {
    match (module, name) {
        ("json", "Value") => Some(TypeId::JSON),
        ("net", "Conn") => Some(TypeId::INT),
        ("fs", "Stat") | ("proc", "Proc") | ("time", "TimeParts") => predeclared(name),
        _ => None,
    }
}
