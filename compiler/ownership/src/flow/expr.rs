//! Records expressions.

use smallvec::SmallVec;
use wo_check::typed::{Builtin, Callee, Expr, ExprKind, Mode};
use wo_format::types::{Passing, TypeId};
use wo_syntax::Span;

use super::escapes::escapes;
use super::recorder::Recorder;
use super::{Intent, Label, MentionKind, Operand, Operation};
use crate::{Role, shape};

impl<'a> Recorder<'a, '_> {
    /// An expression whose value is given away, and so moves if its type does.
    pub(super) fn consume(&mut self, expr: &'a Expr) {
        if !shape::moves(self.types, expr) {
            return self.evaluate(expr);
        }
        let expr = shape::unconverted(self.types, expr);
        match &expr.kind {
            &ExprKind::Local(local) if self.facts[local].role == Role::Owned => {
                let whole = self.whole(expr, local);
                self.write(whole, Intent::Move, expr.span);
                self.change(local);
                self.mention(local, MentionKind::Move, expr.span);
            }
            ExprKind::Coalesce(operands) => self.first_present(operands, Self::consume),
            _ if shape::is_place(self.types, expr) => {
                let start = self.evaluate_parts(expr);
                let owner =
                    start.variable.filter(|_| !start.in_shared_object).map(|owner| &self.facts[owner]);
                // A part of a temporary may be taken, since nothing else can see it go.
                if owner.is_some() || start.in_shared_object {
                    self.diagnostics.push(escapes(self.sources, self.types, expr, owner));
                }
            }
            _ => self.evaluate(expr),
        }
    }

    /// An expression whose value is copied, looked at or discarded.
    pub(super) fn evaluate(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::Bool(_)
            | ExprKind::Text(_)
            | ExprKind::Nil
            | ExprKind::EmptyMap
            | ExprKind::Error => {}
            ExprKind::Local(local) if !self.is_moving(*local) => {}
            ExprKind::Coalesce(operands) if !shape::moves(self.types, expr) => {
                self.first_present(operands, Self::evaluate);
            }
            ExprKind::Local(_)
            | ExprKind::Field { .. }
            | ExprKind::Element { .. }
            | ExprKind::Latest(_)
            | ExprKind::Entry { .. }
            | ExprKind::Lookup { .. }
            | ExprKind::ValueAt { .. }
            | ExprKind::Coalesce(_) => {
                let start = self.evaluate_parts(expr);
                self.reach(start);
            }
            ExprKind::Wrap(value)
            | ExprKind::Unwrap { value, .. }
            | ExprKind::Upcast(value)
            | ExprKind::Negate(value)
            | ExprKind::Not(value)
            | ExprKind::IsNil(value) => self.evaluate(value),
            ExprKind::List(parts) | ExprKind::Variant { payload: parts, .. } => {
                parts.iter().for_each(|part| self.consume(part));
            }
            ExprKind::Construct(fields) => fields.iter().for_each(|field| self.consume(&field.value)),
            ExprKind::Call { callee, args } => self.operation(Some(*callee), args, expr.span),
            ExprKind::Arithmetic { first, rest } => {
                self.evaluate(first);
                rest.iter().for_each(|operation| self.evaluate(&operation.operand));
            }
            ExprKind::Compare { left, right, .. } => self.operation(None, [&**left, &**right], expr.span),
            ExprKind::Concat(parts) => parts.iter().for_each(|part| self.evaluate(part)),
            ExprKind::And(_) | ExprKind::Or(_) => {
                let join = self.label();
                self.condition(expr, join, join);
                self.enter(join);
            }
            ExprKind::Switch(switch) => self.scope(expr.span, |this| this.switch(switch, expr.ty)),
            ExprKind::Try(attempt) => self.try_catch(attempt, expr.ty),
            ExprKind::Block(block) => self.block_with(block, expr.ty, |_| {}),
            ExprKind::Database { operands, .. } => operands.iter().for_each(|operand| self.evaluate(operand)),
        }
        if expr.ty == TypeId::NEVER {
            self.stop();
        }
    }

    /// Leads on to `yes` and `no`. The caller enters the next block.
    pub(super) fn condition(&mut self, expr: &'a Expr, yes: Label, no: Label) {
        match &expr.kind {
            ExprKind::Bool(true) => self.link(yes),
            ExprKind::Not(operand) => self.condition(operand, no, yes),
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                let is_and = matches!(expr.kind, ExprKind::And(_));
                for operand in operands {
                    let next = self.label();
                    let (yes, no) = if is_and { (next, no) } else { (yes, next) };
                    self.condition(operand, yes, no);
                    self.enter(next);
                }
                self.link(if is_and { yes } else { no });
            }
            _ => {
                self.evaluate(expr);
                self.link(yes);
                self.link(no);
            }
        }
    }

    fn first_present(&mut self, operands: &'a [Expr], visit: fn(&mut Self, &'a Expr)) {
        let join = self.label();
        for (position, operand) in operands.iter().enumerate() {
            if position > 0 {
                self.split();
            }
            visit(self, operand);
            self.link(join);
        }
        self.enter(join);
    }

    /// A call or a comparison: evaluates the operands, then finds the places that are borrowed.
    fn operation(&mut self, callee: Option<Callee>, args: impl IntoIterator<Item = &'a Expr>, span: Span) {
        let mut pending = SmallVec::<_, 3>::new();
        for (position, arg) in args.into_iter().enumerate() {
            let mode =
                callee.map_or(Some(Mode::Borrow), |callee| shape::mode(self.program, callee, position));
            let moves = shape::moves(self.types, arg);
            let intent = match mode {
                Some(Mode::Mut) => Intent::Mut(position),
                Some(Mode::Borrow) if moves => Intent::Read,
                None if moves => Intent::Receiver,
                Some(Mode::Take | Mode::Borrow) | None => {
                    self.consume(arg);
                    continue;
                }
            };
            let start = self.evaluate_parts(arg);
            let after = self.flow.operations.len();
            if self.types.passing(shape::unconverted(self.types, arg).ty) == Passing::Shared {
                // Unless the callee turns out to replace it, the reference is copied here.
                self.reach(start);
            }
            pending.push((arg, start, intent, after));
        }

        let count = self.flow.operations.len();
        // Most calls only read, with nothing in between, and so can conflict with nothing.
        if pending.iter().all(|&(_, _, intent, after)| intent == Intent::Read && after == count) {
            for (_, start, ..) in pending {
                self.reach(start);
            }
            return;
        }
        let may_replace = match callee {
            Some(Callee::Builtin(builtin)) => matches!(builtin, Builtin::Swap | Builtin::Replace),
            _ => true,
        };
        let mut operands = Vec::with_capacity(pending.len());
        for (arg, start, intent, after) in pending {
            let place = self.find(arg, if intent == Intent::Receiver { start.as_receiver() } else { start });
            if let Intent::Mut(_) = intent {
                self.note_overwritten(arg);
                if may_replace && let Some(variable) = place.whole_variable() {
                    self.lend(variable);
                }
            }
            operands.push(Operand { place, intent, after });
        }
        let at = self.flow.graph.tick();
        self.flow.operations.push(Operation { at, span, callee, operands });
    }
}
