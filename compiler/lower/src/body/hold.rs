//! How firmly a value has to be held, which depends on what runs between its evaluation and its use.

use wo_check::typed::{Callee, Expr, ExprKind, Mode};
use wo_format::types::Passing;
use wo_ownership::shape;

use super::Body;

/// How many nodes of an expression are looked at before it is assumed to write something.
const PATIENCE: u32 = 24;

/// What may happen between an operand's evaluation and its last use.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hold {
    /// Nothing is written.
    Brief,
    /// Memory may be written, but no local.
    AcrossCall,
    /// Anything.
    Firm,
}

impl<'a> Body<'_, 'a> {
    /// `hold`, or more if any of the expressions that are evaluated in the meantime may write.
    pub(super) fn hold_across(&self, hold: Hold, later: impl IntoIterator<Item = &'a Expr>) -> Hold {
        let mut patience = PATIENCE;
        if later.into_iter().all(|expr| self.writes_nothing(expr, &mut patience)) { hold } else { Hold::Firm }
    }

    /// Whether an expression certainly writes, moves and frees nothing that was there before it.
    pub(super) fn is_inert(&self, expr: &Expr) -> bool {
        self.writes_nothing(expr, &mut { PATIENCE })
    }

    fn writes_nothing(&self, expr: &Expr, patience: &mut u32) -> bool {
        let Some(left) = patience.checked_sub(1) else { return false };
        *patience = left;
        let mut inert = |expr: &Expr| self.writes_nothing(expr, patience);
        if let Some((container, index)) = shape::container(expr) {
            return inert(container) && index.is_none_or(inert);
        }
        match &expr.kind {
            ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Bool(_) | ExprKind::Text(_) => true,
            ExprKind::Nil | ExprKind::Local(_) => true,
            ExprKind::Wrap(value)
            | ExprKind::Unwrap { value, .. }
            | ExprKind::Upcast(value)
            | ExprKind::Negate(value)
            | ExprKind::Not(value)
            | ExprKind::IsNil(value) => inert(value),
            ExprKind::Arithmetic { first, rest } => {
                inert(first) && rest.iter().all(|step| inert(&step.operand))
            }
            ExprKind::Compare { left, right, .. } => inert(left) && inert(right),
            ExprKind::Concat(parts) | ExprKind::And(parts) | ExprKind::Or(parts) => parts.iter().all(inert),
            ExprKind::Coalesce(parts) => {
                self.types.passing(expr.ty) != Passing::Moves && parts.iter().all(inert)
            }
            ExprKind::Variant { payload, .. } => payload.is_empty(),
            ExprKind::Call { callee: Callee::Builtin(builtin), args } => {
                builtin.signature().parameters.iter().all(|parameter| parameter.mode == Mode::Borrow)
                    && args.iter().all(inert)
            }
            _ => false,
        }
    }
}
