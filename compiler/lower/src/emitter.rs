//! Short ways to say what lowering says often.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;
use wo_format::builtins::Builtin;
use wo_format::types::{TypeId, Types};
use wo_ir::{
    BinaryOp, BlockId, Builder, Op, OriginId, Place, Terminator, UnaryOp, Value, ValueKind, Variable,
};

pub struct Emitter<'a> {
    pub builder: Builder,
    /// Those of the source.
    types: &'a Types,
}

/// A block where paths meet, and the value that they bring, if any.
#[derive(Clone, Copy)]
pub struct Join {
    block: BlockId,
    value: Option<Value>,
}

impl Deref for Emitter<'_> {
    type Target = Builder;

    fn deref(&self) -> &Builder {
        &self.builder
    }
}

impl DerefMut for Emitter<'_> {
    fn deref_mut(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl<'a> Emitter<'a> {
    pub fn new(types: &'a Types, origin: OriginId, result: TypeId, line: u32) -> Self {
        Self { builder: Builder::new(origin, result, line), types }
    }

    /// The types that lowering adds all do.
    pub fn needs_drop(&self, ty: TypeId) -> bool {
        ty.index() >= self.types.kinds().len() || self.types.needs_drop(ty)
    }

    /// The kind of a value of this type that its holder is responsible for.
    pub fn kind(&self, ty: TypeId) -> ValueKind {
        if self.needs_drop(ty) { ValueKind::Owned } else { ValueKind::View }
    }

    pub fn parameter(&mut self, ty: TypeId, kind: ValueKind) -> Value {
        self.function.add_parameter(BlockId::ENTRY, ty, kind)
    }

    pub fn variable(&mut self, ty: TypeId, kind: ValueKind, first: Value) -> Variable {
        let variable = self.function.add_variable(ty, kind);
        self.set(variable, first);
        variable
    }

    // Values

    pub fn int(&mut self, number: i64) -> Value {
        self.function.int(number)
    }

    pub fn nil(&mut self) -> Value {
        self.function.nil()
    }

    pub fn type_number(&mut self, ty: TypeId) -> Value {
        self.int(ty.0.into())
    }

    /// Stands for the value of an expression that has none.
    pub fn nothing(&mut self) -> Value {
        self.function.constant(TypeId::UNIT, 0)
    }

    /// An instruction whose result, unless `ty` has no values, is the caller's to consume.
    pub fn produce(&mut self, op: Op, ty: TypeId) -> Value {
        if ty == TypeId::UNIT {
            self.effect(op);
            return self.nothing();
        }
        let kind = self.kind(ty);
        self.value(op, ty, kind)
    }

    /// A call of the runtime, which gives a `ty` if it gives anything.
    pub fn builtin(&mut self, builtin: Builtin, arguments: &[Value], ty: TypeId) -> Value {
        self.produce(Op::builtin(builtin, arguments), ty)
    }

    pub fn unary(&mut self, op: UnaryOp, operand: Value, ty: TypeId) -> Value {
        self.view(Op::Unary(op, operand), ty)
    }

    pub fn cast(&mut self, word: Value, ty: TypeId) -> Value {
        self.unary(UnaryOp::Cast, word, ty)
    }

    pub fn length(&mut self, container: Value) -> Value {
        self.unary(UnaryOp::Length, container, TypeId::INT)
    }

    pub fn arithmetic(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.view(Op::Binary(op, left, right), TypeId::INT)
    }

    pub fn plus(&mut self, left: Value, number: i64) -> Value {
        let right = self.int(number);
        self.arithmetic(BinaryOp::Add, left, right)
    }

    pub fn test(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.view(Op::Binary(op, left, right), TypeId::BOOL)
    }

    pub fn is_nil(&mut self, word: Value) -> Value {
        let nil = self.nil();
        self.test(BinaryOp::Eq, word, nil)
    }

    pub fn is_present(&mut self, word: Value) -> Value {
        let nil = self.nil();
        self.test(BinaryOp::Ne, word, nil)
    }

    /// A copy to be consumed, of a value whose type does not move.
    pub fn copy(&mut self, word: Value, ty: TypeId) -> Value {
        if self.needs_drop(ty) && !self.function.is_constant(word) {
            self.owned(Op::Retain(word), ty)
        } else {
            word
        }
    }

    /// Consumes a value, which may own nothing.
    pub fn discard(&mut self, value: Value) {
        if self.function.is_owned(value) {
            let is_access = self.function.ty(value) == TypeId::ACCESS;
            self.effect(if is_access { Op::End(value) } else { Op::Drop(value) });
        }
    }

    /// Writes inside a mutate, and gives the old value if that needs a drop.
    pub fn write(&mut self, access: Value, new: Value, ty: TypeId) -> Option<Value> {
        let op = Op::Write(access, new);
        if self.needs_drop(ty) {
            return Some(self.owned(op, ty));
        }
        self.effect(op);
        None
    }

    /// A mutate that does nothing but [`Self::write`].
    pub fn overwrite(&mut self, place: Place, new: Value, ty: TypeId) -> Option<Value> {
        let access = self.owned(Op::Mutate(place), TypeId::ACCESS);
        let old = self.write(access, new, ty);
        self.discard(access);
        old
    }

    // Control. After `end`, `goto` and `arrive`, the next thing must be to enter a block.

    pub fn enter(&mut self, block: BlockId) {
        self.block = block;
    }

    pub fn end(&mut self, terminator: Terminator) {
        let current = self.block;
        self.terminate(terminator, current);
    }

    pub fn goto(&mut self, target: BlockId) {
        self.end(Terminator::jump(target));
    }

    pub fn fall_into(&mut self, target: BlockId) {
        self.terminate(Terminator::jump(target), target);
    }

    /// Ends the block, and goes on in one that nothing reaches.
    pub fn diverge(&mut self, terminator: Terminator) {
        let unreachable = self.new_block();
        self.terminate(terminator, unreachable);
    }

    /// Goes on if the condition holds, and otherwise to `otherwise`.
    pub fn guard(&mut self, condition: Value, otherwise: BlockId) {
        let then = self.new_block();
        self.terminate(Terminator::Branch { condition, then, otherwise }, then);
    }

    /// Goes on if the condition holds, and gives the block that is entered if it does not.
    pub fn fork(&mut self, condition: Value) -> BlockId {
        let otherwise = self.new_block();
        self.guard(condition, otherwise);
        otherwise
    }

    pub fn switch(&mut self, value: Value, mut cases: Vec<(i64, BlockId)>, default: BlockId) {
        cases.sort_unstable();
        self.end(if cases.is_empty() {
            Terminator::jump(default)
        } else {
            Terminator::Switch { value, cases, default }
        });
    }

    /// For paths that each bring a `ty` to be consumed.
    pub fn join(&mut self, ty: TypeId) -> Join {
        self.join_as(ty, self.kind(ty))
    }

    pub fn join_as(&mut self, ty: TypeId, kind: ValueKind) -> Join {
        let block = self.new_block();
        let has_value = ty != TypeId::UNIT && ty != TypeId::NEVER;
        Join { block, value: has_value.then(|| self.function.add_parameter(block, ty, kind)) }
    }

    pub fn arrive(&mut self, join: Join, value: Value) {
        let arguments: SmallVec<_, _> = join.value.map(|_| value).into_iter().collect();
        self.end(Terminator::Jump(join.block, arguments));
    }

    pub fn resume(&mut self, join: Join) -> Value {
        self.enter(join.block);
        join.value.unwrap_or_else(|| self.nothing())
    }

    /// Runs `turn` with the counter's value while that is below `limit`. It gives the next value.
    pub fn count(&mut self, from: Value, limit: Value, turn: impl FnOnce(&mut Self, Value) -> Value) {
        let header = self.join(TypeId::INT);
        self.arrive(header, from);
        let counter = self.resume(header);
        let goes_on = self.test(BinaryOp::Lt, counter, limit);
        let exit = self.fork(goes_on);
        let next = turn(self, counter);
        self.arrive(header, next);
        self.enter(exit);
    }
}
