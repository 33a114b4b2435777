//! Blocks, statements and `try`.

use wo_check::typed::{Block, Builtin, Expr, ExprKind, Stmt, StmtKind, Try};
use wo_format::types::TypeId;
use wo_ir::{Terminator, Value};
use wo_ownership::Role;

use super::Body;
use super::cleanup::Cleanup;

impl<'a> Body<'_, 'a> {
    pub(super) fn block(&mut self, block: &'a Block) {
        self.scoped(|this| this.block_value(block, TypeId::UNIT));
    }

    /// Runs a block in the current scope, and gives the `ty` that it yields.
    pub(super) fn block_value(&mut self, block: &'a Block, ty: TypeId) -> Value {
        block.stmts.iter().for_each(|stmt| self.stmt(stmt));
        match &block.value {
            Some(value) if ty == TypeId::UNIT => self.discard(value),
            Some(value) => return self.value(value),
            None if ty == TypeId::UNIT => {}
            None => self.ir.diverge(Terminator::Unreachable),
        }
        self.ir.nothing()
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Let { local, value } if self.facts[*local].role == Role::Alias => {
                self.bind(*local, value)
            }
            StmtKind::Let { local, value } => {
                let value = self.value(value);
                self.declare(*local, value);
            }
            StmtKind::Assign { place, value } => match place.kind {
                ExprKind::Local(alias) if self.facts[alias].role == Role::Alias => self.repoint(alias, value),
                _ => self.assign(place, value),
            },
            StmtKind::Update { place, op, value } => self.update(place, *op, value),
            StmtKind::Expr(Expr { kind: ExprKind::Switch(switch), ty, .. }) => self.with_subject(|this| {
                let value = this.switch(switch, *ty);
                this.ir.discard(value);
            }),
            StmtKind::Expr(expr) => self.discard(expr),
            StmtKind::If { branches, otherwise } => {
                let join = self.ir.new_block();
                for branch in branches {
                    let next = self.ir.new_block();
                    self.guard(&branch.condition, next);
                    self.block(&branch.body);
                    self.ir.terminate(Terminator::jump(join), next);
                }
                otherwise.iter().for_each(|block| self.block(block));
                self.ir.fall_into(join);
            }
            StmtKind::While { condition, body } => self.while_loop(condition, body),
            StmtKind::DoWhile { body, condition } => self.do_loop(body, condition),
            StmtKind::For(each) => self.with_subject(|this| this.for_loop(each)),
            StmtKind::Return(value) => {
                let value = value.as_ref().map(|value| self.value(value));
                self.leave_function(value);
            }
            StmtKind::Break => self.leave_turn(|turn| turn.exit),
            StmtKind::Continue => self.leave_turn(|turn| turn.next),
            StmtKind::Assert { condition, message } => self.assert(condition, message.as_deref(), stmt.span),
            StmtKind::Block(block) => self.block(block),
        }
    }

    /// A subject's temporaries last to the end of the block. Unless an alias can carry a part of one out of its
    /// statement, nothing could tell, and they go at once.
    fn with_subject(&mut self, stmt: impl FnOnce(&mut Self)) {
        if self.facts.repoints { stmt(self) } else { self.scoped(stmt) }
    }

    pub(super) fn try_catch(&mut self, attempt: &'a Try, ty: TypeId) -> Value {
        let (handler, join) = (self.ir.new_block(), self.ir.join(ty));
        let (outer, mark) = (self.ir.handler.replace(handler), self.mark());
        let body = self.ir.new_block();
        self.ir.terminate(Terminator::Try { body, handler }, body);
        self.defer(Cleanup::LeaveTry(outer));
        let value = self.scoped(|this| this.block_value(&attempt.body, ty));
        // The join may take over values that the handler holds too, which no block of the body may do.
        self.unwind(mark);
        self.forget(mark);
        self.ir.handler = outer;
        self.ir.arrive(join, value);

        self.ir.enter(handler);
        let value = self.scoped(|this| {
            if let Some(error) = attempt.error {
                this.at(attempt.handler.span);
                let caught = this.ir.builtin(Builtin::Caught, &[], TypeId::ERROR);
                this.declare(error, caught);
            }
            this.block_value(&attempt.handler, ty)
        });
        self.ir.arrive(join, value);
        self.ir.resume(join)
    }
}
