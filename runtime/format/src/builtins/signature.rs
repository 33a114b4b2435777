//! Reads the signatures that the table spells as a program would.

use crate::types::TypeId;

/// How an argument is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Borrow,
    Mut,
    Take,
}

/// A type that may mention the variables T, K and V.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pattern {
    Exact(TypeId),
    /// T.
    Any,
    /// K.
    Key,
    /// V.
    Value,
    /// `map<K, V>`.
    Map,
    List(Box<Pattern>),
    Optional(Box<Pattern>),
}

#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub mode: Mode,
    pub ty: Pattern,
}

#[derive(Debug)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub result: Pattern,
}

impl Signature {
    /// Panics on a misspelt row, which a test would have met first.
    pub(super) fn parse(declaration: &'static str) -> Self {
        let (_, rest) = declaration.split_once('(').expect("a signature has parameters");
        let (parameters, result) = rest.split_once(')').expect("a signature has parameters");
        let mut parsed = Vec::new();
        let mut rest = parameters;
        while let Some((head, tail)) = rest.split_once(": ") {
            let after_map = tail.find('>').filter(|_| tail.starts_with("map<")).unwrap_or(0);
            let end = tail[after_map..].find(',').map_or(tail.len(), |comma| after_map + comma);
            parsed.push(Parameter::parse(head.trim_start_matches([',', ' ']), &tail[..end]));
            rest = &tail[end..];
        }
        let result = result.strip_prefix(" -> ").map_or(Pattern::Exact(TypeId::UNIT), Pattern::parse);
        Self { parameters: parsed, result }
    }
}

impl Parameter {
    fn parse(head: &'static str, ty: &str) -> Self {
        let (mode, name) = match head.split_once(' ') {
            Some(("mut", name)) => (Mode::Mut, name),
            Some(("take", name)) => (Mode::Take, name),
            _ => (Mode::Borrow, head),
        };
        Self { name, mode, ty: Pattern::parse(ty) }
    }
}

impl Pattern {
    fn parse(text: &str) -> Self {
        if let Some(inner) = text.strip_prefix('?') {
            return Self::Optional(Box::new(Self::parse(inner)));
        }
        if let Some(element) = text.strip_prefix("multi ") {
            return Self::List(Box::new(Self::parse(element)));
        }
        Self::Exact(match text {
            "T" => return Self::Any,
            "K" => return Self::Key,
            "V" => return Self::Value,
            "map<K, V>" => return Self::Map,
            "Never" => TypeId::NEVER,
            "Int" => TypeId::INT,
            "Float" => TypeId::FLOAT,
            "Bool" => TypeId::BOOL,
            "Text" => TypeId::TEXT,
            "Bytes" => TypeId::BYTES,
            "Handle" => TypeId::HANDLE,
            "Address" => TypeId::ADDRESS,
            "Error" => TypeId::ERROR,
            "Stat" => TypeId::STAT,
            "Proc" => TypeId::PROC,
            "TimeParts" => TypeId::TIME_PARTS,
            _ => panic!("the builtin table names an unknown type, `{text}`"),
        })
    }
}
