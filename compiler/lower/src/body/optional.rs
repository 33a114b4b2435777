//! `?T`: wrapping, unwrapping, `??` and the test for nil.

use wo_check::typed::{Expr, ExprKind, NilCheck};
use wo_format::layout;
use wo_format::trap::TrapCode;
use wo_format::types::{Type, TypeId};
use wo_ir::{BlockId, Op, UnaryOp, Value};
use wo_ownership::shape;

use super::Body;
use super::hold::Hold;
use super::place::Guard;
use super::slot::Slot;
use crate::emitter::Join;

impl<'a> Body<'_, 'a> {
    /// Consumes a `ty`, and gives an `optional`.
    pub(super) fn wrap(&mut self, value: Value, ty: TypeId, optional: TypeId) -> Value {
        let (op, fold): (_, fn(u64) -> Option<u64>) = match self.types[ty] {
            _ if !shape::is_scalar(self.types, ty) => return value,
            Type::Int => (UnaryOp::WrapInt, |word| layout::immediate(word as i64)),
            Type::Float => (UnaryOp::WrapFloat, |word| Some(word ^ layout::FLOAT_NIL)),
            _ => (UnaryOp::WrapTag, |word| Some(word + 1)),
        };
        match self.ir.function.word(value).and_then(fold) {
            Some(word) => self.ir.function.constant(optional, word),
            None => self.ir.produce(Op::Unary(op, value), optional),
        }
    }

    /// The scalar in a word that is not nil.
    pub(super) fn unwrap_scalar(&mut self, word: Value, ty: TypeId) -> Value {
        let op = match self.types[ty] {
            Type::Int => UnaryOp::UnwrapInt,
            Type::Float => UnaryOp::UnwrapFloat,
            _ => UnaryOp::UnwrapTag,
        };
        self.ir.unary(op, word, ty)
    }

    pub(super) fn unwrap(&mut self, optional: &'a Expr, check: NilCheck, ty: TypeId) -> Value {
        self.scoped(|this| {
            let is_scalar = shape::is_scalar(this.types, ty);
            let word = if is_scalar { this.operand(optional, Hold::Brief) } else { this.value(optional) };
            if check != NilCheck::Proved || !this.is_trusted(optional) {
                this.check_present(word, check, optional);
            }
            if is_scalar { this.unwrap_scalar(word, ty) } else { word }
        })
    }

    /// Whether a proof that a place is not nil still holds. A local that an alias can replace is always checked.
    pub(super) fn is_trusted(&self, place: &Expr) -> bool {
        match place.kind {
            ExprKind::Local(local) => !self.facts[local].by_slot || !shape::moves(self.types, place),
            _ => true,
        }
    }

    pub(super) fn check_present(&mut self, word: Value, check: NilCheck, optional: &Expr) {
        self.at(optional.span);
        let name = self.excerpt(optional.span);
        match check {
            NilCheck::Key => {
                self.trap_if_nil(word, TrapCode::Key, &format!("`{name}` was looked up under a missing key"))
            }
            NilCheck::Bounds | NilCheck::Proved => {
                self.trap_if_nil(word, TrapCode::Bounds, &format!("`{name}` is nil"))
            }
        }
    }

    /// What `present` gives, or nil if the address is.
    pub(super) fn or_nil(
        &mut self,
        address: Value,
        join: Join,
        present: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let is_present = self.ir.is_present(address);
        let absent = self.ir.fork(is_present);
        let value = present(self);
        self.ir.arrive(join, value);
        self.ir.enter(absent);
        let nil = self.ir.nil();
        self.ir.arrive(join, nil);
        self.ir.resume(join)
    }

    /// Whether this is a lookup whose result is not the word in the map, but that word wrapped.
    pub(super) fn is_scalar_lookup(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Lookup { .. })
            && shape::is_scalar(self.types, shape::slot_type(self.types, expr))
    }

    /// The address that a lookup finds, or nil, and the type of what is there.
    fn look_up(&mut self, lookup: &'a Expr) -> (Value, TypeId) {
        let path = self.path(lookup, Hold::Brief);
        match self.find(&path, Guard::Peek) {
            Slot::Maybe(address, ty) => (address, ty),
            _ => unreachable!("a lookup may find nothing"),
        }
    }

    pub(super) fn scalar_lookup(&mut self, lookup: &'a Expr) -> Value {
        self.scoped(|this| {
            let (address, ty) = this.look_up(lookup);
            let join = this.ir.join(lookup.ty);
            this.or_nil(address, join, |this| {
                let word = this.read(Slot::at(address, ty));
                this.wrap(word, ty, lookup.ty)
            })
        })
    }

    pub(super) fn is_nil(&mut self, expr: &'a Expr) -> Value {
        let is_nullable = |ty| matches!(self.types[ty], Type::Optional(_) | Type::Json);
        let is_plain_lookup =
            matches!(expr.kind, ExprKind::Lookup { .. }) && !is_nullable(shape::slot_type(self.types, expr));
        let can_be_nil = is_nullable(expr.ty);
        self.scoped(|this| {
            let word = if is_plain_lookup { this.look_up(expr).0 } else { this.operand(expr, Hold::Brief) };
            if can_be_nil { this.ir.is_nil(word) } else { this.ir.function.bool(false) }
        })
    }

    /// `a ?? b`, as a value of type `ty`.
    pub(super) fn coalesce(&mut self, operands: &'a [Expr], ty: TypeId) -> Value {
        let join = self.ir.join(ty);
        for (position, operand) in operands.iter().enumerate() {
            let absent = self.ir.new_block();
            let is_last = position + 1 == operands.len();
            let value = if is_last { self.value(operand) } else { self.present(operand, ty, absent) };
            self.ir.arrive(join, value);
            self.ir.enter(absent);
        }
        self.ir.resume(join)
    }

    /// The value of an optional expression as a `ty`. If it is nil, control goes to `absent` instead.
    fn present(&mut self, optional: &'a Expr, ty: TypeId, absent: BlockId) -> Value {
        let mark = self.mark();
        let unless_nil = |this: &mut Self, word| {
            let is_present = this.ir.is_present(word);
            this.guard_or_unwind(is_present, mark, absent);
        };
        self.scoped(|this| {
            if !shape::is_scalar(this.types, ty) {
                let value = this.value(optional);
                this.pend(value);
                unless_nil(this, value);
                value
            } else if this.is_scalar_lookup(optional) {
                // Read where it is, the number need not be wrapped first.
                let (address, _) = this.look_up(optional);
                unless_nil(this, address);
                this.read(Slot::at(address, ty))
            } else {
                let word = this.operand(optional, Hold::Brief);
                unless_nil(this, word);
                this.unwrap_scalar(word, ty)
            }
        })
    }
}
