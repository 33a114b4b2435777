//! Which function a bare name calls: the module's own, an imported one, or one that is out of sight.

use wo_syntax::{Code, Diagnostic, ast};

use super::Callable;
use crate::body::{Checker, Hint};
use crate::declarations::{Imported, ModuleId};
use crate::library;
use crate::typed::FunctionId;

impl<'a> Checker<'_, 'a> {
    /// The functions of this name in these modules.
    pub(in crate::body) fn functions_in(
        &self,
        modules: impl Iterator<Item = Imported>,
        name: &'a str,
    ) -> Vec<FunctionId> {
        let function = |module| match module {
            Imported::Project(module) => self.program.function_names.get((module, name)),
            _ => None,
        };
        let mut functions: Vec<_> = modules.filter_map(function).collect();
        functions.sort_unstable();
        functions.dedup();
        functions
    }

    fn home(&self, function: FunctionId) -> ModuleId {
        self.program.module_of(self.program.signature(function).span.file)
    }

    pub(in crate::body) fn is_visible(&self, function: FunctionId) -> bool {
        self.program.functions[function.index()].is_pub
            || self.home(function) == self.program.module_of(self.file)
    }

    /// The one of these imported functions that can be called. None if there are no functions at all.
    pub(in crate::body) fn pick_public(
        &mut self,
        name: ast::Name<'a>,
        functions: &[FunctionId],
    ) -> Option<Callable> {
        let declared = |function| self.program.signature(function).name.span;
        let path = |function| self.program.path_of(self.home(function));
        let public: Vec<_> =
            functions.iter().copied().filter(|&function| self.is_visible(function)).collect();
        for &function in if public.is_empty() { functions } else { &public } {
            self.program.note_use(self.file, declared(function));
        }
        let error = match public[..] {
            [function] => return Some(Callable::Function(function)),
            [] => {
                let function = *functions.first()?;
                let message = format!("`{}` is private to the module `{}`", name.text, path(function));
                Diagnostic::new(Code::NotPublic, name.span, message)
                    .related(declared(function), "declared without `pub`")
                    .help(format!("declare it `pub fn {}`", name.text))
            }
            [first, second, ..] => {
                let message = format!("`{}` is in both `{}` and `{}`", name.text, path(first), path(second));
                let module = path(first).rsplit('/').next().unwrap_or_default();
                Diagnostic::new(Code::AmbiguousImport, name.span, message)
                    .related(declared(first), "it could be this")
                    .related(declared(second), "or this")
                    .help(format!("name its module, as in `{module}.{}(…)`", name.text))
            }
        };
        Some(self.refuse(error))
    }

    /// The program's own function or variant of this name, which wins over a builtin.
    pub(in crate::body) fn declared_callable(&mut self, name: ast::Name<'a>, hint: Hint) -> Option<Callable> {
        if let Some(function) =
            self.program.function_names.get((self.program.module_of(self.file), name.text))
        {
            return Some(Callable::Function(function));
        }
        self.find_variant(name, hint).or_else(|| {
            let mut functions = self.imported_functions(name.text);
            functions.retain(|&function| self.is_visible(function));
            self.pick_public(name, &functions)
        })
    }

    /// Goes through the functions of this name or the imports, whichever are fewer: a file may import thousands.
    fn imported_functions(&self, name: &'a str) -> Vec<FunctionId> {
        let (imports, homes) = (self.program.imports(self.file), self.program.modules_declaring(name));
        if imports.len() <= homes.len() {
            return self.functions_in(imports.iter().map(|import| import.module), name);
        }
        let homes = homes.iter().map(|&home| Imported::Project(home));
        self.functions_in(homes.filter(|&home| self.program.import_of(self.file, home).is_some()), name)
    }

    /// For a name that neither the program nor the builtins declare within sight.
    pub(in crate::body) fn distant_callable(&mut self, name: ast::Name<'a>) -> Callable {
        if let Some(private) = self.pick_public(name, &self.imported_functions(name.text)) {
            return private;
        }
        let mut homes = Vec::new();
        let mut imported = Vec::new();
        for &module in library::modules() {
            let Some(overloads) = library::overloads(module, name.text) else { continue };
            match self.program.import_of(self.file, Imported::Library(module)) {
                Some(import) => {
                    import.mark_used();
                    imported.push(overloads);
                }
                None => homes.push(module),
            }
        }
        let elsewhere: Vec<_> =
            self.program.modules_declaring(name.text).iter().copied().map(Imported::Project).collect();
        let error = match imported[..] {
            [overloads] => return Callable::Builtin(overloads),
            [first, second, ..] => {
                let message =
                    format!("`{}` could be `{}` or `{}`", name.text, first[0].path(), second[0].path());
                Diagnostic::new(Code::AmbiguousImport, name.span, message).help("name its module")
            }
            [] if self.program.import_of(self.file, Imported::Unknown).is_some() => return Callable::Error,
            [] if !elsewhere.is_empty() => self.program.not_imported(name, &elsewhere),
            [] => self.unknown_function(name, homes.first().copied()),
        };
        self.refuse(error)
    }
}
