//! `let` and assignment.

use wo_format::types::TypeId;
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::convert::{Reason, Untested};
use super::scope::{Binding, Role};
use super::shape::{is_place, narrowing_of, unconverted, without_narrowing};
use super::{Checker, UNKNOWN};
use crate::typed::*;
use crate::writes::Overwrite;

impl<'a> Checker<'_, 'a> {
    /// The value of a `let` or a `const`, and its type.
    pub(super) fn initial_value(
        &mut self,
        annotation: Option<&'a ast::Type<'a>>,
        value: &'a ast::Expr<'a>,
    ) -> (Expr, TypeId) {
        if let Some(annotation) = annotation {
            let ty = self.program.resolve_type(annotation, &mut self.diagnostics);
            return (self.expect(value, ty, Reason::Declared(annotation.span)), ty);
        }
        let mut value = self.value(value, None);
        if value.ty == TypeId::NIL {
            let error =
                Diagnostic::new(Code::CannotLower, value.span, "nothing says what type this `nil` has");
            value = self.fail(error.help("give it one, as in `let x: ?Int = nil`"));
        }
        let ty = value.ty;
        (value, ty)
    }

    pub(super) fn let_stmt(
        &mut self,
        name: ast::Name<'a>,
        annotation: Option<&'a ast::Type<'a>>,
        value: &'a ast::Expr<'a>,
    ) -> StmtKind {
        let (mut value, mut ty) = self.initial_value(annotation, value);
        let narrowing = narrowing_of(&value).filter(|_| annotation.is_none());
        // A copy of a narrowed value is a T, unless it has to be able to hold nil: then it is a narrowed `?T` itself.
        let kept_narrowing =
            narrowing.filter(|&check| check == NilCheck::Bounds || self.optional_lets.contains(&name.span));
        if kept_narrowing.is_some() {
            value = without_narrowing(value);
            ty = value.ty;
        }
        let role = if annotation.is_none() && self.is_lookup(&value) {
            Role::Lookup
        } else if narrowing.is_some() && kept_narrowing.is_none() {
            Role::Narrowed
        } else {
            Role::Variable
        };
        let local = self.scope.declare(name, ty, role);
        if self.is_borrowed(&value) {
            self.scope[local].is_alias = true;
            self.scope[local].owner = self.aliased_owner(&value);
        }
        if let Some(check) = kept_narrowing {
            self.narrow_local(local, check);
        }
        self.note_alias(local, &value);
        StmtKind::Let { local, value }
    }

    /// A local that took its type from a narrowed value is about to be treated as optional, so it has to be.
    pub(super) fn keep_optional(&mut self, place: &Expr) {
        if let ExprKind::Local(local) = place.kind
            && self.scope[local].role == Role::Narrowed
        {
            self.optional_lets.insert(self.scope[local].span);
        }
    }

    /// The left side of an assignment, as it would be read.
    fn target(&mut self, syntax: &'a ast::Expr<'a>) -> Expr {
        let place = self.expr(syntax, UNKNOWN);
        if place.ty == TypeId::NEVER || is_place(&place) {
            return self.slot(place);
        }
        let message = format!("{} is a constant, and cannot be assigned", self.quote(syntax.span));
        self.fail(
            Diagnostic::new(Code::TypeMismatch, syntax.span, message).help("declare a variable with `let`"),
        )
    }

    pub(super) fn assignment(
        &mut self,
        place: &'a ast::Expr<'a>,
        value: &'a ast::Expr<'a>,
        span: Span,
    ) -> StmtKind {
        let place = without_narrowing(self.target(place));
        let value = self.expr(value, Some(place.ty));
        if self.is_optional(value.ty) && !self.is_lookup(&value) {
            self.keep_optional(&place);
        }
        let reason = match &place.kind {
            ExprKind::Local(local) => Reason::Declared(self.scope[*local].span),
            ExprKind::Field { object, field } => self
                .program
                .field_syntax(object.ty, *field)
                .map_or(Reason::Evident, |field| Reason::Declared(field.ty.span)),
            _ => Reason::Evident,
        };
        let narrowing = narrowing_of(&value).or((!self.is_optional(value.ty)).then_some(NilCheck::Proved));
        let value = self.coerce(value, place.ty, reason);
        self.store(place, value, narrowing, span)
    }

    /// `narrowing` says that the value is not nil.
    pub(super) fn store(
        &mut self,
        mut place: Expr,
        value: Expr,
        narrowing: Option<NilCheck>,
        span: Span,
    ) -> StmtKind {
        if place.ty == TypeId::NEVER {
            return StmtKind::Expr(place);
        }
        self.recheck(&mut place);
        self.check_writable(&place);
        self.note_store(&place, narrowing, span);
        if matches!(value.kind, ExprKind::Nil) {
            self.note_nil_store(&place, span);
        }
        let concerns_callers = match place.kind {
            ExprKind::Local(local) => {
                self.note_alias(local, &value);
                let Binding { role, owner, .. } = self.scope[local];
                if role == Role::Variable && owner.is_none() && self.is_borrowed(&value) {
                    self.scope[local].owner = self.aliased_owner(&value).or(Some(local));
                }
                self.is_callers_place(local)
            }
            _ => self.can_be_on_path(place.ty),
        };
        if concerns_callers {
            let overwrite = match (narrowing, &place.kind) {
                // A checked path is copied as it is, nil or not, and the caller's own place may be a T.
                (None, _) | (Some(NilCheck::Bounds), ExprKind::Local(_)) => Overwrite::Anything,
                (Some(_), _) => Overwrite::NotNil,
            };
            self.note_use(&place, overwrite, None, span);
        }
        StmtKind::Assign { place, value }
    }

    fn is_callers_place(&self, local: LocalId) -> bool {
        matches!(self.scope[local].role, Role::Param(Mode::Mut) | Role::Receiver)
    }

    /// `place += value` and so on.
    pub(super) fn update(
        &mut self,
        place: &'a ast::Expr<'a>,
        op: ArithmeticOp,
        value: &'a ast::Expr<'a>,
        span: Span,
    ) -> StmtKind {
        let place = self.target(place);
        let mut place = self.require(place, Untested::Used);
        let value = self.operand(value, Untested::Used);
        if self.operation_type(op, place.ty, place.span, &value) == TypeId::NEVER {
            return StmtKind::Expr(self.abandon([place, value], span));
        }
        self.recheck(&mut place);
        self.check_writable(&place);
        if matches!(unconverted(&place).kind, ExprKind::Local(local) if self.is_callers_place(local)) {
            self.note_use(&place, Overwrite::NotNil, None, span);
        }
        StmtKind::Update { place, op, value }
    }
}
