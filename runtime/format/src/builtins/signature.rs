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
        let mut is_in_brackets = false;
        let separates = |letter| {
            // The comma in `map<K, V>` does not.
            is_in_brackets = letter == '<' || (is_in_brackets && letter != '>');
            letter == ',' && !is_in_brackets
        };
        Self {
            parameters: parameters.split_terminator(separates).map(Parameter::parse).collect(),
            result: result.strip_prefix(" -> ").map_or(Pattern::Exact(TypeId::UNIT), Pattern::parse),
        }
    }
}

impl Parameter {
    fn parse(text: &'static str) -> Self {
        let (head, ty) = text.trim_start().split_once(": ").expect("a parameter has a type");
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
