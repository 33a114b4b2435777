//! Operands: values that are only looked at, and so need no count of their own unless something could free them first.

use wo_check::typed::{Expr, ExprKind};
use wo_ir::Value;
use wo_ownership::{Role, shape};

use super::Body;
use super::hold::Hold;
use super::place::{Guard, Root};
use super::slot::Slot;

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

    /// The value of a place: a copy, a local that moves, or a part that is taken from a temporary.
    pub(super) fn place_value(&mut self, expr: &'a Expr) -> Value {
        self.scoped(|this| {
            let path = this.path(expr, Hold::Brief);
            if !shape::moves(this.types, expr) {
                let slot = this.find(&path, Guard::Peek);
                let word = this.read(slot);
                return this.ir.copy(word, expr.ty);
            }
            debug_assert!(path.steps.is_empty() || matches!(path.root, Root::Temporary(_)));
            let slot = this.find(&path, Guard::Write);
            this.take(slot)
        })
    }
}
