//! Blocks and statements.

use wo_format::types::TypeId;
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::convert::Reason;
use super::expr::Position;
use super::flow::Facts;
use super::{Checker, Hint};
use crate::typed::*;

/// One of the blocks of a `switch` or a `try`.
pub struct Part {
    pub block: Block,
    /// Control can reach its end.
    pub completes: bool,
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn block(&mut self, syntax: &'a ast::Block<'a>) -> Block {
        self.part(syntax, Position::Statement).block
    }

    /// What cannot be reached is checked, and then left out.
    pub(super) fn part(&mut self, syntax: &'a ast::Block<'a>, position: Position) -> Part {
        let scope = self.scope.enter();
        let mut block =
            Block { stmts: Vec::with_capacity(syntax.stmts.len()), value: None, span: syntax.span };
        for (index, stmt) in syntax.stmts.iter().enumerate() {
            let is_reachable = self.flow.is_reachable();
            let kind = match (stmt.kind, position) {
                (ast::StmtKind::Expr(last), Position::Value(hint)) if index + 1 == syntax.stmts.len() => {
                    let value = self.expr(last, hint);
                    if value.ty != TypeId::UNIT && self.flow.is_reachable() {
                        block.value = Some(Box::new(value));
                        break;
                    }
                    discard(value)
                }
                _ => self.stmt(stmt),
            };
            if is_reachable {
                block.stmts.push(Stmt { kind, span: stmt.span });
            }
        }
        self.scope.leave(scope);
        Part { block, completes: self.flow.is_reachable() }
    }

    /// Gives the parts' values one type, which is that of the whole.
    pub(super) fn unify_parts(&mut self, parts: &mut [Part], hint: Hint) -> TypeId {
        let Some(example) = parts.iter().find_map(|part| part.block.value.as_ref()).map(|value| value.span)
        else {
            return if parts.iter().any(|part| part.completes) { TypeId::UNIT } else { TypeId::NEVER };
        };
        let mut owners = Vec::new();
        let mut values = Vec::new();
        let mut lacking = Vec::new();
        for part in parts {
            match part.block.value.take() {
                Some(value) => {
                    values.push(*value);
                    owners.push(&mut part.block.value);
                }
                None if part.completes => {
                    lacking.push(part.block.stmts.last().map_or(part.block.span, |last| last.span))
                }
                None => {}
            }
        }
        let (values, ty) = self.unify(values, hint);
        owners.into_iter().zip(values).for_each(|(owner, value)| *owner = Some(Box::new(value)));
        for span in lacking.into_iter().filter(|_| ty != TypeId::NEVER) {
            let error = Diagnostic::new(
                Code::TypeMismatch,
                span,
                format!("this arm must give `{}`", self.type_name(ty)),
            )
            .related(example, "since this is a value")
            .help("end it with an expression, or leave by `return`, `break`, `continue` or `abort`");
            self.report(error);
        }
        ty
    }

    fn stmt(&mut self, syntax: &'a ast::Stmt<'a>) -> StmtKind {
        let span = syntax.span;
        match &syntax.kind {
            ast::StmtKind::Let { name, ty, value } => self.let_stmt(*name, *ty, value),
            ast::StmtKind::Assign { place, op: None, value } => self.assignment(place, value, span),
            ast::StmtKind::Assign { place, op: Some(op), value } => self.update(place, *op, value, span),
            ast::StmtKind::Expr(value) => self.expr_stmt(value),
            ast::StmtKind::If { branches, otherwise } => self.if_stmt(branches, *otherwise),
            ast::StmtKind::While { condition, body } => self.while_loop(condition, body, span),
            ast::StmtKind::DoWhile { body, condition } => self.do_loop(body, condition, span),
            ast::StmtKind::For(each) => self.for_loop(each, span),
            ast::StmtKind::Return(value) => self.return_stmt(*value, span),
            ast::StmtKind::Break => self.leave_turn(StmtKind::Break, span),
            ast::StmtKind::Continue => self.leave_turn(StmtKind::Continue, span),
            ast::StmtKind::Assert { condition, message, like_call } => {
                let name = ast::Name {
                    text: "assert",
                    span: Span { end: span.start + "assert".len() as u32, ..span },
                };
                if *like_call && let Some(own) = self.declared_callable(name, None) {
                    return discard(self.invoke(own, None, std::slice::from_ref(condition), None, span));
                }
                self.assert(condition, *message)
            }
            ast::StmtKind::Block(block) => StmtKind::Block(self.block(block)),
            ast::StmtKind::Error => StmtKind::Expr(self.placeholder(span)),
        }
    }

