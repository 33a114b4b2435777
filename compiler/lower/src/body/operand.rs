//! Operands: values that are only looked at, and so need no count of their own unless something could free them first.

use wo_check::typed::{Callee, Expr, ExprKind, Mode};
use wo_format::types::Passing;
use wo_ir::Value;
use wo_ownership::{Role, shape};

use super::Body;
use super::place::{Guard, Path, Root};
use super::slot::Slot;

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
    /// A value that stays valid until the current operation ends. Only a type that copies can be held beyond `Brief`.
    pub(super) fn operand(&mut self, expr: &'a Expr, hold: Hold) -> Value {
        if !self.types.needs_drop(expr.ty) || !self.is_borrowable(expr) || !self.can_view(expr, hold) {
            let value = self.value(expr);
            return self.hold(value);
        }
        let path = self.path(expr, Hold::Brief);
        let slot = self.find(&path, Guard::Peek);
        self.read(slot)
    }

    /// Whether the expression's very word lies in a place.
    pub(super) fn is_borrowable(&self, expr: &Expr) -> bool {
        (shape::is_place(self.types, expr) && !self.is_scalar_lookup(expr))
            || shape::alternatives(self.types, shape::unconverted(self.types, expr)).is_some()
    }

    /// Whether nothing can overwrite a place during `hold`.
    fn can_view(&self, place: &Expr, hold: Hold) -> bool {
        let mut root = shape::unconverted(self.types, place);
        let (mut is_part, mut is_shared) = (false, false);
        while let Some((container, _)) = shape::container(root) {
            is_part = true;
            is_shared |= shape::is_shared_field(self.types, root);
            root = shape::unconverted(self.types, container);
        }
        let ExprKind::Local(local) = root.kind else { return hold == Hold::Brief };
        let is_frozen = match self.facts[local].role {
            Role::Shared => true,
            Role::Receiver => !self.writes_receiver,
            _ => false,
        };
        match self.slot(local) {
            _ if is_part => hold == Hold::Brief || (is_frozen && !is_shared),
            Slot::Word(_) => true,
            Slot::Variable(..) => hold <= Hold::AcrossCall,
            _ => hold == Hold::Brief,
        }
    }

    /// A copy of what is in a place whose type copies.
    pub(super) fn copy_out(&mut self, path: &Path<'a>, expr: &Expr) -> Value {
        let slot = self.find(path, Guard::Peek);
        let word = self.read(slot);
        self.ir.copy(word, expr.ty)
    }

    /// The value of a place: a copy, a local that moves, or a part that is taken from a temporary.
    pub(super) fn place_value(&mut self, expr: &'a Expr) -> Value {
        self.scoped(|this| {
            let path = this.path(expr, Hold::Brief);
            if !shape::moves(this.types, expr) {
                return this.copy_out(&path, expr);
            }
            debug_assert!(path.steps.is_empty() || matches!(path.root, Root::Temporary(_)));
            let slot = this.find(&path, Guard::Write);
            this.take(slot)
        })
    }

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
