//! Everything that a body can name: modules, types, constants and functions.

mod functions;
mod interfaces;
mod modules;
mod partition;
mod records;
mod types;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

pub use functions::{FunctionBody, FunctionDecl, Param, Signature};
use interfaces::InterfaceDecl;
use modules::FileScope;
pub use modules::{Imported, ModuleId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use types::{TypeDecl, TypeSyntax};
use wo_format::types::{TypeId, Types};
use wo_syntax::{Code, Diagnostic, FileId, Sources, Span, ast};

use crate::Options;
use crate::constants::{Constant, ConstantId, MAX_JOINED_BYTES};
use crate::typed::FunctionId;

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

pub struct Declarations<'a> {
    pub sources: &'a Sources,
    pub types: Types,

    /// Each module's path.
    modules: Vec<&'a str>,
    files: Vec<FileScope<'a>>,

    /// In source order. Two records with the same fields are two declarations of one type.
    pub type_decls: Vec<TypeDecl<'a>>,
    pub type_names: Namespace<&'a str, usize>,
    /// The first declaration of each type.
    declared_by: FxHashMap<TypeId, usize>,
    /// The index of each field of a class or a record, and of each variant of a union.
    pub members: FxHashMap<(TypeId, &'a str), u32>,
    /// See [`Program::read_only`](crate::typed::Program::read_only).
    pub read_only: BTreeMap<(TypeId, u32), Span>,
    /// The unions that have a variant of each name.
    pub variant_owners: FxHashMap<&'a str, Vec<TypeId>>,
    interfaces: Vec<InterfaceDecl<'a>>,
    /// Whether a class or an interface has the methods of an interface, and if so whether it is ever converted to it.
    conformance: FxHashMap<(TypeId, TypeId), interfaces::Conformance>,

    pub constants: Vec<Constant<'a>>,
    /// How many more bytes of Text constants may make.
    pub room_for_text: Cell<usize>,
    /// By class, or none at top level.
    pub constant_names: Namespace<(Option<TypeId>, &'a str), ConstantId>,

    pub functions: Vec<FunctionDecl<'a>>,
    pub function_names: Namespace<(ModuleId, &'a str), FunctionId>,
    function_homes: FxHashMap<&'a str, SmallVec<ModuleId, 2>>,
    pub methods: Namespace<(TypeId, &'a str), FunctionId>,
    pub defaults: BTreeMap<(TypeId, u32), FunctionId>,

    searches_left: Cell<u32>,
}

impl<'a> Declarations<'a> {
    pub fn gather(
        sources: &'a Sources,
        files: &[ast::File<'a>],
        options: Options,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Declarations<'a> {
        let mut declarations = Declarations {
            sources,
            types: Types::predeclared(),
            modules: Vec::new(),
            files: Vec::new(),
            type_decls: Vec::new(),
            type_names: Namespace::default(),
            declared_by: FxHashMap::default(),
            members: FxHashMap::default(),
            read_only: BTreeMap::new(),
            variant_owners: FxHashMap::default(),
            interfaces: Vec::new(),
            conformance: FxHashMap::default(),
            constants: Vec::new(),
            room_for_text: Cell::new(MAX_JOINED_BYTES),
            constant_names: Namespace::default(),
            functions: Vec::new(),
            function_names: Namespace::default(),
            function_homes: FxHashMap::default(),
            methods: Namespace::default(),
            defaults: BTreeMap::new(),
            searches_left: Cell::new(500),
        };
        declarations.declare_modules(files, diagnostics);
        declarations.declare_types(files, diagnostics);
        declarations.declare_values(files, options, diagnostics);
        declarations
    }

    /// Whether a message may go through all of the program's names to give a better hint. The first few hundred may,
    /// so that a program full of errors is still checked in linear time.
    pub fn may_search(&self) -> bool {
        self.searches_left.replace(self.searches_left.get().saturating_sub(1)) > 0
    }

    /// Adds "did you mean", if a candidate is near.
    pub fn suggest<'c>(
        &self,
        diagnostic: Diagnostic,
        name: &str,
        candidates: impl IntoIterator<Item = &'c str>,
    ) -> Diagnostic {
        if self.may_search() { diagnostic.suggest(name, candidates) } else { diagnostic }
    }

    fn declare_constant(
        &mut self,
        syntax: &'a ast::Const<'a>,
        class: Option<TypeId>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let id = ConstantId::new(self.constants.len());
        self.constants.push(Constant::new(syntax, class));
        self.constant_names.declare((class, syntax.name.text), syntax.name, id, diagnostics);
    }

    fn file(&self, file: FileId) -> &FileScope<'a> {
        &self.files[file.index()]
    }
}
