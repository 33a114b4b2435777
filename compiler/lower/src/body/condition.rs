//! Conditions and comparisons.

use wo_check::typed::{Builtin, CompareOp, Expr, ExprKind};
use wo_format::layout;
use wo_format::types::{Passing, Type, TypeId};
use wo_ir::{BinaryOp, BlockId, Terminator, UnaryOp, Value};

use super::Body;

impl<'a> Body<'_, 'a> {
    /// Ends the block by going to `then` or `otherwise`.
    pub(super) fn branch(&mut self, expr: &'a Expr, then: BlockId, otherwise: BlockId) {
        match &expr.kind {
            ExprKind::Bool(truth) => self.ir.goto(if *truth { then } else { otherwise }),
            ExprKind::Not(operand) => self.branch(operand, otherwise, then),
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                let (last, earlier) = operands.split_last().expect("a chain has operands");
                for operand in earlier {
                    let next = self.ir.new_block();
                    match expr.kind {
                        ExprKind::And(_) => self.branch(operand, next, otherwise),
                        _ => self.branch(operand, then, next),
                    }
                    self.ir.enter(next);
                }
                self.branch(last, then, otherwise);
            }
            _ => {
                let condition = self.value(expr);
                self.ir.end(Terminator::Branch { condition, then, otherwise });
            }
        }
    }

    /// Goes on if the condition holds, and otherwise to `otherwise`.
    pub(super) fn guard(&mut self, condition: &'a Expr, otherwise: BlockId) {
        let then = self.ir.new_block();
        self.branch(condition, then, otherwise);
        self.ir.enter(then);
    }

    /// `and` and `or`, as a value.
    pub(super) fn truth(&mut self, expr: &'a Expr) -> Value {
        let (join, otherwise) = (self.ir.join(TypeId::BOOL), self.ir.new_block());
        self.guard(expr, otherwise);
        for (block, truth) in [(self.ir.block, true), (otherwise, false)] {
            self.ir.enter(block);
            let truth = self.ir.function.bool(truth);
            self.ir.arrive(join, truth);
        }
        self.ir.resume(join)
    }

    pub(super) fn compared(&mut self, left: &'a Expr, right: &'a Expr) -> [Value; 2] {
        let operands = self.arguments(None, &[left, right]);
        if self.types.needs_drop(left.ty) {
            self.at(left.span);
        }
        [operands[0].value, operands[1].value]
    }

    pub(super) fn compare(&mut self, op: CompareOp, ty: TypeId, [mut left, mut right]: [Value; 2]) -> Value {
        if matches!(op, CompareOp::Equal | CompareOp::NotEqual) {
            return self.equality(op == CompareOp::Equal, ty, [left, right]);
        }
        if ty == TypeId::TEXT || ty == TypeId::BYTES {
            (left, right) =
                (self.ir.builtin(Builtin::TextCompare, &[left, right], TypeId::INT), self.ir.int(0));
        }
        if matches!(op, CompareOp::Greater | CompareOp::GreaterOrEqual) {
            (left, right) = (right, left);
        }
        let op = match (matches!(op, CompareOp::Less | CompareOp::Greater), ty == TypeId::FLOAT) {
            (true, true) => BinaryOp::FloatLt,
            (false, true) => BinaryOp::FloatLe,
            (true, false) => BinaryOp::Lt,
            (false, false) => BinaryOp::Le,
        };
        self.ir.test(op, left, right)
    }

    pub(super) fn equality(
        &mut self,
        is_equal: bool,
        ty: TypeId,
        operands @ [left, right]: [Value; 2],
    ) -> Value {
        if ty == TypeId::FLOAT {
            return self.ir.test(if is_equal { BinaryOp::FloatEq } else { BinaryOp::FloatNe }, left, right);
        }
        // Nil, a short Text, a small `?Int` and a variant without a payload can each be only one word.
        let mut constants = operands.iter().filter_map(|&operand| self.ir.function.word(operand));
        let is_words = match self.types.passing(ty) {
            _ if self.types.required(ty) == TypeId::FLOAT => constants.any(|word| word == layout::NIL),
            Passing::Plain | Passing::Shared => true,
            Passing::Counted | Passing::Moves => constants.next().is_some(),
        };
        if is_words {
            return self.ir.test(if is_equal { BinaryOp::Eq } else { BinaryOp::Ne }, left, right);
        }
        let equal = match self.types[self.types.required(ty)] {
            Type::Text | Type::Bytes | Type::Json => {
                self.ir.builtin(Builtin::TextEqual, &operands, TypeId::BOOL)
            }
            _ => {
                let ty = self.ir.type_number(ty);
                self.ir.builtin(Builtin::Equal, &[left, right, ty], TypeId::BOOL)
            }
        };
        if is_equal { equal } else { self.ir.unary(UnaryOp::Not, equal, TypeId::BOOL) }
    }
}
