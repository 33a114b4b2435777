//! Aliases and `mut` arguments: which places each stands for, and that those can hold whatever is put in them.

use smallvec::SmallVec;
use wo_format::types::{Passing, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::Checker;
use super::scope::Role;
use super::shape::{is_place, root, unconverted};
use crate::typed::*;
use crate::writes::{Fields, Overwrite, Question};

impl<'a> Checker<'_, 'a> {
    /// The local that binding this value would make an alias into.
    pub(super) fn aliased_owner(&self, value: &Expr) -> Option<LocalId> {
        let local = root(value).filter(|_| self.is_borrowed(value))?;
        Some(self.scope.owner(local))
    }

    /// Whether the value moves, and may lie in a place that it cannot move out of.
    pub(super) fn is_borrowed(&self, value: &Expr) -> bool {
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

    /// Declares a loop variable or a payload binding, which is an alias into `subject` if there is one.
    pub(super) fn bind_part(&mut self, name: ast::Name<'a>, ty: TypeId, subject: Option<&Expr>) -> LocalId {
        let local = self.scope.declare(name, ty, Role::Variable);
        if let Some(subject) = subject {
            self.scope[local].is_alias = self.program.types.passing(ty) == Passing::Moves;
            self.scope[local].owner = self.aliased_owner(subject).or(root(subject)).or(Some(local));
        }
        local
    }

    /// Writes through `local` may now reach whichever place `value` stands for.
    pub(super) fn note_alias(&mut self, local: LocalId, value: &Expr) {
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

    /// Passes a `mut` argument to a parameter, or else to a builtin that replaces it.
    pub(super) fn lend_exclusively(&mut self, value: &Expr, param: Option<(Callee, LocalId)>) {
        for (place, unfit) in self.sources(value) {
            self.check_writable(place);
            self.note_use(place, Overwrite::Anything, param, place.span);
            self.note_mut_argument(place);
            let unfit = if self.is_recoded(place, value.ty) { Some(Overwrite::NotNil) } else { unfit };
            let Some(overwrite) = unfit else { continue };
            let write = match param {
                Some((callee, local)) => {
                    self.ask(Question { callee, local, fields: Fields::new(), overwrite })
                }
                None => Some(value.span),
            };
            if let Some(write) = write {
                self.report(self.replaced_as_other_type(place, value.ty, write));
            }
        }
    }

    /// A number or a Bool is stored differently once it is optional, so a place that is passed as the other is copied.
    fn is_recoded(&self, place: &Expr, passed_as: TypeId) -> bool {
        let place = unconverted(place);
        let is_wrapped_entry = matches!(place.kind, ExprKind::Lookup { .. }) && self.is_lookup(place);
        let stored = if is_wrapped_entry { self.required(place.ty) } else { place.ty };
        stored != passed_as && self.program.types.passing(self.required(passed_as)) == Passing::Plain
    }

    /// The places that a value may stand for. With each, the mildest overwrite with a value of this type that the place
    /// could not hold.
    fn sources<'e>(&self, value: &'e Expr) -> impl Iterator<Item = (&'e Expr, Option<Overwrite>)> + use<'e> {
        let mut found = SmallVec::<_, 1>::new();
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
            // A `json.Value` that stands for a Text is encoded by a call which has no source of its own.
            ExprKind::Call { callee: Callee::Builtin(Builtin::JsonEncode), args }
                if args[0].span == inner.span =>
            {
                self.find_sources(&args[0], ty, found)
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

    fn replaced_as_other_type(&self, place: &Expr, ty: TypeId, write: Span) -> Diagnostic {
        let inner = unconverted(place);
        let own =
            if self.is_lookup(inner) && self.is_optional(ty) { self.required(inner.ty) } else { inner.ty };
        let (own, wanted) = (self.type_name(own), self.type_name(ty));
        let message = format!("{} is `{own}`, but may be replaced by any `{wanted}`", self.quote(place.span));
        Diagnostic::new(Code::TypeMismatch, place.span, message).related(write, "replaced here").help(
            format!("a place that is wholly replaced must have exactly that type: declare it as `{wanted}`"),
        )
    }
}
