//! Everything that a body can name: modules, types, constants and functions.

mod constants;
mod decoding;
mod functions;
mod interfaces;
mod modules;
mod namespace;
mod partition;
mod predeclared;
mod records;
mod resolve;
mod types;

use std::cell::Cell;
use std::collections::BTreeMap;

pub use constants::{Constant, ConstantId, State};
pub use functions::{FunctionBody, FunctionDecl, Param, Signature};
use interfaces::InterfaceDecl;
use modules::FileScope;
pub use modules::{Imported, ModuleId};
use namespace::Namespace;
pub use namespace::{declared_twice, report_repeats};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use types::{TypeDecl, TypeSyntax};
use wo_format::types::{TypeId, Types};
use wo_syntax::{Diagnostic, FileId, Sources, Span, ast};

use crate::Options;
use crate::fold::MAX_JOINED_BYTES;
use crate::typed::FunctionId;

/// See [`Declarations::may_search`].
const MOST_SEARCHES: u32 = 500;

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
    /// For each type that is decoded from JSON, the declaration whose defaults it has.
    decoded_as: FxHashMap<TypeId, usize>,
    /// The index of each field of a class or a record, each variant of a union and each method of an interface.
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
            decoded_as: FxHashMap::default(),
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
            searches_left: Cell::new(MOST_SEARCHES),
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

    fn file(&self, file: FileId) -> &FileScope<'a> {
        &self.files[file.index()]
    }
}
