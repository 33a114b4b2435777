//! How tests, writes and calls start and end narrowings.

use wo_format::types::{Passing, Type, TypeId};
use wo_syntax::Span;

use super::{Facts, PathId, PathSet, Step};
use crate::body::Checker;
use crate::body::scope::Role;
use crate::body::shape::{container_mut, field_path, unconverted};
use crate::typed::{Callee, Expr, ExprKind, LocalId, Mode, NilCheck};
use crate::writes::{Assumption, Overwrite, Question, Use};

impl Checker<'_, '_> {
    /// None if the place is not a local or a field path.
    fn path(&mut self, place: &Expr) -> Option<PathId> {
        match &unconverted(place).kind {
            ExprKind::Local(local) => Some(self.flow.intern(Step::Local(*local), true)),
            ExprKind::Field { object, field } => {
                let parent = self.path(object)?;
                // What a plain parameter owns is read-only for the whole call.
                let is_private = self.scope[self.flow.paths[parent.index()].root].role
                    == Role::Param(Mode::Borrow)
                    && self.flow.private.contains(parent)
                    && !self.program.is_gc(object.ty);
                let count = self.flow.paths.len();
                let path = self.flow.intern(Step::Field(parent, *field), is_private);
                if path.index() == count {
                    self.flow.ending_in.entry((object.ty, *field)).or_default().push(path);
                }
                Some(path)
            }
            _ => None,
        }
    }

    /// What holds once `place` has been found not to be nil.
    pub(in crate::body) fn facts_if_not_nil(&mut self, place: &Expr) -> Facts {
        let mut facts = self.flow.facts.clone();
        if self.is_optional(place.ty)
            && let Some(path) = self.path(place)
        {
            facts.narrowed.set(path, true);
            facts.proved.set(path, true);
        }
        facts
    }

    pub(in crate::body) fn narrow_local(&mut self, local: LocalId, check: NilCheck) {
        let path = self.flow.intern(Step::Local(local), true);
        self.flow.set(path, Some(check));
    }

    /// Reads a local or a field, as a T if it is narrowed.
    pub(in crate::body) fn read(&mut self, place: Expr) -> Expr {
        if self.is_optional(place.ty)
            && let Some(check) = self.flow.narrowing(&place)
        {
            return self.unwrap(place, check);
        }
        place
    }

    /// A place may be found only after the operands that follow it have run, so what they disturbed must be checked.
    pub(in crate::body) fn recheck(&self, mut place: &mut Expr) {
        loop {
            if let ExprKind::Unwrap { value, check: check @ NilCheck::Proved } = &mut place.kind {
                *check = self.flow.narrowing(value).unwrap_or(NilCheck::Bounds);
            }
            match container_mut(place) {
                Some(container) => place = container,
                None => return,
            }
        }
    }

    /// `place` is given a value, which `narrowing` says is not nil, or is none if it may be.
    pub(in crate::body) fn note_store(&mut self, place: &Expr, narrowing: Option<NilCheck>, span: Span) {
        if !self.can_be_on_path(place.ty) {
            return;
        }
        if !matches!(place.kind, ExprKind::Local(_)) {
            self.flow.disturb();
        }
        let narrows = narrowing.is_some() && self.is_optional(place.ty);
        let Some(path) = (if narrows { self.path(place) } else { self.flow.find(place) }) else { return };
        self.flow.end_inside(path, span);
        if narrows { self.flow.set(path, narrowing) } else { self.flow.end(path, span) }
    }

    /// `nil` stored in a field ends the narrowing of that field wherever it may be the same object's.
    pub(in crate::body) fn note_nil_store(&mut self, place: &Expr, span: Span) {
        let (ExprKind::Field { object, field }, Some((root, _))) = (&place.kind, field_path(place)) else {
            return;
        };
        for path in self.flow.ending_in.get(&(object.ty, *field)).cloned().unwrap_or_default() {
            let other = self.flow.paths[path.index()].root;
            if other != root
                && self.flow.facts.narrowed.contains(path)
                && (self.program.is_gc(object.ty) || self.scope.owner(other) == self.scope.owner(root))
            {
                self.flow.end(path, span);
                self.flow.end_inside(path, span);
            }
        }
    }

    /// `place` is passed as a `mut` argument.
    pub(in crate::body) fn note_mut_argument(&mut self, place: &Expr) {
        if !self.can_be_on_path(place.ty) {
            return;
        }
        if self.may_be_optional_alias(place) {
            // It may stand for the whole of another local.
            self.flow.facts.proved = PathSet::default();
        }
        self.flow.disturb();
        if let Some(path) = self.flow.find(place) {
            self.flow.end_inside(path, place.span);
            if self.is_optional(place.ty) {
                self.flow.end(path, place.span);
            }
        }
    }

    fn may_be_optional_alias(&self, place: &Expr) -> bool {
        matches!(place.kind, ExprKind::Local(_))
            && self.is_optional(place.ty)
            && self.program.types.passing(place.ty) == Passing::Moves
    }

    /// `place` is a receiver or a plain argument, through which the callee may still write fields.
    pub(in crate::body) fn note_shared_argument(&mut self, place: &Expr, callee: Callee, param: LocalId) {
        let path = self.flow.find(place).filter(|path| !self.flow.paths[path.index()].children.is_empty());
        let Some(path) = path else { return };
        let Some(writes) = &mut self.writes else {
            return self.assumptions.push(Assumption::Untouched(callee, param));
        };
        for (inner, fields) in self.flow.narrowed_inside(path, writes.touched(callee, param)) {
            if let Some(write) =
                self.ask(Question { callee, local: param, fields, overwrite: Overwrite::Anything })
            {
                self.flow.end(inner, write);
            }
        }
    }

    /// Adds to what this function's own callers can ask about.
    pub(in crate::body) fn note_use(
        &mut self,
        place: &Expr,
        overwrite: Overwrite,
        lent_to: Option<(Callee, LocalId)>,
        span: Span,
    ) {
        let Some((local, fields)) = field_path(place) else { return };
        let is_unwrapped = matches!(place.kind, ExprKind::Unwrap { .. });
        let overwrite = if is_unwrapped { overwrite.min(Overwrite::NotNil) } else { overwrite };
        self.uses.push(Use { local, fields, overwrite, lent_to, span });
    }

    /// Whether a place of this type can be narrowed, or can hold one that is.
    pub(in crate::body) fn can_be_on_path(&self, ty: TypeId) -> bool {
        matches!(self.program.types[ty], Type::Optional(_) | Type::Class(_) | Type::Interface(_))
    }
}
