//! Records places, and the aliases that point at them.

use wo_check::typed::{Expr, ExprKind, LocalId};
use wo_format::types::Passing;
use wo_syntax::Span;

use super::recorder::Recorder;
use super::{Intent, Loan, MentionKind, Operand, Operation, Place};
use crate::path::{Known, Step};
use crate::{Role, Site, shape};

/// Where a place starts, once its indexes have been evaluated.
#[derive(Clone, Copy)]
pub(super) struct Start {
    /// `None` for a temporary.
    pub variable: Option<LocalId>,
    pub in_shared_object: bool,
    span: Span,
    reads: Reads,
}

/// How much of the variable is read to get to the place.
#[derive(Clone, Copy)]
enum Reads {
    Whole,
    Field(u32, Span),
    /// The method that is called decides.
    Nothing,
}

impl Start {
    pub fn as_receiver(self) -> Self {
        match self.reads {
            Reads::Whole => Self { reads: Reads::Nothing, ..self },
            _ => self,
        }
    }
}

impl<'a> Recorder<'a, '_> {
    /// Evaluates what a place depends on, without finding it yet.
    pub(super) fn evaluate_parts(&mut self, expr: &'a Expr) -> Start {
        let expr = shape::unconverted(self.types, expr);
        if let Some((container, index)) = shape::container(expr) {
            let mut start = self.evaluate_parts(container);
            index.iter().for_each(|index| self.evaluate(index));
            start.in_shared_object |= shape::is_shared_field(self.types, expr);
            if let (Reads::Whole, ExprKind::Field { field, .. }) = (start.reads, &expr.kind) {
                start.reads = Reads::Field(*field, expr.span);
            }
            return start;
        }
        let variable = match expr.kind {
            ExprKind::Local(local) => Some(local),
            _ if shape::alternatives(self.types, expr).is_some() => Some(self.unnamed_alias(expr, false)),
            _ => {
                self.evaluate(expr);
                None
            }
        };
        Start { variable, in_shared_object: false, span: expr.span, reads: Reads::Whole }
    }

    /// Uses the variable that a place starts from, and gives the position of that.
    pub(super) fn reach(&mut self, start: Start) -> u32 {
        let Some(variable) = start.variable else { return self.flow.graph.tick() };
        if self.facts[variable].role == Role::Receiver && self.is_moving(variable) {
            match start.reads {
                Reads::Whole => self.flow.receiver_reads.push((None, start.span)),
                Reads::Field(field, span) => self.flow.receiver_reads.push((Some(field), span)),
                Reads::Nothing => {}
            }
        }
        self.mention(variable, MentionKind::Use, start.span)
    }

    pub(super) fn find(&mut self, expr: &'a Expr, start: Start) -> Place<'a> {
        let mut steps = Vec::new();
        let mut part = shape::unconverted(self.types, expr);
        while let Some((container, index)) = shape::container(part) {
            let site = Site::Step(part.id);
            steps.push(match (&part.kind, index) {
                (ExprKind::Field { field, .. }, _) => Step::Field(container.ty, *field),
                (ExprKind::ValueAt { .. }, _) | (_, None) => Step::Index(site, Known::Nothing),
                (_, Some(index)) => Step::Index(site, self.known(index)),
            });
            if shape::is_shared_field(self.types, part) {
                break;
            }
            part = shape::unconverted(self.types, container);
        }
        steps.reverse();
        Place {
            expr,
            ty: shape::slot_type(self.types, expr),
            base: start.variable.filter(|_| !start.in_shared_object),
            in_shared_object: start.in_shared_object,
            steps,
            at: self.reach(start),
        }
    }

    fn known(&self, index: &'a Expr) -> Known<'a> {
        match &index.kind {
            ExprKind::Int(number) => Known::Number(*number),
            ExprKind::Bool(truth) => Known::Number((*truth).into()),
            ExprKind::Variant { variant, .. } => Known::Number((*variant).into()),
            ExprKind::Text(text) => Known::Text(text),
            ExprKind::Local(local) => Known::Variable(*local, self.assignments(*local)),
            ExprKind::Unwrap { value, .. } => self.known(value),
            _ => Known::Nothing,
        }
    }

    /// A variable as a place, without reading it.
    pub(super) fn whole(&mut self, expr: &'a Expr, variable: LocalId) -> Place<'a> {
        let at = self.flow.graph.tick();
        Place { expr, ty: expr.ty, base: Some(variable), in_shared_object: false, steps: Vec::new(), at }
    }

    pub(super) fn write(&mut self, place: Place<'a>, intent: Intent, span: Span) {
        if place.base.is_some() {
            let operands = vec![Operand { place, intent, after: self.flow.operations.len() }];
            let at = self.flow.graph.tick();
            self.flow.operations.push(Operation { at, span, callee: None, operands });
        }
    }

    /// Notes that a whole variable is a `mut` argument. Whether the callee replaces it is not known yet.
    pub(super) fn lend(&mut self, variable: LocalId) {
        if matches!(self.facts[variable].role, Role::Owned | Role::Shared) {
            self.change(variable);
        }
    }

    /// A loop variable needs a count of its own only if an element of its type is overwritten during the loop.
    pub(super) fn note_overwritten(&mut self, place: &Expr) {
        let place = shape::unconverted(self.types, place);
        let is_element = shape::container(place).is_some() && !matches!(place.kind, ExprKind::Field { .. });
        let ty = shape::slot_type(self.types, place);
        if is_element && self.types.passing(ty) != Passing::Plain {
            for (_, variable) in self.loops.iter().filter_map(|turn| turn.subject) {
                self.facts[variable].disturbed |= self.facts[variable].ty == ty;
            }
        }
    }

    /// Whether an alias can be pointed at this value.
    pub(super) fn can_be_aliased(&self, value: &Expr) -> bool {
        let inner = shape::unconverted(self.types, value);
        match shape::alternatives(self.types, inner) {
            Some(operands) => operands.iter().any(|operand| self.can_be_aliased(operand)),
            None => shape::moves(self.types, inner) && shape::is_place(self.types, inner),
        }
    }

    pub(super) fn unnamed_alias(&mut self, value: &'a Expr, is_loop: bool) -> LocalId {
        let alias = self.declare_unnamed(value.ty, Role::Alias, value.span);
        self.facts.unnamed.insert(value.id, alias);
        self.point(alias, value, is_loop);
        alias
    }

    pub(super) fn point(&mut self, alias: LocalId, value: &'a Expr, is_loop: bool) {
        let Some(operands) = shape::alternatives(self.types, value) else {
            let place = self.aliased_place(value);
            return self.loan(alias, place, value.span, is_loop);
        };
        let join = self.label();
        for (position, operand) in operands.iter().enumerate() {
            let place = self.aliased_place(operand);
            let absent = self.label();
            if position + 1 < operands.len() {
                self.link(absent);
                self.split();
            }
            self.loan(alias, place, operand.span, is_loop);
            self.link(join);
            self.enter(absent);
        }
        self.enter(join);
    }

    fn aliased_place(&mut self, value: &'a Expr) -> Option<Place<'a>> {
        if matches!(value.kind, ExprKind::Nil) {
            return None;
        }
        let start = if shape::moves(self.types, value) {
            self.evaluate_parts(value)
        } else {
            // A `@gc` reference is copied into a temporary.
            self.evaluate(value);
            let temporary = self.declare_unnamed(value.ty, Role::Temporary, value.span);
            return Some(self.whole(value, temporary));
        };
        let mut place = self.find(value, start);
        if place.base.is_none() && !place.in_shared_object {
            place.base = Some(self.declare_unnamed(value.ty, Role::Temporary, start.span));
        }
        Some(place)
    }

    fn loan(&mut self, alias: LocalId, place: Option<Place<'a>>, span: Span, is_loop: bool) {
        let at = self.mention(alias, MentionKind::Define, span);
        self.flow.loans.push(Loan { alias, place, at, span, is_loop });
    }

    /// Declares a loop variable or a payload binding: an alias if its type moves and its subject is only borrowed.
    pub(super) fn bind_part(&mut self, local: LocalId, subject: Option<(LocalId, &'a Expr)>, step: Step<'a>) {
        let Some((subject, expr)) = subject else { return self.declare_owned(local) };
        let at = self.mention(subject, MentionKind::Use, expr.span);
        if !self.is_moving(local) {
            return self.declare_owned(local);
        }
        self.declare(local, Role::Alias);
        let ty = self.facts[local].ty;
        let place = Place { expr, ty, base: Some(subject), in_shared_object: false, steps: vec![step], at };
        self.loan(local, Some(place), self.facts[local].span, false);
    }
}
