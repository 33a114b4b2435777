//! Directories as modules, and what each file imports.

use std::cell::Cell;

use rustc_hash::FxHashMap;
use wo_syntax::{Code, Diagnostic, FileId, Span, ast};

use super::Declarations;
use crate::library;
use crate::wording::listed;

wo_format::define_id! { ModuleId; }

impl ModuleId {
    pub const ROOT: ModuleId = ModuleId(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Imported {
    Project(ModuleId),
    Library(&'static str),
    /// It has been reported, and may hold anything.
    Unknown,
}

pub struct Import<'a> {
    pub syntax: ast::Import<'a>,
    pub module: Imported,
    used: Cell<bool>,
}

impl Import<'_> {
    pub fn mark_used(&self) {
        self.used.set(true);
    }
}

pub struct FileScope<'a> {
    module: ModuleId,
    imports: Vec<Import<'a>>,
    /// The first import of each module.
    by_module: FxHashMap<Imported, usize>,
    by_name: FxHashMap<&'a str, Vec<usize>>,
    extensions: Vec<Imported>,
    /// Some of its code is not checked, and may be what uses an import.
    pub has_skipped_code: bool,
}

impl<'a> FileScope<'a> {
    fn new(module: ModuleId) -> Self {
        FileScope {
            module,
            imports: Vec::new(),
            by_module: FxHashMap::default(),
            by_name: FxHashMap::default(),
            extensions: Vec::new(),
            has_skipped_code: false,
        }
    }

    fn import(&mut self, syntax: ast::Import<'a>, module: Imported) {
        let index = self.imports.len();
        self.by_module.entry(module).or_insert(index);
        self.by_name.entry(syntax.name.text).or_default().push(index);
        self.extensions.extend(syntax.is_using.then_some(module));
        self.imports.push(Import { syntax, module, used: Cell::new(module == Imported::Unknown) });
    }
}

impl<'a> Declarations<'a> {
    pub(super) fn declare_modules(&mut self, files: &[ast::File<'a>], diagnostics: &mut Vec<Diagnostic>) {
        let mut ids = FxHashMap::from_iter([("", ModuleId::ROOT)]);
        self.modules.push("");
        for file in self.sources.ids() {
            let path = self.sources[file].module();
            let module = *ids.entry(path).or_insert_with(|| {
                self.modules.push(path);
                ModuleId::new(self.modules.len() - 1)
            });
            self.files.push(FileScope::new(module));
        }
        for file in files {
            for &syntax in file.imports {
                let path = syntax.path.text;
                let project = ids.get(path).copied().map(Imported::Project);
                // A directory named like a library module hides it, except from its own files.
                let library = library::module(path).map(Imported::Library);
                let is_own = project == Some(Imported::Project(self.module_of(file.id)));
                let found = if is_own { library.or(project) } else { project.or(library) };
                let module = found.unwrap_or_else(|| {
                    diagnostics.push(self.unknown_module(syntax));
                    Imported::Unknown
                });
                self.files[file.id.index()].import(syntax, module);
            }
        }
    }

    fn unknown_module(&self, import: ast::Import) -> Diagnostic {
        let ast::Name { text, span } = import.path;
        let error = Diagnostic::new(Code::UnknownModule, span, format!("there is no module `{text}`")).note(format!(
            "a module is a directory of `.wo` files, named from the project root, or one of the library's: {}",
            library::modules().join(", ")
        ));
        match self.module_named(import.name.text) {
            Some(Imported::Project(module)) => {
                error.help(format!("did you mean `{}`?", self.path_of(module)))
            }
            _ => self.suggest(error, text, self.modules.iter().chain(library::modules()).copied()),
        }
    }

    pub fn module_of(&self, file: FileId) -> ModuleId {
        self.file(file).module
    }

    pub fn path_of(&self, module: ModuleId) -> &'a str {
        self.modules[module.index()]
    }

    pub fn imports(&self, file: FileId) -> &[Import<'a>] {
        &self.file(file).imports
    }

    /// The imports that `name.member` may refer to. Two directories can have the same last name.
    pub fn imports_named(&self, file: FileId, name: &str) -> impl Iterator<Item = &Import<'a>> + use<'_, 'a> {
        let scope = self.file(file);
        scope.by_name.get(name).into_iter().flatten().map(|&index| &scope.imports[index])
    }

    pub fn import_of(&self, file: FileId, module: Imported) -> Option<&Import<'a>> {
        let scope = self.file(file);
        scope.by_module.get(&module).map(|&index| &scope.imports[index])
    }

    /// A module that could be imported under this name.
    pub fn module_named(&self, name: &str) -> Option<Imported> {
        library::module(name).map(Imported::Library).or_else(|| {
            let index = self.modules.iter().position(|path| path.rsplit('/').next() == Some(name))?;
            Some(Imported::Project(ModuleId::new(index)))
        })
    }

    /// The modules that declare a function of this name.
    pub fn modules_declaring(&self, name: &str) -> &[ModuleId] {
        self.function_homes.get(name).map_or(&[], |modules| modules)
    }

    /// The modules that a file imports with `using`.
    pub fn extension_modules(&self, file: FileId) -> impl Iterator<Item = Imported> {
        self.file(file).extensions.iter().copied()
    }

    /// Types and constants need no import, but whoever imports their module for them has used it.
    pub fn note_use(&self, file: FileId, declaration: Span) {
        if let Some(import) = self.import_of(file, Imported::Project(self.module_of(declaration.file))) {
            import.mark_used();
        }
    }

    pub fn not_imported(&self, name: ast::Name, modules: &[Imported]) -> Diagnostic {
        let paths: Vec<&str> = modules
            .iter()
            .filter_map(|module| match *module {
                Imported::Project(ModuleId::ROOT) | Imported::Unknown => None,
                Imported::Project(module) => Some(self.path_of(module)),
                Imported::Library(name) => Some(name),
            })
            .collect();
        let error = |message| Diagnostic::new(Code::NotImported, name.span, message);
        let Some(path) = paths.first() else {
            return error(format!(
                "`{}` is in the project's root directory, which cannot be imported",
                name.text
            ))
            .help("move it to a directory of its own, mark it `pub`, and `use` that directory");
        };
        let message = match path.rsplit('/').next() == Some(name.text) {
            true => format!("the module `{path}` is not imported"),
            false => format!("`{}` is in the module `{path}`, which is not imported", name.text),
        };
        let lines = listed(paths.iter().map(|path| format!("use {path}")), "or");
        error(message).help(format!("add {lines} at the top of this file"))
    }

    pub fn report_unused_imports(&self, diagnostics: &mut Vec<Diagnostic>) {
        let checked = self.files.iter().filter(|file| !file.has_skipped_code);
        for import in checked.flat_map(|file| &file.imports).filter(|import| !import.used.get()) {
            let ast::Name { text, span } = import.syntax.path;
            let message = format!("`{text}` is imported but not used");
            diagnostics.push(Diagnostic::new(Code::UnusedImport, span, message).help("remove this line"));
        }
    }
}
