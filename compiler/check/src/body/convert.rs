//! Conversions between types, and the messages for when there is none.

use wo_format::types::{Type, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::scope::Role;
use super::shape::{field_path, without_narrowing};
use super::{Checker, Hint};
use crate::typed::*;

/// Why a value has to be of some type.
#[derive(Clone, Copy)]
pub enum Reason {
    /// The code around it shows why.
    Evident,
    Declared(Span),
    /// An earlier element, arm or operand has that type.
    Earlier(Span),
    /// It stands in for this other value, when that is nil.
    Fallback(Span),
    Condition,
    /// It is the `index`th argument of a builtin.
    Builtin(Builtin, usize),
}

/// What is done with an optional value that should have been tested.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Untested {
    Used,
    /// A field, a method or an element is reached through it.
    Accessed,
    /// It goes to `${}` or to a builtin, which is only a warning.
    Tolerated,
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn is_optional(&self, ty: TypeId) -> bool {
        matches!(self.program.types[ty], Type::Optional(_))
    }

    pub(super) fn accepts_nil(&self, ty: TypeId) -> bool {
        self.is_optional(ty) || ty == TypeId::JSON
    }

    pub(super) fn required(&self, ty: TypeId) -> TypeId {
        self.program.types.required(ty)
    }

    pub(super) fn expect(&mut self, syntax: &'a ast::Expr<'a>, ty: TypeId, reason: Reason) -> Expr {
        let value = self.expr(syntax, Some(ty));
        self.coerce(value, ty, reason)
    }

    /// Converts a value to `ty`, or reports why it cannot be.
    pub(super) fn coerce(&mut self, mut value: Expr, ty: TypeId, reason: Reason) -> Expr {
        self.tainted |= ty == TypeId::NEVER && self.flow.is_reachable();
        if value.ty == ty || value.ty == TypeId::NEVER || ty == TypeId::NEVER {
            return value;
        }
        if value.ty != TypeId::NIL && !self.is_optional(ty) && self.fits(self.required(value.ty), ty) {
            let tolerated = matches!(reason, Reason::Builtin(..));
            value = self.require(value, if tolerated { Untested::Tolerated } else { Untested::Used });
            if value.ty == TypeId::NEVER {
                return value;
            }
        }
        if self.fits(value.ty, ty) {
            self.convert(value, ty)
        } else {
            self.fail(self.mismatch(&value, ty, reason))
        }
    }

    /// Whether every value of type `from` converts to `to`.
    pub(super) fn fits(&mut self, from: TypeId, to: TypeId) -> bool {
        match (self.program.types[from], self.program.types[to]) {
            _ if from == to || from == TypeId::NEVER => true,
            _ if from == TypeId::NIL => self.accepts_nil(to),
            (Type::Json, Type::Text) => true,
            (Type::Optional(from), Type::Optional(to)) => self.program.satisfies(from, to),
            (_, Type::Optional(to)) => self.fits(from, to),
            _ => self.program.satisfies(from, to),
        }
    }

    /// The value's type [fits](Self::fits) `ty`.
    fn convert(&mut self, value: Expr, ty: TypeId) -> Expr {
        let span = value.span;
        let value = if self.is_optional(ty) { without_narrowing(value) } else { value };
        let kind = match value.ty {
            from if from == ty => return value,
            TypeId::NIL if matches!(value.kind, ExprKind::Nil) => ExprKind::Nil,
            TypeId::NIL => {
                let nil = Some(Box::new(self.node(ExprKind::Nil, ty, span)));
                let stmts = vec![Stmt { kind: StmtKind::Expr(value), span }];
                ExprKind::Block(Box::new(Block { stmts, value: nil, span }))
            }
            from if self.is_optional(ty) && !self.is_optional(from) => {
                ExprKind::Wrap(Box::new(self.convert(value, self.required(ty))))
            }
            TypeId::JSON => {
                ExprKind::Call { callee: Callee::Builtin(Builtin::JsonEncode), args: vec![value] }
            }
            from => {
                self.program.note_conversion(self.required(from), self.required(ty));
                ExprKind::Upcast(Box::new(value))
            }
        };
        self.node(kind, ty, span)
    }

    pub(super) fn unwrap(&mut self, value: Expr, check: NilCheck) -> Expr {
        let (ty, span) = (self.required(value.ty), value.span);
        self.node(ExprKind::Unwrap { value: Box::new(value), check }, ty, span)
    }

    /// Whether the value is optional only because a key may be missing.
    pub(super) fn is_lookup(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Lookup { map, .. } => {
                matches!(self.program.types[map.ty], Type::Map(_, stored) if stored != value.ty)
            }
            ExprKind::Local(local) => self.scope[*local].role == Role::Lookup,
            ExprKind::Coalesce(operands) => operands.last().is_some_and(|last| self.is_lookup(last)),
            _ => false,
        }
    }

    /// A lookup as a V. Anything else stays as it is.
    pub(super) fn settle(&mut self, mut value: Expr) -> Expr {
        if !self.is_lookup(&value) {
            return value;
        }
        value.kind = match value.kind {
            ExprKind::Lookup { map, key } => ExprKind::Entry { map, key },
            ExprKind::Coalesce(mut operands) => {
                let last = operands.pop().map(|last| self.settle(last));
                operands.extend(last);
                ExprKind::Coalesce(operands)
            }
            _ => return self.unwrap(value, NilCheck::Key),
        };
        Expr { ty: self.required(value.ty), ..value }
    }

    /// The same, unless the hint has room for a missing value.
    pub(super) fn settle_for(&mut self, value: Expr, hint: Hint) -> Expr {
        if hint.is_some_and(|ty| self.is_optional(ty)) { value } else { self.settle(value) }
    }

    /// The value as a T, if it is a `?T`. `nil` itself stays, for the caller to refuse.
    pub(super) fn require(&mut self, value: Expr, untested: Untested) -> Expr {
        if !self.is_optional(value.ty) || value.ty == TypeId::NIL {
            return value;
        }
        if self.is_lookup(&value) {
            return self.settle(value);
        }
        self.report(self.untested(&value, untested));
        self.unwrap(value, NilCheck::Bounds)
    }

    fn untested(&self, value: &Expr, untested: Untested) -> Diagnostic {
        let (code, consequence) = match untested {
            Untested::Used => (Code::UntestedOptional, "so it must be tested before it is used"),
            Untested::Accessed => {
                (Code::AccessThroughNil, "so it must be tested before anything in it is used")
            }
            Untested::Tolerated => (Code::UntestedArgument, "and then this traps BOUNDS"),
        };
        let mut error = Diagnostic::new(
            code,
            value.span,
            format!("{} may be nil, {consequence}", self.quote(value.span)),
        )
        .label(format!("this is `{}`", self.type_name(value.ty)));
        if let Some(write) = self.flow.ended_by(value) {
            error = error.related(write, "an earlier test no longer holds, since this may write it");
        }
        match self.excerpt(value.span).filter(|_| field_path(value).is_some()) {
            Some(text) => {
                error.help(format!("test it with `if {text} != nil`, or give a fallback with `{text} ?? …`"))
            }
            None => {
                error.help("bind it with `let` and test that against `nil`, or give a fallback with `??`")
            }
        }
    }

    fn mismatch(&self, value: &Expr, ty: TypeId, reason: Reason) -> Diagnostic {
        let (found, wanted) = (self.type_name(value.ty), self.type_name(ty));
        let (from, to) = (self.required(value.ty), self.required(ty));
        let error = |code, message| Diagnostic::new(code, value.span, message);
        let error = match reason {
            _ if self.program.could_satisfy(from, to) => {
                return self.program.unsatisfied(from, to, value.span);
            }
            Reason::Builtin(builtin, index)
                if value.ty != TypeId::NIL || builtin.signature().parameters[index].mode != Mode::Take =>
            {
                return self.advise(
                    self.wrong_argument(&[builtin], index, &format!("`{wanted}`"), value),
                    value,
                    to,
                );
            }
            Reason::Condition => {
                error(Code::TypeMismatch, format!("a condition must be `Bool`, not `{found}`"))
            }
            _ if value.ty == TypeId::NIL => error(Code::NilNotAllowed, format!("`{wanted}` cannot be nil"))
                .help(format!("only an optional type can: `?{wanted}`")),
            _ if value.ty == TypeId::UNIT => {
                error(Code::TypeMismatch, format!("expected `{wanted}`, but this gives no value"))
            }
            _ => error(Code::TypeMismatch, format!("expected `{wanted}`, found `{found}`")),
        };
        let error = match reason {
            Reason::Declared(span) => error.related(span, format!("declared as `{wanted}` here")),
            Reason::Earlier(span) => error.related(span, format!("this is `{wanted}`")),
            Reason::Fallback(span) => error.related(span, format!("this is `{wanted}` unless it is nil")),
            _ => error,
        };
        self.advise(error, value, to)
    }

    /// Adds how to turn the value into a `wanted`, if there is a usual way.
    pub(super) fn advise(&self, error: Diagnostic, value: &Expr, wanted: TypeId) -> Diagnostic {
        let x = self.excerpt(value.span).unwrap_or("…");
        let types = &self.program.types;
        let help = match (types[value.ty], types[wanted]) {
            (Type::Int, Type::Float) if x.bytes().all(|byte| byte.is_ascii_digit()) => {
                format!("write `{x}.0`")
            }
            (Type::Int, Type::Float) => format!("Int and Float never mix: write `float({x})`"),
            (Type::Float, Type::Int) => format!("Int and Float never mix: write `trunc({x})`"),
            (Type::Int | Type::Float | Type::Bool, Type::Text) => format!("write `\"${{{x}}}\"`"),
            (Type::Text, Type::Int) => format!("`parse_int({x})` gives a `?Int`"),
            (Type::Text, Type::Float) => format!("`parse_float({x})` gives a `?Float`"),
            (Type::Text, Type::Bytes) => format!("write `bytes_of_text({x})`"),
            (Type::Bytes, Type::Text) => format!("write `text_of_bytes({x})`"),
            (Type::Int, Type::Bool) => format!("write `{x} != 0`"),
            (Type::Optional(_), Type::Bool) if value.ty != TypeId::NIL => format!("write `{x} != nil`"),
            (Type::Text | Type::List(_) | Type::Map(..), Type::Bool) => format!("write `len({x}) > 0`"),
            (Type::List(_), Type::List(_)) | (Type::Map(..), Type::Map(..)) => {
                return error.note("containers are invariant: their element types must be exactly the same");
            }
            _ => return error,
        };
        error.help(help)
    }

    /// The narrowest type that both fit, if one of them leads to it.
    pub(super) fn common_type(&mut self, a: TypeId, b: TypeId) -> Option<TypeId> {
        if self.fits(b, a) {
            return Some(a);
        }
        if self.fits(a, b) {
            return Some(b);
        }
        let (left, right) = (self.required(a), self.required(b));
        let wider = if self.fits(right, left) { left } else { self.fits(left, right).then_some(right)? };
        Some(self.program.types.optional(wider))
    }

    /// Converts values that go to one place, such as the arms of a `switch`, to one type.
    pub(super) fn unify(&mut self, values: Vec<Expr>, hint: Hint) -> (Vec<Expr>, TypeId) {
        let values: Vec<Expr> = values.into_iter().map(|value| self.settle_for(value, hint)).collect();
        let mut ty = TypeId::NEVER;
        let mut reason = Reason::Evident;
        for value in &values {
            match self.common_type(ty, value.ty) {
                Some(wider) if wider == ty => {}
                Some(wider) => {
                    reason = if wider == value.ty { Reason::Earlier(value.span) } else { Reason::Evident };
                    ty = wider;
                }
                None if let Some(wanted) = hint => return self.coerce_all(values, wanted, Reason::Evident),
                None => break,
            }
        }
        // A `nil` that the destination refuses is better shown where it stands.
        if let Some(wanted) = hint
            && self.required(ty) == wanted
            && values.iter().any(|value| value.ty == TypeId::NIL)
        {
            (ty, reason) = (wanted, Reason::Evident);
        }
        if ty == TypeId::NEVER { (values, ty) } else { self.coerce_all(values, ty, reason) }
    }

    fn coerce_all(&mut self, values: Vec<Expr>, ty: TypeId, reason: Reason) -> (Vec<Expr>, TypeId) {
        (values.into_iter().map(|value| self.coerce(value, ty, reason)).collect(), ty)
    }
}
