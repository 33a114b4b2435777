//! Visiting every expression of a body.

use super::{Block, Expr, ExprKind, ForSource, Stmt, StmtKind};

/// A node of any kind.
#[derive(Clone, Copy)]
pub enum Node<'t> {
    Block(&'t Block),
    Stmt(&'t Stmt),
    Expr(&'t Expr),
}

impl<'t> Node<'t> {
    /// Calls `visit` with each node directly inside this one, in source order.
    pub fn for_each_child(self, visit: &mut impl FnMut(Node<'t>)) {
        match self {
            Node::Block(block) => block
                .stmts
                .iter()
                .map(Node::Stmt)
                .chain(block.value.as_deref().map(Node::Expr))
                .for_each(visit),
            Node::Stmt(stmt) => stmt_children(stmt, visit),
            Node::Expr(expr) => expr_children(expr, visit),
        }
    }

    /// Calls `visit` with each expression in this node, an outer one before those inside it.
    pub fn for_each_expr(self, visit: &mut impl FnMut(&'t Expr)) {
        if let Node::Expr(expr) = self {
            visit(expr);
        }
        self.for_each_child(&mut |child| child.for_each_expr(visit));
    }
}

fn exprs<'t>(exprs: impl IntoIterator<Item = &'t Expr>, visit: &mut impl FnMut(Node<'t>)) {
    exprs.into_iter().map(Node::Expr).for_each(visit);
}

fn stmt_children<'t>(stmt: &'t Stmt, visit: &mut impl FnMut(Node<'t>)) {
    match &stmt.kind {
        StmtKind::Let { value, .. } | StmtKind::Expr(value) => exprs([value], visit),
        StmtKind::Assign { place, value } | StmtKind::Update { place, value, .. } => {
            exprs([place, value], visit)
        }
        StmtKind::If { branches, otherwise } => {
            let parts =
                branches.iter().flat_map(|branch| [Node::Expr(&branch.condition), Node::Block(&branch.body)]);
            parts.chain(otherwise.iter().map(Node::Block)).for_each(visit);
        }
        StmtKind::While { condition, body } => {
            [Node::Expr(condition), Node::Block(body)].into_iter().for_each(visit)
        }
        StmtKind::DoWhile { body, condition } => {
            [Node::Block(body), Node::Expr(condition)].into_iter().for_each(visit)
        }
        StmtKind::For(each) => {
            match &each.source {
                ForSource::Range { from, to, step } => exprs([from, to].into_iter().chain(step), visit),
                ForSource::List { subject, .. } | ForSource::Map { subject, .. } => exprs([subject], visit),
                ForSource::Lines { path } => exprs(path, visit),
            }
            visit(Node::Block(&each.body));
        }
        StmtKind::Return(value) => exprs(value, visit),
        StmtKind::Assert { condition, message } => {
            exprs([condition].into_iter().chain(message.as_deref()), visit)
        }
        StmtKind::Block(block) => visit(Node::Block(block)),
        StmtKind::Break | StmtKind::Continue => {}
    }
}

fn expr_children<'t>(expr: &'t Expr, visit: &mut impl FnMut(Node<'t>)) {
    use ExprKind::*;
    match &expr.kind {
        Int(_) | Float(_) | Bool(_) | Text(_) | Nil | Local(_) | EmptyMap | Error => {}
        Field { object: only, .. }
        | Unwrap { value: only, .. }
        | Latest(only)
        | Wrap(only)
        | Upcast(only)
        | Negate(only)
        | Not(only)
        | IsNil(only) => exprs([&**only], visit),
        Element { list: left, index: right }
        | Entry { map: left, key: right }
        | Lookup { map: left, key: right }
        | ValueAt { map: left, index: right }
        | Compare { left, right, .. } => exprs([&**left, right], visit),
        List(parts)
        | Variant { payload: parts, .. }
        | Call { args: parts, .. }
        | Database { operands: parts, .. }
        | Concat(parts)
        | And(parts)
        | Or(parts)
        | Coalesce(parts) => exprs(parts, visit),
        Construct(fields) => exprs(fields.iter().map(|field| &field.value), visit),
        Arithmetic { first, rest } => {
            exprs([&**first].into_iter().chain(rest.iter().map(|step| &step.operand)), visit)
        }
        Switch(switch) => {
            visit(Node::Expr(&switch.subject));
            switch.arms.iter().map(|arm| &arm.body).chain(&switch.default).map(Node::Block).for_each(visit);
        }
        Try(attempt) => [&attempt.body, &attempt.handler].map(Node::Block).into_iter().for_each(visit),
        Block(block) => visit(Node::Block(block)),
    }
}
