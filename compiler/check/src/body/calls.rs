//! Calls of the program's own functions and methods.

use std::rc::Rc;

use wo_format::types::{Type, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::convert::{Reason, Untested};
use super::names::{Callable, Qualifier};
use super::{Checker, Hint};
use crate::declarations::{Param, Signature};
use crate::library;
use crate::typed::*;
use crate::wording::counted;
use crate::writes::Overwrite;

impl<'a> Checker<'_, 'a> {
    pub(super) fn call(
        &mut self,
        callee: &'a ast::Expr<'a>,
        args: &'a [ast::Expr<'a>],
        hint: Hint,
        span: Span,
    ) -> Expr {
        let callable = match callee.kind {
            ast::ExprKind::Name(text) => {
                let name = ast::Name { text, span: callee.span };
                match self
                    .declared_callable(name, hint)
                    .or(library::overloads("", text).map(Callable::Builtin))
                {
                    Some(callable) => callable,
                    None => return self.undeclared_call(name, args, hint, span),
                }
            }
            ast::ExprKind::Field { object, name } => match self.call_qualifier(object, name.text) {
                Some(qualifier) => self.qualified_callable(qualifier, *name, hint),
                None => return self.method_call(object, *name, args, span),
            },
            _ => {
                if self.expr(callee, None).ty != TypeId::NEVER {
                    self.report(Diagnostic::new(
                        Code::TypeMismatch,
                        callee.span,
                        "only a function can be called",
                    ));
                }
                Callable::Error
            }
        };
        self.invoke(callable, None, args, hint, span)
    }

    /// As with a function, a local does not hide a module from a call, unless it has such a method.
    pub(super) fn call_qualifier(&self, object: &ast::Expr<'a>, member: &'a str) -> Option<Qualifier<'a>> {
        self.qualifier(object).or_else(|| {
            let ast::ExprKind::Name(text) = object.kind else { return None };
            let local = self.scope.find(text).filter(|_| self.is_imported(text))?;
            let has_method =
                self.program.method_signature(self.required(self.scope[local].ty), member).is_some();
            (!has_method).then_some(Qualifier::Module(ast::Name { text, span: object.span }))
        })
    }

    /// The forms that look like builtins but have no signature, and then names that are out of sight.
    fn undeclared_call(
        &mut self,
        name: ast::Name<'a>,
        args: &'a [ast::Expr<'a>],
        hint: Hint,
        span: Span,
    ) -> Expr {
        let error = match (name.text, args) {
            ("multi_new", []) => return self.list(&[], hint, span),
            ("map_new", []) => return self.empty_map(hint, span),
            ("multi_new" | "map_new", _) => {
                Diagnostic::new(Code::BuiltinArguments, span, format!("`{}` takes no arguments", name.text))
            }
            ("range", _) => super::builtins::only_in_for("range", span),
            _ => {
                let callable = self.distant_callable(name);
                return self.invoke(callable, None, args, hint, span);
            }
        };
        self.check_loosely(args);
        self.fail(error)
    }

    /// `first` is an argument that has been checked already, and goes before the others.
    pub(super) fn invoke(
        &mut self,
        callable: Callable,
        first: Option<Expr>,
        args: &'a [ast::Expr<'a>],
        hint: Hint,
        span: Span,
    ) -> Expr {
        match callable {
            Callable::Function(function) => {
                let signature = Rc::clone(self.program.signature(function));
                self.apply(Callee::Function(function), &signature, first, args, span)
            }
            Callable::Builtin(overloads) => self.builtin_call(overloads, args, hint, span),
            Callable::Variant(union, variant) => self.variant(union, variant, args, span),
            Callable::Error => {
                self.check_loosely(args);
                self.placeholder(span)
            }
        }
    }

    /// The call of `esc` that `{{ text }}` stands for.
    pub(super) fn escape(&mut self, text: Expr) -> Expr {
        let span = text.span;
        match self.declared_callable(ast::Name { text: "esc", span }, None) {
            Some(Callable::Variant(..)) | None => self.fail(
                Diagnostic::new(
                    Code::CannotLower,
                    span,
                    "`{{ … }}` calls `esc`, but no such function is in scope",
                )
                .help("declare or import `fn esc(t: Text) -> Text`, or write `${…}` to insert it as it is"),
            ),
            Some(esc) => self.invoke(esc, Some(text), &[], None, span),
        }
    }

    fn method_call(
        &mut self,
        object: &'a ast::Expr<'a>,
        name: ast::Name<'a>,
        args: &'a [ast::Expr<'a>],
        span: Span,
    ) -> Expr {
        let receiver = self.value(object, None);
        let ty = self.required(receiver.ty);
        if receiver.ty == TypeId::NEVER {
            self.mark_extensions_used(name);
            self.check_loosely(args);
            return receiver;
        }
        let extensions = self.extensions(ty, name.text);
        let Some(signature) = self.program.method_signature(ty, name.text).cloned() else {
            let callable = self.pick_public(name, &extensions).unwrap_or_else(|| {
                self.mark_extensions_used(name);
                self.report(self.unknown_method(receiver.ty, name));
                Callable::Error
            });
            return self.invoke(callable, Some(receiver), args, None, span);
        };
        if let Some(&extension) = extensions.iter().find(|&&function| self.is_visible(function)) {
            self.mark_extensions_used(name);
            let message =
                format!("`{}` is both a method of `{}` and an extension", name.text, self.type_name(ty));
            let error = Diagnostic::new(Code::ExtensionClash, name.span, message)
                .related(signature.name.span, "the method")
                .related(self.program.signature(extension).name.span, "the extension, brought in by `using`")
                .help("rename one of them, or import the module with `use`");
            self.report(error);
        }
        let callee = match self.program.types[ty] {
            Type::Interface(interface) => {
                Callee::Interface { interface, method: self.program.members[&(ty, name.text)] }
            }
            _ => {
                Callee::Function(self.program.instance_method(ty, name.text).expect("it has this signature"))
            }
        };
        let receiver = self.require(receiver, Untested::Accessed);
        self.apply(callee, &signature, Some(receiver), args, span)
    }

    fn extension_candidates(&self, name: &'a str) -> Vec<FunctionId> {
        self.functions_in(self.program.extension_modules(self.file), name)
    }

    /// A call that has an error may be what a `using` is for.
    fn mark_extensions_used(&self, name: ast::Name<'a>) {
        for function in self.extension_candidates(name.text) {
            self.program.note_use(self.file, self.program.signature(function).span);
        }
    }

    /// The functions that `using` brings in, whose first parameter takes a `ty`.
    fn extensions(&mut self, ty: TypeId, name: &'a str) -> Vec<FunctionId> {
        let mut functions = self.extension_candidates(name);
        functions.retain(|&function| {
            let first = self.program.signature(function).params.first().map(|param| param.ty);
            first.is_some_and(|first| first == TypeId::NEVER || self.fits(ty, first))
        });
        functions
    }

    fn unknown_method(&self, receiver: TypeId, name: ast::Name<'a>) -> Diagnostic {
        let ty = if receiver == TypeId::NIL { receiver } else { self.required(receiver) };
        let (owner, text) = (self.type_name(ty), name.text);
        let error =
            Diagnostic::new(Code::UnknownMember, name.span, format!("`{owner}` has no method `{text}`"));
        if self.program.methods.get((ty, text)).is_some() {
            error.help(format!("it is static: call it as `{owner}.{text}(…)`"))
        } else if self.field_of(ty, text).is_some() {
            error.help("it is a field: remove the parentheses")
        } else if !self.program.modules_declaring(text).is_empty() {
            error.help(format!("it is a function: write `{text}(x, …)`, or import its module with `using`"))
        } else if library::overloads("", text).is_some() && self.program.declaration_of(ty).is_none() {
            error.help(format!("it is a builtin function: write `{text}(x, …)`"))
        } else {
            let declared = self.program.interface_methods(ty).iter().map(|method| method.name.text);
            self.program.suggest(
                self.show_declaration(error, ty),
                text,
                self.program.methods.names_in(ty).chain(declared),
            )
        }
    }

    fn apply(
        &mut self,
        callee: Callee,
        signature: &Signature<'a>,
        first: Option<Expr>,
        args: &'a [ast::Expr<'a>],
        span: Span,
    ) -> Expr {
        self.tainted |= signature.has_errors();
        let implicit = usize::from(first.is_some());
        if implicit + args.len() != signature.params.len() {
            let expected = counted(signature.params.len().saturating_sub(implicit), "argument");
            let message = format!("`{}` takes {expected}, but is given {}", signature.name.text, args.len());
            self.report(
                Diagnostic::new(Code::ArgumentCount, span, message).related(signature.span, "declared here"),
            );
            self.check_loosely(args);
            return self.node(ExprKind::Error, signature.result, span);
        }

        let mut values = Vec::with_capacity(signature.params.len());
        values.extend(first.map(|first| self.argument(first, &signature.params[0])));
        for (syntax, param) in args.iter().zip(&signature.params[implicit..]) {
            let value = self.expr(syntax, Some(param.ty));
            values.push(self.argument(value, param));
        }
        self.recheck_all(&mut values);
        for (index, (value, param)) in values.iter().zip(&signature.params).enumerate() {
            match param.mode {
                Mode::Mut => self.lend_exclusively(value, Some((callee, LocalId::new(index)))),
                Mode::Borrow | Mode::Take => self.lend(value, callee, LocalId::new(index)),
            }
        }
        self.flow.disturb();
        self.node(ExprKind::Call { callee, args: values }, signature.result, span)
    }

    fn argument(&mut self, mut value: Expr, param: &Param) -> Expr {
        if param.mode == Mode::Mut && self.is_optional(param.ty) {
            self.keep_optional(&value);
            if !self.is_lookup(&value) {
                value = self.slot(value);
            }
        }
        self.coerce(value, param.ty, Reason::Declared(param.name.span))
    }

    pub(super) fn recheck_all(&self, args: &mut [Expr]) {
        if let [earlier @ .., _] = args {
            earlier.iter_mut().for_each(|value| self.recheck(value));
        }
    }

    /// A callee can write the fields of its receiver, and of any `@gc` object that it is given.
    fn lend(&mut self, value: &Expr, callee: Callee, param: LocalId) {
        if self.can_be_on_path(self.required(value.ty)) {
            self.note_use(value, Overwrite::Nothing, Some((callee, param)), value.span);
            self.note_shared_argument(value, callee, param);
        }
    }
}
