//! Conditions and comparisons, which split what is known into two outcomes.

use wo_format::types::{Type, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::Checker;
use super::convert::{Reason, Untested};
use super::flow::Facts;
use super::shape::{narrowing_of, without_narrowing};
use crate::typed::*;

impl<'a> Checker<'_, 'a> {
    /// Leaves in the flow what holds if the condition is true, and returns what holds if it is false.
    pub(super) fn condition(&mut self, syntax: &'a ast::Expr<'a>) -> (Expr, Facts) {
        let (kind, if_false) = match syntax.kind {
            ast::ExprKind::Not(operand) => {
                let (operand, if_false) = self.condition(operand);
                (ExprKind::Not(Box::new(operand)), self.swap_outcomes(if_false))
            }
            ast::ExprKind::And(operands) => {
                let mut any_false = Facts::unreachable();
                let operands = operands.iter().map(|operand| {
                    let (operand, if_false) = self.condition(operand);
                    any_false.join(&if_false);
                    operand
                });
                (ExprKind::And(operands.collect()), any_false)
            }
            ast::ExprKind::Or(operands) => {
                let mut any_true = Facts::unreachable();
                let operands = operands.iter().map(|operand| {
                    let (operand, if_false) = self.condition(operand);
                    any_true.join(&self.swap_outcomes(if_false));
                    operand
                });
                (ExprKind::Or(operands.collect()), self.swap_outcomes(any_true))
            }
            ast::ExprKind::Compare { op, left, right } => match (op, left.kind, right.kind) {
                (CompareOp::Equal | CompareOp::NotEqual, _, ast::ExprKind::Nil) => {
                    self.nil_test(op, left, syntax.span)
                }
                (CompareOp::Equal | CompareOp::NotEqual, ast::ExprKind::Nil, _) => {
                    self.nil_test(op, right, syntax.span)
                }
                _ => (self.comparison(op, left, right, syntax.span), self.flow.facts.clone()),
            },
            _ => return (self.expect(syntax, TypeId::BOOL, Reason::Condition), self.flow.facts.clone()),
        };
        (self.node(kind, TypeId::BOOL, syntax.span), if_false)
    }

    fn swap_outcomes(&mut self, other: Facts) -> Facts {
        std::mem::replace(&mut self.flow.facts, other)
    }

    fn nil_test(&mut self, op: CompareOp, subject: &'a ast::Expr<'a>, span: Span) -> (ExprKind, Facts) {
        let subject = without_narrowing(self.value(subject, None));
        let if_not_nil = self.facts_if_not_nil(&subject);
        let test = ExprKind::IsNil(Box::new(subject));
        match op {
            CompareOp::Equal => (test, if_not_nil),
            _ => {
                (ExprKind::Not(Box::new(self.node(test, TypeId::BOOL, span))), self.swap_outcomes(if_not_nil))
            }
        }
    }

    fn comparison(
        &mut self,
        op: CompareOp,
        left: &'a ast::Expr<'a>,
        right: &'a ast::Expr<'a>,
        span: Span,
    ) -> ExprKind {
        if let (
            ast::ExprKind::Not(negated),
            ast::ExprKind::Int(_) | ast::ExprKind::Float(_) | ast::ExprKind::Text(_),
        ) = (left.kind, right.kind)
        {
            let [negated, right] = [negated, right].map(|operand| self.program.sources.text(operand.span));
            let error =
                Diagnostic::new(Code::TypeMismatch, span, format!("`not` applies before `{}`", op.symbol()));
            return self.fail(error.help(format!("write `not ({negated} {} {right})`", op.symbol()))).kind;
        }
        // An operand that needs a hint does nothing when it runs, so it can be checked second.
        let is_reversed = self.needs_hint(left);
        let (first, second) = if is_reversed { (right, left) } else { (left, right) };
        let first = self.value(first, None);
        let second = self.value(second, Some(first.ty));
        let (mut left, right) = if is_reversed { (second, first) } else { (first, second) };
        if !matches!(left.ty, TypeId::INT | TypeId::FLOAT | TypeId::BOOL) {
            self.recheck(&mut left);
        }

        let is_equality = matches!(op, CompareOp::Equal | CompareOp::NotEqual);
        let [left, right] = [left, right].map(|operand| match narrowing_of(&operand) {
            _ if !is_equality => self.require(operand, Untested::Used),
            Some(NilCheck::Bounds) => without_narrowing(operand),
            _ => operand,
        });
        if left.ty == TypeId::NEVER || right.ty == TypeId::NEVER {
            return self.abandon([left, right], span).kind;
        }
        let Some(ty) = self.common_type(left.ty, right.ty) else {
            return self.fail(self.incomparable(op, &left, &right)).kind;
        };
        if !is_equality && !matches!(ty, TypeId::INT | TypeId::FLOAT | TypeId::TEXT | TypeId::BYTES) {
            let message =
                format!("`{}` has no order, so `{}` does not apply", self.type_name(ty), op.symbol());
            let error =
                Diagnostic::new(Code::TypeMismatch, span, message).note("numbers and Texts have an order");
            return self.fail(error).kind;
        }
        let [left, right] = [left, right].map(|operand| Box::new(self.coerce(operand, ty, Reason::Evident)));
        ExprKind::Compare { op, left, right }
    }

    fn incomparable(&self, op: CompareOp, left: &Expr, right: &Expr) -> Diagnostic {
        let (a, b) = (self.type_name(left.ty), self.type_name(right.ty));
        let message = format!("`{}` cannot compare `{a}` with `{b}`", op.symbol());
        let error = Diagnostic::new(Code::TypeMismatch, right.span, message)
            .label(format!("this is `{b}`"))
            .related(left.span, format!("this is `{a}`"));
        match self.program.types[right.ty] {
            Type::Float => self.advise(error, left, right.ty),
            _ => self.advise(error, right, left.ty),
        }
    }
}
