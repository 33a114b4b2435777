//! `let` and assignment, and the aliases that they make.

use wo_format::types::{Passing, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::convert::{Reason, Untested, narrowing_of, without_narrowing};
use super::places::{is_place, root, unconverted};
use super::scope::Role;
use super::{Checker, UNKNOWN};
use crate::typed::*;
use crate::writes::{Fields, Overwrite, Question};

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
        let mut narrowing = narrowing_of(&value).filter(|_| annotation.is_none());
        // A copy of a narrowed value is a T, unless it has to be able to hold nil: then it is a narrowed `?T` itself.
        let stays_optional = narrowing == Some(NilCheck::Bounds) || self.optional_lets.contains(&name.span);
        if narrowing.is_some() && stays_optional {
            value = without_narrowing(value);
            ty = value.ty;
        }
        let owner = self.aliased_owner(&value);
        let role = if annotation.is_none() && self.is_lookup(&value) {
            Role::Lookup(owner)
        } else if narrowing.take_if(|_| !stays_optional).is_some() {
            Role::Narrowed(owner)
        } else {
            owner.map_or(Role::Variable, Role::Alias)
        };
        let local = self.scope.declare(name, ty, role);
        self.scope[local].is_alias = self.is_borrowed(&value);
        if let Some(check) = narrowing {
            self.narrow_local(local, check);
        }
        self.note_alias(local, &value);
        StmtKind::Let { local, value }
    }

    /// The local that binding this value would make an alias into.
    pub(super) fn aliased_owner(&self, value: &Expr) -> Option<LocalId> {
        let local = root(value).filter(|_| self.is_borrowed(value))?;
        Some(self.scope.owner(local))
    }

    /// Whether the value moves, and may lie in a place that it cannot move out of.
    fn is_borrowed(&self, value: &Expr) -> bool {
        self.moves(value)
            && match &unconverted(value).kind {
                ExprKind::Local(local) => match self.scope[*local].role {
                    Role::Param(mode) => mode != Mode::Take,
                    Role::Receiver => true,
                    _ => self.scope[*local].is_alias,
                },
                ExprKind::Coalesce(operands) => operands.iter().any(|operand| self.is_borrowed(operand)),
                _ => is_place(value),
            }
    }

    /// A `@gc` object that is only now becoming an interface is still copied.
    fn moves(&self, value: &Expr) -> bool {
        self.program.types.passing(unconverted(value).ty) == Passing::Moves
    }

    /// Writes through `local` may now reach whichever place `value` stands for.
    fn note_alias(&mut self, local: LocalId, value: &Expr) {
        let Some(callee) = self.function.map(Callee::Function) else { return };
        let overwrite = match self.program.types.passing(value.ty) {
            Passing::Moves => Overwrite::Anything,
            Passing::Shared => Overwrite::Nothing,
            Passing::Plain | Passing::Counted => return,
        };
        for (source, unfit) in self.sources(value) {
            self.note_use(source, overwrite, Some((callee, local)), source.span);
            if let Some(overwrite) = unfit.filter(|_| self.scope[local].is_alias && self.moves(source))
                && let Some(write) = self.ask(Question { callee, local, fields: Fields::new(), overwrite })
            {
                self.report(self.replaced_as_other_type(source, value.ty, write));
            }
        }
    }

    /// The places that a value may stand for. With each, the mildest overwrite with a value of this type that the place
    /// could not hold.
    pub(super) fn sources<'e>(
        &self,
        value: &'e Expr,
    ) -> impl Iterator<Item = (&'e Expr, Option<Overwrite>)> + use<'e> {
        let mut found = smallvec::SmallVec::<_, 1>::new();
        self.find_sources(value, value.ty, &mut |source, unfit| found.push((source, unfit)));
        found.into_iter()
    }

    fn find_sources<'e>(
        &self,
        value: &'e Expr,
        ty: TypeId,
        found: &mut dyn FnMut(&'e Expr, Option<Overwrite>),
    ) {
        let inner = unconverted(value);
        match &inner.kind {
            ExprKind::Coalesce(operands) => {
                operands.iter().for_each(|operand| self.find_sources(operand, ty, found))
            }
            ExprKind::Switch(_) | ExprKind::Try(_) | ExprKind::Block(_) => {
                Node::Expr(inner).for_each_child(&mut |part| {
                    if let Node::Block(Block { value: Some(value), .. }) = part {
                        self.find_sources(value, ty, found);
                    }
                })
            }
            _ if is_place(inner) => {
                let refuses_nil = !self.is_optional(inner.ty) || self.is_lookup(inner);
                let unfit = if self.required(inner.ty) != self.required(ty) {
                    Some(Overwrite::NotNil)
                } else {
                    (self.is_optional(ty) && refuses_nil).then_some(Overwrite::Anything)
                };
                found(value, unfit);
            }
            _ => {}
        }
    }

    pub(super) fn replaced_as_other_type(&self, place: &Expr, ty: TypeId, write: Span) -> Diagnostic {
        let inner = unconverted(place);
        let own =
            if self.is_lookup(inner) && self.is_optional(ty) { self.required(inner.ty) } else { inner.ty };
        let (own, wanted) = (self.type_name(own), self.type_name(ty));
        let message = format!("{} is `{own}`, but may be replaced by any `{wanted}`", self.quote(place.span));
        Diagnostic::new(Code::TypeMismatch, place.span, message).related(write, "replaced here").help(
            format!("a place that is wholly replaced must have exactly that type: declare it as `{wanted}`"),
        )
    }

    /// A local that took its type from a narrowed value is about to be treated as optional, so it has to be.
    pub(super) fn keep_optional(&mut self, place: &Expr) {
        if let ExprKind::Local(local) = place.kind
            && matches!(self.scope[local].role, Role::Narrowed(_))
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
                if self.scope[local].role == Role::Variable && self.is_borrowed(&value) {
                    self.scope[local].role = Role::Alias(self.aliased_owner(&value).unwrap_or(local));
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
