//! `json.decode(text) as T`, the only use of `as`.

use wo_format::types::TypeId;
use wo_syntax::{Code, Diagnostic, Span, ast};

use crate::body::convert::Reason;
use crate::body::names::Callable;
use crate::body::{Checker, UNKNOWN};
use crate::typed::*;

impl<'a> Checker<'_, 'a> {
    pub(in crate::body) fn decode(
        &mut self,
        value: &'a ast::Expr<'a>,
        target: &'a ast::Type<'a>,
        span: Span,
    ) -> Expr {
        let ty = self.program.resolve_type(target, &mut self.diagnostics);
        let (callable, args) = match value.kind {
            ast::ExprKind::Call { callee, args } => (self.decoder(callee), args),
            _ => (None, &[][..]),
        };
        let text = match (callable, args) {
            (Some(Callable::Builtin([Builtin::JsonDecode])), [text]) => {
                self.expect(text, TypeId::TEXT, Reason::Builtin(Builtin::JsonDecode, 0))
            }
            (Some(callable @ (Callable::Builtin([Builtin::JsonDecode]) | Callable::Error)), _) => {
                return self.invoke(callable, None, args, UNKNOWN, value.span);
            }
            _ => {
                let value = self.expr(value, UNKNOWN);
                let error =
                    Diagnostic::new(Code::TypeMismatch, span, "`as` can only follow `json.decode(…)`")
                        .note("there are no casts");
                return if value.ty == TypeId::NEVER {
                    value
                } else {
                    self.fail(self.advise(error, &value, ty))
                };
            }
        };
        if ty == TypeId::NEVER {
            return self.placeholder(span);
        }
        if let Some(interface) = self.program.interface_within(ty) {
            let message = format!("JSON cannot be decoded as the interface `{}`", self.type_name(interface));
            let help = "decode into a class, or into a union with a variant for each case";
            let error = Diagnostic::new(Code::TypeMismatch, target.span, message).help(help);
            self.report(if interface == ty { error } else { error.label("this holds one") });
        }
        self.program.note_decoded(target, &mut self.diagnostics);
        // Defaults run, and they can call anything.
        self.flow.disturb();
        let ty = self.program.types.optional(ty);
        self.node(ExprKind::Call { callee: Callee::Builtin(Builtin::JsonDecode), args: vec![text] }, ty, span)
    }

    /// What a callee that is spelled `decode` turns out to be.
    fn decoder(&mut self, callee: &'a ast::Expr<'a>) -> Option<Callable> {
        match callee.kind {
            ast::ExprKind::Field { object, name: name @ ast::Name { text: "decode", .. } } => {
                let qualifier = self.call_qualifier(object, name.text)?;
                Some(self.qualified_callable(qualifier, *name, None))
            }
            ast::ExprKind::Name(text @ "decode") => {
                let name = ast::Name { text, span: callee.span };
                self.declared_callable(name, None).or_else(|| Some(self.distant_callable(name)))
            }
            _ => None,
        }
    }
}
