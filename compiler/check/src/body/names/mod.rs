//! What a name means: bare, or after a module or a type.

mod functions;
mod unknown;

use unknown::function_as_value;
use wo_format::trap::TrapCode;
use wo_format::types::{Type, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::{Checker, Hint, UNKNOWN};
use crate::declarations::{ConstantId, Imported};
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
}
