//! What a name means: bare, or after a module or a type.

use wo_format::trap::TrapCode;
use wo_format::types::{Type, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::{Checker, Hint, UNKNOWN};
use crate::constants::{ConstantId, State};
use crate::declarations::{Imported, ModuleId};
use crate::library;
use crate::typed::*;
use crate::wording::listed;

/// What may stand before a dot without being a value.
#[derive(Clone, Copy)]
pub enum Qualifier<'a> {
    Module(ast::Name<'a>),
    Type(TypeId),
}

/// What a name in a call turns out to be.
pub enum Callable {
    Function(FunctionId),
    Builtin(&'static [Builtin]),
    Variant(TypeId, u32),
    /// It has been reported.
    Error,
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn name(&mut self, name: ast::Name<'a>, hint: Hint) -> Expr {
        if let Some(local) = self.scope.find(name.text) {
            let place = self.node(ExprKind::Local(local), self.scope[local].ty, name.span);
            return self.read(place);
        }
        if let Some(constant) = self.find_constant(name.text) {
            return self.constant(constant, name.span);
        }
        match self.find_variant(name, hint) {
            Some(Callable::Variant(union, variant)) => self.variant(union, variant, &[], name.span),
            Some(_) => self.placeholder(name.span),
            None => self.fail(self.unknown_name(name)),
        }
    }

    fn find_constant(&self, name: &'a str) -> Option<ConstantId> {
        let names = &self.program.constant_names;
        names.get((self.class, name)).or_else(|| names.get((None, name)))
    }

    pub(super) fn constant(&mut self, id: ConstantId, span: Span) -> Expr {
        let constant = &self.program.constants[id.index()];
        let name = constant.syntax.name;
        self.program.note_use(self.file, name.span);
        match &constant.state {
            State::Folded(value) => {
                let (ty, literal) = value.literal();
                return self.node(literal, ty, span);
            }
            State::Unseen => self.awaited.push(id),
            State::Waiting => {
                let message = format!("the constant `{}` is defined in terms of itself", name.text);
                self.report(
                    Diagnostic::new(Code::CannotLower, span, message).related(name.span, "declared here"),
                );
            }
            State::Failed => {}
        }
        self.placeholder(span)
    }

    pub(super) fn variant_of(&self, ty: TypeId, name: &'a str) -> Option<u32> {
        let is_union = matches!(self.program.types[ty], Type::Union(_));
        is_union.then(|| self.program.members.get(&(ty, name)).copied()).flatten()
    }

    /// The only variant of this name, or the one in the hinted union.
    fn find_variant(&mut self, name: ast::Name<'a>, hint: Hint) -> Option<Callable> {
        let owners = self.program.variant_owners.get(name.text)?;
        let hinted = hint.map(|ty| self.required(ty)).filter(|&ty| self.variant_of(ty, name.text).is_some());
        if let Some(union) = hinted.or((owners.len() == 1).then_some(owners[0])) {
            return Some(Callable::Variant(union, self.variant_of(union, name.text)?));
        }
        if hint != UNKNOWN {
            let spellings =
                owners.iter().take(9).map(|&union| format!("{}.{}", self.type_name(union), name.text));
            let message =
                format!("several unions have a variant `{}`, and nothing says which is meant", name.text);
            let help = format!("write {}", listed(spellings, "or"));
            self.report(Diagnostic::new(Code::TypeMismatch, name.span, message).help(help));
        }
        Some(Callable::Error)
    }

    /// Whether an expression has no type until it is given a hint.
    pub(super) fn needs_hint(&self, syntax: &ast::Expr<'a>) -> bool {
        match syntax.kind {
            ast::ExprKind::Multi([]) | ast::ExprKind::EmptyMap => true,
            ast::ExprKind::Name(name) => {
                self.scope.find(name).is_none()
                    && self.program.variant_owners.get(name).is_some_and(|owners| owners.len() > 1)
            }
            _ => false,
        }
    }

    pub(super) fn qualifier(&self, syntax: &ast::Expr<'a>) -> Option<Qualifier<'a>> {
        match syntax.kind {
            ast::ExprKind::Name(text) if self.scope.find(text).is_none() => {
                let name = ast::Name { text, span: syntax.span };
                if let Some(ty) = self.program.find_type(&ast::Path { qualifier: None, name }) {
                    return Some(Qualifier::Type(ty));
                }
                let is_module = self.is_imported(text) || self.program.module_named(text).is_some();
                is_module.then_some(Qualifier::Module(name))
            }
            ast::ExprKind::Field { object: &ast::Expr { kind: ast::ExprKind::Name(text), span }, name }
                if self.scope.find(text).is_none() =>
            {
                let path = ast::Path { qualifier: Some(ast::Name { text, span }), name: *name };
                self.program.find_type(&path).map(Qualifier::Type)
            }
            _ => None,
        }
    }

    pub(super) fn is_imported(&self, module: &str) -> bool {
        self.program.imports_named(self.file, module).next().is_some()
    }

    /// What `module.member` may refer to. Empty if that has been reported.
    fn use_modules(&mut self, module: ast::Name<'a>) -> Vec<Imported> {
        let imports = self.program.imports_named(self.file, module.text);
        let mut modules: Vec<Imported> =
            imports.inspect(|import| import.mark_used()).map(|import| import.module).collect();
        modules.dedup();
        if modules.is_empty() {
            let own = self.program.module_of(self.file);
            match self.program.module_named(module.text) {
                Some(found) if found == Imported::Project(own) => modules.push(found),
                found => self.report(self.program.not_imported(module, found.as_slice())),
            }
        }
        if modules.contains(&Imported::Unknown) { Vec::new() } else { modules }
    }

    /// `module.NAME`, `Class.NAME` or `Union.Variant`, without a call.
    pub(super) fn qualified(
        &mut self,
        qualifier: Qualifier<'a>,
        name: ast::Name<'a>,
        hint: Hint,
        span: Span,
    ) -> Expr {
        let class = if let Qualifier::Type(ty) = qualifier { Some(ty) } else { None };
        let constant = self.program.constant_names.get((class, name.text));
        match qualifier {
            Qualifier::Module(module) => match (self.use_modules(module).first(), constant) {
                (None, _) => return self.placeholder(span),
                (Some(Imported::Project(_)), Some(constant)) => return self.constant(constant, span),
                (Some(&Imported::Library(module)), _) => {
                    if let Some(value) = library::constant(module, name.text) {
                        return self.node(ExprKind::Float(value), TypeId::FLOAT, span);
                    }
                }
                _ => {}
            },
            Qualifier::Type(ty) => {
                if let Some(constant) = constant {
                    return self.constant(constant, span);
                }
                let code = TrapCode::ALL.iter().find(|code| code.name() == name.text);
                if let Some(&code) = code.filter(|_| self.type_name(ty) == "Error")
                    && self.variant_of(ty, name.text).is_none()
                {
                    return self.node(ExprKind::Int(code as i64), TypeId::INT, span);
                }
            }
        }
        match self.qualified_callable(qualifier, name, hint) {
            Callable::Variant(union, variant) => self.variant(union, variant, &[], span),
            Callable::Error => self.placeholder(span),
            Callable::Function(_) | Callable::Builtin(_) => self.fail(function_as_value(name.text, span)),
        }
    }

    pub(super) fn qualified_callable(
        &mut self,
        qualifier: Qualifier<'a>,
        name: ast::Name<'a>,
        hint: Hint,
    ) -> Callable {
        let found = match qualifier {
            Qualifier::Type(ty) => self.callable_in_type(ty, name),
            Qualifier::Module(module) => self.callable_in_module(module, name, hint),
        };
        found.unwrap_or_else(|error| self.refuse(*error))
    }

    fn refuse(&mut self, error: Diagnostic) -> Callable {
        self.report(error);
        Callable::Error
    }

    fn callable_in_type(&self, ty: TypeId, name: ast::Name<'a>) -> Result<Callable, Box<Diagnostic>> {
        if let Some(variant) = self.variant_of(ty, name.text) {
            return Ok(Callable::Variant(ty, variant));
        }
        let (owner, text) = (self.type_name(ty), name.text);
        let error = |message| Diagnostic::new(Code::UnknownMember, name.span, message);
        Err(Box::new(match self.program.methods.get((ty, text)) {
            Some(method) if !self.program.signature(method).has_self => {
                return Ok(Callable::Function(method));
            }
            Some(method) => error(format!("`{text}` is not a static method of `{owner}`"))
                .related(self.program.signature(method).name.span, "it takes `self`")
                .help(format!("call it on an object, or declare it `static fn {text}`")),
            None => match self.program.types[ty] {
                Type::Union(union) => {
                    let variants = self.program.types[union].variants.iter().map(|variant| &variant.name[..]);
                    self.program.suggest(error(format!("`{owner}` has no variant `{text}`")), text, variants)
                }
                _ => {
                    let codes = TrapCode::ALL.iter().filter(|_| ty == TypeId::ERROR).map(|code| code.name());
                    let names = self
                        .program
                        .methods
                        .names_in(ty)
                        .chain(self.program.constant_names.names_in(Some(ty)));
                    let error = error(format!("`{owner}` has no constant or static method `{text}`"));
                    self.program.suggest(error, text, names.chain(codes.map(|name| -> &str { name })))
                }
            },
        }))
    }

    fn callable_in_module(
        &mut self,
        module: ast::Name<'a>,
        name: ast::Name<'a>,
        hint: Hint,
    ) -> Result<Callable, Box<Diagnostic>> {
        let modules = self.use_modules(module);
        let message = || format!("`{}` has no member `{}`", module.text, name.text);
        match modules[..] {
            [Imported::Library(module), ..] => {
                library::overloads(module, name.text).map(Callable::Builtin).ok_or_else(|| {
                    let mut members: Vec<_> = library::members(module).collect();
                    members.sort_unstable();
                    let error = Diagnostic::new(Code::UnknownLibraryMember, name.span, message());
                    Box::new(error.note(format!("it has {}", members.join(", "))).suggest(name.text, members))
                })
            }
            [Imported::Project(first), ..] => {
                let functions = self.functions_in(modules.iter().copied(), name.text);
                let variant = functions.is_empty().then(|| self.find_variant(name, hint)).flatten();
                variant.or_else(|| self.pick_public(name, &functions)).ok_or_else(|| {
                    let error = Diagnostic::new(Code::UnknownName, name.span, message());
                    Box::new(self.program.suggest(
                        error,
                        name.text,
                        self.program.function_names.names_in(first),
                    ))
                })
            }
            _ => Ok(Callable::Error),
        }
    }

    /// The functions of this name in these modules.
    pub(super) fn functions_in(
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

    pub(super) fn is_visible(&self, function: FunctionId) -> bool {
        self.program.functions[function.index()].is_pub
            || self.home(function) == self.program.module_of(self.file)
    }

    /// The one of these imported functions that can be called. None if there are no functions at all.
    pub(super) fn pick_public(&mut self, name: ast::Name<'a>, functions: &[FunctionId]) -> Option<Callable> {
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
    pub(super) fn declared_callable(&mut self, name: ast::Name<'a>, hint: Hint) -> Option<Callable> {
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
    pub(super) fn distant_callable(&mut self, name: ast::Name<'a>) -> Callable {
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

    fn unknown_function(&self, name: ast::Name<'a>, library_module: Option<&str>) -> Diagnostic {
        let ast::Name { text, span } = name;
        let error = Diagnostic::new(Code::UnknownName, span, format!("there is no function `{text}`"));
        if let Some(foreign) = wo_syntax::foreign_name(text, span) {
            foreign
        } else if let Some((class, method)) =
            self.class.zip(self.class.and_then(|c| self.program.methods.get((c, text))))
        {
            let owner =
                if self.program.signature(method).has_self { "self".into() } else { self.type_name(class) };
            error.help(format!("to call the method, write `{owner}.{text}(…)`"))
        } else if self.program.type_names.get(text).is_some() {
            error.help(format!("an object is built with braces: `{text} {{ field: value }}`"))
        } else if let Some(module) = library_module {
            error.help(format!("add `use {module}`, and write `{module}.{text}(…)`"))
        } else if text == "assert" {
            error.help("write `assert condition otherwise abort \"why\"`")
        } else if let Some(local) = self.scope.find(text) {
            error.related(self.scope[local].span, "this is a variable, which cannot be called")
        } else {
            let own = self.program.module_of(self.file);
            let in_sight = |module| {
                module == own || self.program.import_of(self.file, Imported::Project(module)).is_some()
            };
            let functions = self.program.function_names.keys().filter(|key| in_sight(key.0)).map(|key| key.1);
            let builtins = library::members("").map(|name| -> &str { name });
            self.program.suggest(
                error,
                text,
                functions.chain(builtins).chain(self.program.variant_owners.keys().copied()),
            )
        }
    }

    fn unknown_name(&self, name: ast::Name<'a>) -> Diagnostic {
        let ast::Name { text, span } = name;
        let program = &self.program;
        let error =
            Diagnostic::new(Code::UnknownName, span, format!("there is no variable or constant `{text}`"));
        if let Some(foreign) = wo_syntax::foreign_name(text, span) {
            foreign
        } else if text == "self" {
            Diagnostic::new(Code::UnknownName, span, "`self` exists only in a method that is not `static`")
        } else if self.class.is_some_and(|class| program.members.contains_key(&(class, text))) {
            error.help(format!("a method reaches the field as `self.{text}`"))
        } else if matches!(text, "null" | "None" | "undefined" | "NULL") {
            error.help("write `nil`")
        } else if program.type_names.get(text).is_some() {
            Diagnostic::new(Code::UnknownName, span, format!("`{text}` is a type, not a value"))
        } else if !program.modules_declaring(text).is_empty() {
            function_as_value(text, span)
        } else if let Some(ended) = program.may_search().then(|| self.scope.last_named(text)).flatten() {
            error.related(ended.span, "this one's block has ended").help("declare it before that block")
        } else {
            let constants =
                program.constant_names.keys().filter(|key| key.0.is_none() || key.0 == self.class);
            let names = self.scope.names().chain(constants.map(|key| key.1));
            program.suggest(error, text, names.chain(program.variant_owners.keys().copied()))
        }
    }
}

fn function_as_value(name: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::UnknownName, span, format!("`{name}` is a function, and a function is not a value"))
        .help(format!("call it: `{name}(…)`"))
}
