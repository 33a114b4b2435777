//! `try … catch`.

use wo_format::types::TypeId;
use wo_syntax::{Span, ast};

use super::Checker;
use super::expr::Position;
use super::scope::Role;
use crate::typed::*;

impl<'a> Checker<'_, 'a> {
    pub(super) fn try_catch(&mut self, syntax: &'a ast::Try<'a>, position: Position, span: Span) -> Expr {
        let hint = position.hint();
        self.flow.enter_try();
        let mut body = self.part(&syntax.body, position);
        // A missing key is one of the traps that the arm is there to catch.
        body.block.value = body.block.value.map(|value| Box::new(self.settle(*value)));
        let at_trap = self.flow.leave_try();
        let after_body = std::mem::replace(&mut self.flow.facts, at_trap);

        let handler_position = match &body.block.value {
            Some(value) => Position::Value(hint.or(Some(value.ty))),
            None if body.completes => Position::Statement,
            None => position,
        };
        let scope = self.scope.enter();
        let error = syntax.error.map(|name| self.scope.declare(name, TypeId::ERROR, Role::Variable));
        let handler = self.part(&syntax.handler, handler_position);
        self.scope.leave(scope);
        self.flow.facts.join(&after_body);

        let mut parts = [body, handler];
        let ty = self.unify_parts(&mut parts, hint);
        let [body, handler] = parts.map(|part| part.block);
        self.node(ExprKind::Try(Box::new(Try { body, error, handler })), ty, span)
    }
}