    fn expr_stmt(&mut self, syntax: &'a ast::Expr<'a>) -> StmtKind {
        discard(match syntax.kind {
            ast::ExprKind::Switch(switch) => self.switch(switch, Position::Statement, syntax.span),
            ast::ExprKind::Try(attempt) => self.try_catch(attempt, Position::Statement, syntax.span),
            // Here `{}` is an empty block, and `nil` is how an arm says that it does nothing.
            ast::ExprKind::EmptyMap | ast::ExprKind::Nil => {
                return StmtKind::Block(Block { span: syntax.span, ..Block::default() });
            }
            _ => {
                let value = self.expr(syntax, None);
                if matches!(value.kind, ExprKind::Lookup { .. }) { self.settle(value) } else { value }
            }
        })
    }

    fn if_stmt(
        &mut self,
        branches: &'a [ast::Branch<'a>],
        otherwise: Option<&'a ast::Block<'a>>,
    ) -> StmtKind {
        let mut after = Facts::unreachable();
        let branches = branches.iter().map(|branch| {
            let (condition, if_false) = self.condition(&branch.condition);
            let body = self.block(&branch.body);
            after.join(&std::mem::replace(&mut self.flow.facts, if_false));
            Branch { condition, body }
        });
        let branches = branches.collect();
        let otherwise = otherwise.map(|block| self.block(block));
        self.flow.facts.join(&after);
        StmtKind::If { branches, otherwise }
    }

    fn return_stmt(&mut self, value: Option<&'a ast::Expr<'a>>, span: Span) -> StmtKind {
        let Some(function) = self.function else {
            return StmtKind::Expr(self.fail(Diagnostic::new(
                Code::CannotLower,
                span,
                "`return` outside a function",
            )));
        };
        let signature = self.program.signature(function);
        let (name, result, declared) = (signature.name, signature.result, signature.result_span);
        let kind = match (value, result) {
            (None, TypeId::UNIT | TypeId::NEVER) => StmtKind::Return(None),
            (None, _) => {
                let message = format!("`{}` must return `{}`", name.text, self.type_name(result));
                let error =
                    Diagnostic::new(Code::TypeMismatch, span, message).related(declared, "declared here");
                StmtKind::Expr(self.fail(error.label("this returns nothing")))
            }
            (Some(value), TypeId::UNIT) => {
                let value = self.expr(value, None);
                if !matches!(value.ty, TypeId::UNIT | TypeId::NEVER) {
                    let message = format!("`{}` has no result, so it cannot return a value", name.text);
                    let error = Diagnostic::new(Code::TypeMismatch, value.span, message);
                    self.report(
                        error.related(name.span, "declared without `->`").help("declare its result type"),
                    );
                }
                let stmts = [discard(value), StmtKind::Return(None)].map(|kind| Stmt { kind, span });
                StmtKind::Block(Block { stmts: stmts.into(), value: None, span })
            }
            (Some(value), _) => {
                StmtKind::Return(Some(self.expect(value, result, Reason::Declared(declared))))
            }
        };
        self.flow.stop();
        kind
    }

    fn assert(&mut self, condition: &'a ast::Expr<'a>, message: Option<&'a ast::Expr<'a>>) -> StmtKind {
        let (condition, if_false) = self.condition(condition);
        let if_true = std::mem::replace(&mut self.flow.facts, if_false);
        let message =
            message.map(|text| Box::new(self.expect(text, TypeId::TEXT, Reason::Builtin(Builtin::Abort, 0))));
        self.flow.facts = if_true;
        StmtKind::Assert { condition, message }
    }
}

/// The statement that evaluates a value and drops it. `set(…)` becomes the assignment that it is.
pub fn discard(value: Expr) -> StmtKind {
    match value.kind {
        ExprKind::Block(mut block) if value.ty == TypeId::UNIT && block.stmts.len() == 1 => {
            block.stmts.remove(0).kind
        }
        _ => StmtKind::Expr(value),
    }
}
