//! `replace` and `swap`, which overwrite whole places and so need their exact types.

use wo_format::types::{Passing, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::with_forms;
use crate::body::Checker;
use crate::body::convert::Reason;
use crate::body::shape::{is_place, narrowing_of, without_narrowing};
use crate::typed::*;

impl<'a> Checker<'_, 'a> {
    /// `replace(place, new)` and `swap(a, b)`, whose places are taken as they are declared, whatever is narrowed.
    pub(super) fn exchange(
        &mut self,
        builtin: Builtin,
        first: &'a ast::Expr<'a>,
        second: &'a ast::Expr<'a>,
        span: Span,
    ) -> Expr {
        let (place, narrowing) = self.exchanged_place(builtin, first);
        let mut args = if builtin == Builtin::Replace {
            let new = self.expr(second, Some(place.ty));
            if self.is_optional(new.ty) {
                self.keep_optional(&place);
            }
            let new = if place.ty == TypeId::NEVER {
                new
            } else {
                self.coerce(new, place.ty, Reason::Builtin(builtin, 1))
            };
            vec![place, new]
        } else {
            let other = self.exchanged_place(builtin, second);
            self.match_swapped([(place, narrowing), other])
        };
        if args.iter().any(|arg| arg.ty == TypeId::NEVER) {
            return self.abandon(args, span);
        }
        self.recheck_all(&mut args);
        let was_narrowed = self.is_optional(args[0].ty) && self.flow.narrowing(&args[0]).is_some();
        let (places, ty) = if builtin == Builtin::Swap { (2, TypeId::UNIT) } else { (1, args[0].ty) };
        args[..places].iter().for_each(|place| self.lend_exclusively(place, None));
        if builtin == Builtin::Replace && matches!(args[1].kind, ExprKind::Wrap(_)) {
            self.note_store(&args[0], Some(NilCheck::Proved), span);
        }
        let call = self.node(ExprKind::Call { callee: Callee::Builtin(builtin), args }, ty, span);
        if was_narrowed && builtin == Builtin::Replace { self.unwrap(call, NilCheck::Bounds) } else { call }
    }

    /// The place, and its narrowing if it has one.
    fn exchanged_place(&mut self, builtin: Builtin, syntax: &'a ast::Expr<'a>) -> (Expr, Option<NilCheck>) {
        let place = self.expr(syntax, None);
        if place.ty != TypeId::NEVER && !is_place(&place) {
            let message = format!("`{}` needs a variable, a field or an element here", builtin.path());
            return (
                self.fail(with_forms(
                    Diagnostic::new(Code::BuiltinArguments, place.span, message),
                    &[builtin],
                )),
                None,
            );
        }
        let narrowing = narrowing_of(&place);
        let place = self.slot(without_narrowing(place));
        let is_alias = self.program.types.passing(place.ty) == Passing::Moves;
        let place = if is_alias { self.settle(place) } else { place };
        let narrowing = narrowing.filter(|_| self.is_optional(place.ty));
        (place, narrowing)
    }

    fn match_swapped(&mut self, places: [(Expr, Option<NilCheck>); 2]) -> Vec<Expr> {
        let differ = places[0].0.ty != places[1].0.ty;
        let [a, b] = places.map(|(place, narrowing)| match narrowing {
            Some(check) if differ => self.unwrap(place, check),
            None if differ => self.settle(place),
            _ => place,
        });
        if a.ty != b.ty && a.ty != TypeId::NEVER && b.ty != TypeId::NEVER {
            [&a, &b].into_iter().for_each(|place| self.keep_optional(place));
            let code = if self.common_type(a.ty, b.ty).is_some() {
                Code::TypeMismatch
            } else {
                Code::BuiltinArguments
            };
            let (left, right) = (self.type_name(a.ty), self.type_name(b.ty));
            let message = format!("`swap` needs two places of exactly one type, not `{left}` and `{right}`");
            let error = Diagnostic::new(code, b.span, message).related(a.span, format!("this is `{left}`"));
            return vec![a, self.fail(error.label(format!("this is `{right}`")))];
        }
        vec![a, b]
    }
}
