//! Stores. Each evaluates its indexes, then its value, and only then finds its place.

use wo_check::typed::{ArithmeticOp, Builtin, Expr, ExprKind};
use wo_format::types::TypeId;
use wo_ir::{ClaimMode, Value};
use wo_ownership::shape;

use super::Body;
use super::hold::Hold;
use super::place::{Guard, Path};
use super::slot::Slot;
use super::text::{is_same, resembles};

/// What a store does if its place is a missing entry of a map.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Missing {
    Insert,
    Trap,
}

impl<'a> Body<'_, 'a> {
    pub(super) fn assign(&mut self, place: &'a Expr, value: &'a Expr) {
        if let ExprKind::Concat(parts) = &shape::unconverted(self.types, value).kind
            && let [first, rest @ ..] = &parts[..]
            && first.ty == TypeId::TEXT
            && resembles(place, first)
        {
            return self.scoped(|this| this.grow(place, first, rest));
        }
        let old = self.scoped(|this| {
            let path = this.stored_path(place, std::slice::from_ref(value));
            let value = this.value(value);
            let slot = this.target(place, path, Missing::Insert);
            this.exchange(slot, value)
        });
        // Only now, since the old value may be what keeps the written object alive.
        if let Some(old) = old {
            self.ir.discard(old);
        }
    }

    /// `place = first .. rest`, where `first` is probably what the place holds. Then that Text grows in place.
    fn grow(&mut self, place: &'a Expr, first: &'a Expr, rest: &'a [Expr]) {
        let is_certain = is_same(place, first) && self.hold_across(Hold::Brief, rest) == Hold::Brief;
        let (path, start) = if is_certain {
            // If `first` is missing, that trap comes before any in the rest. The optimiser finds the place only once.
            self.scoped(|this| {
                let path = this.path(first, Hold::Brief);
                let slot = this.find(&path, Guard::Write);
                this.read(slot);
            });
            (self.stored_path(place, rest), None)
        } else {
            let path = self.path(place, Hold::Firm);
            let start = self.value(first);
            (path, Some(self.pend(start)))
        };
        let pieces = self.pieces(place, rest);
        let slot = self.target(place, path, if is_certain { Missing::Trap } else { Missing::Insert });
        // If the place still holds that Text, this leaves it the only holder.
        if let Some(start) = start {
            self.store(slot, start);
        }
        self.append_to(slot, &pieces);
    }

    /// `place += value`, and the like.
    pub(super) fn update(&mut self, updated: &'a Expr, op: ArithmeticOp, value: &'a Expr) {
        let (place, check) = match &updated.kind {
            ExprKind::Unwrap { value, check } => (&**value, Some(*check)),
            _ => (updated, None),
        };
        self.scoped(|this| {
            let path = this.stored_path(place, std::slice::from_ref(value));
            let right = this.value(value);
            let slot =
                this.target(place, path, if check.is_some() { Missing::Trap } else { Missing::Insert });
            let mut left = this.read(slot);
            if let Some(check) = check {
                this.check_present(left, check, place);
                left = this.unwrap_scalar(left, updated.ty);
            }
            let mut result = this.arithmetic(op, left, right, updated.ty);
            if check.is_some() {
                result = this.wrap(result, updated.ty, place.ty);
            }
            this.store(slot, result);
        });
    }

    fn stored_path(&mut self, place: &'a Expr, values: &'a [Expr]) -> Path<'a> {
        let hold = self.hold_across(Hold::AcrossCall, values);
        self.path(place, hold)
    }

    /// Finds the place of a store, and opens it.
    fn target(&mut self, place: &'a Expr, mut path: Path<'a>, missing: Missing) -> Slot {
        let inserts = missing == Missing::Insert && matches!(place.kind, ExprKind::Entry { .. });
        let key: Option<Value> = if inserts { path.steps.pop().and_then(|step| step.index) } else { None };
        let mut slot = self.find(&path, Guard::Write);
        self.at(place.span);
        self.check_residual(place.id);
        if let Some(key) = key {
            let map = self.read(slot);
            let address = self.ir.builtin(Builtin::MapEntry, &[map, key], TypeId::ADDRESS);
            slot = Slot::at(address, place.ty);
        }
        self.open(slot, ClaimMode::Exclusive)
    }
}
