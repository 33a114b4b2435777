//! Tables of names, in which each is declared once.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use wo_syntax::{Code, Diagnostic, Span, ast};

/// Names, and where each is declared.
pub struct Namespace<K, V>(FxHashMap<K, (V, Span)>);

impl<K, V> Default for Namespace<K, V> {
    fn default() -> Self {
        Namespace(FxHashMap::default())
    }
}

impl<K: Hash + Eq, V: Copy> Namespace<K, V> {
    /// The first declaration of a name stands, and any other is reported.
    pub fn declare(&mut self, key: K, name: ast::Name, value: V, diagnostics: &mut Vec<Diagnostic>) {
        match self.0.entry(key) {
            Entry::Vacant(free) => {
                free.insert((value, name.span));
            }
            Entry::Occupied(taken) => diagnostics.push(declared_twice(name, taken.get().1)),
        }
    }

    pub fn get(&self, key: K) -> Option<V> {
        self.0.get(&key).map(|&(value, _)| value)
    }

    pub fn span(&self, key: K) -> Option<Span> {
        self.0.get(&key).map(|&(_, span)| span)
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.0.keys()
    }
}

impl<'a, Owner: Hash + Eq + Copy, V: Copy> Namespace<(Owner, &'a str), V> {
    pub fn names_in(&self, owner: Owner) -> impl Iterator<Item = &'a str> {
        self.keys().filter(move |key| key.0 == owner).map(|key| key.1)
    }
}

pub fn declared_twice(name: ast::Name, first: Span) -> Diagnostic {
    let code = if first.file == name.span.file { Code::DuplicateInFile } else { Code::DuplicateAcrossFiles };
    Diagnostic::new(code, name.span, format!("`{}` is declared twice", name.text))
        .label("declared again here")
        .related(first, "first declared here")
        .help("rename or remove one of them")
}

/// Reports each name that an earlier one in the list already has.
pub fn report_repeats<'a>(names: impl Iterator<Item = ast::Name<'a>>, diagnostics: &mut Vec<Diagnostic>) {
    let mut seen = Namespace::default();
    for name in names.filter(|name| name.text != "_") {
        seen.declare(name.text, name, (), diagnostics);
    }
}
