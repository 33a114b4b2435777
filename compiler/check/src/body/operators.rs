//! Arithmetic, `..` and `??`.

use wo_format::types::TypeId;
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::convert::{Reason, Untested};
use super::flow::Facts;
use super::shape::without_narrowing;
use super::{Checker, Hint};
use crate::typed::*;

impl<'a> Checker<'_, 'a> {
    pub(super) fn negate(&mut self, operand: &'a ast::Expr<'a>, span: Span) -> Expr {
        let operand = self.operand(operand, Untested::Used);
        match (operand.ty, &operand.kind) {
            (TypeId::NEVER, _) => operand,
            (ty, ExprKind::Int(value)) => self.node(ExprKind::Int(value.wrapping_neg()), ty, span),
            (ty @ (TypeId::INT | TypeId::FLOAT), _) => {
                self.node(ExprKind::Negate(Box::new(operand)), ty, span)
            }
            (ty, _) => self.fail(self.not_a_number("-", ty, operand.span)),
        }
    }

    pub(super) fn arithmetic(
        &mut self,
        first: &'a ast::Expr<'a>,
        rest: &'a [ast::Operation<'a>],
        span: Span,
    ) -> Expr {
        let first = self.operand(first, Untested::Used);
        let (mut ty, mut left) = (first.ty, first.span);
        let rest = rest.iter().map(|step| {
            let operand = self.operand(&step.operand, Untested::Used);
            ty = self.operation_type(step.op, ty, left, &operand);
            left = left.to(operand.span);
            Operation { op: step.op, op_span: step.op_span, operand }
        });
        let rest: Vec<Operation> = rest.collect();
        if ty == TypeId::NEVER {
            return self.abandon([first].into_iter().chain(rest.into_iter().map(|step| step.operand)), span);
        }
        self.node(ExprKind::Arithmetic { first: Box::new(first), rest }, ty, span)
    }

    /// The type of `left op right`. `NEVER` if there is none.
    pub(super) fn operation_type(
        &mut self,
        op: ArithmeticOp,
        left: TypeId,
        left_span: Span,
        right: &Expr,
    ) -> TypeId {
        use ArithmeticOp::*;
        let symbol = op.symbol();
        let error = match (left, right.ty) {
            (TypeId::NEVER, _) | (_, TypeId::NEVER) => return TypeId::NEVER,
            (TypeId::INT, TypeId::INT) => match (op, &right.kind) {
                (ShiftLeft | ShiftRight, ExprKind::Int(count @ (..0 | 64..))) => {
                    let message = format!("an Int cannot be shifted by {count} bits");
                    Diagnostic::new(Code::ShiftOutOfRange, right.span, message)
                        .note("a shift count is from 0 to 63")
                }
                _ => return TypeId::INT,
            },
            (TypeId::FLOAT, TypeId::FLOAT) if matches!(op, Add | Subtract | Multiply | Divide) => {
                return TypeId::FLOAT;
            }
            (TypeId::FLOAT, TypeId::FLOAT) => {
                let message = format!("`{symbol}` takes Ints, not Floats");
                Diagnostic::new(Code::TypeMismatch, left_span.to(right.span), message)
            }
            (TypeId::INT, TypeId::FLOAT) | (TypeId::FLOAT, TypeId::INT) => {
                let int =
                    self.excerpt(if left == TypeId::INT { left_span } else { right.span }).unwrap_or("…");
                let (a, b) = (self.type_name(left), self.type_name(right.ty));
                Diagnostic::new(
                    Code::TypeMismatch,
                    right.span,
                    format!("`{symbol}` cannot mix `{a}` and `{b}`"),
                )
                .label(format!("this is `{b}`"))
                .related(left_span, format!("this is `{a}`"))
                .help(format!("write `float({int})`, or `trunc(…)` for the Float"))
            }
            (TypeId::INT | TypeId::FLOAT, ty) => self.not_a_number(symbol, ty, right.span),
            (ty, _) => self.not_a_number(symbol, ty, left_span),
        };
        self.report(error);
        TypeId::NEVER
    }

    fn not_a_number(&self, symbol: &str, ty: TypeId, span: Span) -> Diagnostic {
        let message = format!("`{symbol}` takes numbers, not `{}`", self.type_name(ty));
        let error = Diagnostic::new(Code::TypeMismatch, span, message);
        match (symbol, ty) {
            ("+", TypeId::TEXT) => error.help("Texts are joined with `..`, as in `a .. b`"),
            ("&", TypeId::BOOL) => error.help("write `and`"),
            ("|", TypeId::BOOL) => error.help("write `or`"),
            ("^", TypeId::BOOL) => error.help("write `!=`"),
            _ => error,
        }
    }

    pub(super) fn concat(&mut self, operands: &'a [ast::Expr<'a>], span: Span) -> Expr {
        let parts =
            operands.iter().map(|operand| self.expect(operand, TypeId::TEXT, Reason::Evident)).collect();
        self.node(ExprKind::Concat(parts), TypeId::TEXT, span)
    }

    pub(super) fn coalesce(&mut self, operands: &'a [ast::Expr<'a>], hint: Hint, span: Span) -> Expr {
        let mut values: Vec<Expr> = Vec::with_capacity(operands.len());
        let mut after = Facts::unreachable();
        // The type of whichever operand is not nil.
        let mut present = TypeId::NEVER;
        // Once an operand cannot be nil the rest never run, and are only checked.
        let mut running = operands.len();
        for (index, operand) in operands.iter().enumerate() {
            let operand_hint = if present == TypeId::NEVER { hint } else { Some(present) };
            let operand_hint =
                operand_hint.map(|ty| if ty == TypeId::NEVER { ty } else { self.program.types.optional(ty) });
            let mut value = self.value(operand, operand_hint);
            if index + 1 < operands.len() {
                value = without_narrowing(value);
            }
            after.join(&self.flow.facts);
            if !self.accepts_nil(value.ty) {
                running = running.min(index + 1);
            }
            present = match self.common_type(present, self.required(value.ty)) {
                Some(wider) => wider,
                None => {
                    hint.map(|ty| self.required(ty)).filter(|&ty| self.fits(present, ty)).unwrap_or(present)
                }
            };
            values.push(value);
        }
        self.flow.facts = after;
        if present == TypeId::NEVER {
            values.truncate(running);
            return self.never_present(values, span);
        }

        // A `json.Value` has a nil of its own.
        let optional = if present == TypeId::JSON && values.iter().all(|value| !self.is_optional(value.ty)) {
            present
        } else {
            self.program.types.optional(present)
        };
        let ty = if self.is_optional(values[running - 1].ty) { optional } else { present };
        let first = values[0].span;
        let values = values.into_iter().enumerate().map(|(index, value)| {
            let wanted = if index + 1 == running || !self.accepts_nil(value.ty) { ty } else { optional };
            self.coerce(
                value,
                wanted,
                if self.is_optional(wanted) { Reason::Evident } else { Reason::Fallback(first) },
            )
        });
        let mut values: Vec<Expr> = values.collect();
        values.truncate(running);
        if running == 1 { values.remove(0) } else { self.node(ExprKind::Coalesce(values), ty, span) }
    }

    /// A `??` whose every operand is `nil`, exits or has an error.
    fn never_present(&mut self, operands: Vec<Expr>, span: Span) -> Expr {
        let ends_in_nil = operands.last().is_some_and(|last| last.ty == TypeId::NIL);
        let mut whole = self.abandon(operands, span);
        if ends_in_nil && let ExprKind::Block(block) = &mut whole.kind {
            block.value = Some(Box::new(self.node(ExprKind::Nil, TypeId::NIL, span)));
            whole.ty = TypeId::NIL;
        }
        whole
    }
}
