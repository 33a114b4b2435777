//! Raising traps, and `assert`.

use wo_check::typed::{Builtin, Expr, ExprKind};
use wo_format::trap::TrapCode;
use wo_format::types::TypeId;
use wo_ir::{Op, Terminator, Value};
use wo_syntax::Span;

use super::Body;
use super::hold::Hold;

impl<'a> Body<'_, 'a> {
    /// Calls a builtin that never returns.
    pub(super) fn raise(&mut self, builtin: Builtin, arguments: &[Value]) -> Value {
        self.ir.effect(Op::builtin(builtin, arguments));
        self.prolong_claims();
        self.ir.diverge(Terminator::Unreachable);
        self.ir.nothing()
    }

    pub(super) fn trap_if(&mut self, condition: Value, code: TrapCode, message: &str) {
        let otherwise = self.ir.fork(condition);
        let arguments = [self.ir.int(code as i64), self.text(message.as_bytes())];
        self.raise(Builtin::Fail, &arguments);
        self.ir.enter(otherwise);
    }

    pub(super) fn trap_if_nil(&mut self, word: Value, code: TrapCode, message: &str) {
        let is_nil = self.ir.is_nil(word);
        self.trap_if(is_nil, code, message);
    }

    pub(super) fn assert(&mut self, condition: &'a Expr, message: Option<&'a Expr>, span: Span) {
        let (holds, fails) = (self.ir.new_block(), self.ir.new_block());
        self.scoped(|this| {
            let mut shown = None;
            if let (ExprKind::Compare { op, left, right }, None) = (&condition.kind, message) {
                let operands = this.compared(left, right);
                let condition = this.compare(*op, left.ty, operands);
                this.ir.end(Terminator::Branch { condition, then: holds, otherwise: fails });
                shown = Some((left.ty, operands));
            } else {
                this.branch(condition, holds, fails);
            }
            this.ir.enter(fails);
            this.scoped(|this| {
                let message = match message {
                    Some(message) => this.operand(message, Hold::Brief),
                    None => this.failed_assertion(condition.span, shown),
                };
                this.at(span);
                this.raise(Builtin::Abort, &[message]);
            });
            this.ir.enter(holds);
        });
    }

    /// The message, which is never dropped here because a trap follows.
    fn failed_assertion(&mut self, condition: Span, shown: Option<(TypeId, [Value; 2])>) -> Value {
        let opening = format!("assertion failed: {}", self.excerpt(condition));
        let Some((ty, [left, right])) = shown else { return self.text(opening.as_bytes()) };
        let mut message = self.text(format!("{opening} (left: ").as_bytes());
        for (operand, after) in [(left, ", right: "), (right, ")")] {
            let ty = self.ir.type_number(ty);
            for piece in [
                self.ir.builtin(Builtin::Describe, &[operand, ty], TypeId::TEXT),
                self.text(after.as_bytes()),
            ] {
                message = self.ir.builtin(Builtin::Append, &[message, piece], TypeId::TEXT);
            }
        }
        message
    }

    /// A piece of the source on one line, for a trap's message.
    pub(super) fn excerpt(&self, span: Span) -> String {
        const MAX_BYTES: usize = 120;
        let text = self.unit.sources.text(span);
        let kept = &text[..text.floor_char_boundary(MAX_BYTES)];
        let lines: Vec<&str> = kept.lines().map(str::trim).collect();
        lines.join(" ") + if kept.len() < text.len() { "…" } else { "" }
    }
}
