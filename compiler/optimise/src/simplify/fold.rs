//! Constant folding and algebra: what one instruction comes to, given how its operands were made.

use wo_format::arithmetic;
use wo_format::builtins::Builtin;
use wo_format::layout::{self, Word};
use wo_format::types::{Passing, TypeId};
use wo_ir::{BinaryOp, Function, Inst, Op, Place, Program, UnaryOp, Value, ValueKind};

use crate::analysis::Ranges;

pub enum Folded {
    Same,
    Value(Value),
    /// A simpler operation with the same result.
    Into(Op),
    /// It has no effect.
    Nothing,
}

pub struct Folder<'a> {
    program: &'a Program,
    pub ranges: Ranges,
    definitions: Vec<Option<Op>>,
}

impl<'a> Folder<'a> {
    pub fn new(program: &'a Program, function: &Function, ranges: Ranges) -> Self {
        Self { program, ranges, definitions: vec![None; function.value_count()] }
    }

    pub fn define(&mut self, inst: &Inst) {
        match (&inst.op, inst.result) {
            (
                Op::Unary(..)
                | Op::Binary(..)
                | Op::Load(_)
                | Op::Retain(_)
                | Op::AddressOf(_)
                | Op::Builtin(Builtin::MapFind, _),
                Some(result),
            ) => {
                self.definitions[result.index()] = Some(inst.op.clone());
            }
            (&Op::New { ty, variant, .. }, Some(result)) => {
                self.definitions[result.index()] = Some(Op::New { ty, variant, fields: Default::default() });
            }
            _ => {}
        }
    }

    pub fn definition(&self, value: Value) -> Option<&Op> {
        self.definitions.get(value.index())?.as_ref()
    }

    pub fn fold(&self, function: &mut Function, inst: &Inst) -> Folded {
        let ty = inst.result.map_or(TypeId::UNIT, |result| function.ty(result));
        match inst.op {
            Op::Unary(op, operand) => {
                match function.word(operand).and_then(|word| evaluate_unary(op, word)) {
                    Some(word) => Folded::Value(function.constant(ty, word)),
                    None => self.unary(function, op, operand),
                }
            }
            Op::Binary(op, left, right) => match (function.word(left), function.word(right)) {
                (Some(left), Some(right)) => evaluate_binary(op, left, right)
                    .map_or(Folded::Same, |word| Folded::Value(function.constant(ty, word))),
                (Some(_), None) if is_commutative(op) => Folded::Into(Op::Binary(op, right, left)),
                (None, Some(word)) => self.with_constant(function, op, left, right, word as i64),
                _ => with_itself(function, op, left, right),
            },
            Op::Retain(value) if function.is_constant(value) => Folded::Value(value),
            Op::Drop(value) if function.is_constant(value) => Folded::Nothing,
            Op::Conflict(met) if function.word(met) == Some(0) => Folded::Nothing,
            Op::Builtin(builtin, ref arguments) if arguments.len() == 2 => {
                text(function, builtin, arguments[0].value, arguments[1].value)
            }
            _ => Folded::Same,
        }
    }

    fn unary(&self, function: &mut Function, op: UnaryOp, operand: Value) -> Folded {
        use UnaryOp::*;
        if let (TextLength, ValueKind::Text(text)) = (op, function.kind(operand)) {
            return Folded::Value(function.int(self.program.texts.get(text).len() as i64));
        }
        match (op, self.original(operand)) {
            (UnwrapInt, Some(&Op::Unary(WrapInt, inner)))
            | (UnwrapFloat, Some(&Op::Unary(WrapFloat, inner)))
            | (UnwrapTag, Some(&Op::Unary(WrapTag, inner)))
            | (Not, Some(&Op::Unary(Not, inner))) => Folded::Value(inner),
            // What needs a drop may be gone by now.
            (Not, Some(&Op::Binary(op, left, right)))
                if !self.program.types.needs_drop(function.ty(left)) =>
            {
                inverse(op, left, right).map_or(Folded::Same, Folded::Into)
            }
            (Tag, Some(&Op::New { variant, .. })) => Folded::Value(function.int(variant.into())),
            (TypeOf, Some(&Op::New { ty, .. })) => Folded::Value(function.int(ty.0.into())),
            (TypeOf, _) if self.program.types.class(function.ty(operand)).is_some() => {
                Folded::Value(function.int(function.ty(operand).0.into()))
            }
            (Abs, _) if self.ranges.bound(operand).is_some() => Folded::Value(operand),
            _ => Folded::Same,
        }
    }

    /// The definition of a value, or of what it is a counted copy of.
    fn original(&self, value: Value) -> Option<&Op> {
        match self.definition(value) {
            Some(&Op::Retain(source)) => self.definition(source),
            definition => definition,
        }
    }

    fn with_constant(
        &self,
        function: &mut Function,
        op: BinaryOp,
        left: Value,
        right: Value,
        number: i64,
    ) -> Folded {
        use BinaryOp::*;
        let is_bool = function.ty(left) == TypeId::BOOL;
        let natural = self.ranges.bound(left).is_some();
        let power_of_two = number > 0 && number.count_ones() == 1;
        let inner = match self.definition(left) {
            Some(&Op::Binary(inner, operand, constant)) => {
                function.word(constant).map(|word| (inner, operand, word as i64))
            }
            _ => None,
        };
        let into = |function: &mut Function, op, operand, number| {
            Folded::Into(Op::Binary(op, operand, function.int(number)))
        };
        match (op, number, inner) {
            (Add | Or | Xor | Shl | Shr, 0, _) | (Mul | Div, 1, _) => Folded::Value(left),
            (Mul | And, 0, _) => Folded::Value(right),
            (Sub, _, _) => into(function, Add, left, number.wrapping_neg()),
            (Add, _, Some((Add, operand, first))) => into(function, Add, operand, first.wrapping_add(number)),
            (Div, _, _) if natural && power_of_two => {
                into(function, Shr, left, number.trailing_zeros().into())
            }
            (Rem, _, _) if natural && power_of_two => into(function, And, left, number - 1),
            (Eq, 1, _) | (Ne, 0, _) | (And, 1, _) if is_bool => Folded::Value(left),
            (Eq, 0, _) | (Ne, 1, _) if is_bool => Folded::Into(Op::Unary(UnaryOp::Not, left)),
            (Eq | Ne, 0, _) if self.is_present(left) => Folded::Value(function.bool(op == Ne)),
            (Lt, ..=0, _) if natural => Folded::Value(function.bool(false)),
            (FloatDiv, _, _) => match exact_reciprocal(f64::from_bits(number as Word)) {
                Some(reciprocal) => Folded::Into(Op::Binary(FloatMul, left, function.float(reciprocal))),
                None => Folded::Same,
            },
            _ => Folded::Same,
        }
    }

    /// Whether a value's word cannot be nil.
    fn is_present(&self, value: Value) -> bool {
        let types = &self.program.types;
        match self.original(value) {
            // A new entry in a map is a zero word until it is first stored, and so is a cell that has been moved out of.
            Some(&Op::Load(Place::Ref { address, .. }))
                if !matches!(self.definition(address), Some(Op::Builtin(Builtin::MapFind, _))) =>
            {
                false
            }
            Some(&Op::Load(Place::Cell { .. })) => false,
            Some(&Op::Load(place)) => {
                let ty = place.ty(types);
                types.required(ty) == ty && ty != TypeId::JSON && types.passing(ty) != Passing::Plain
            }
            definition => definition.is_some_and(never_gives_nil),
        }
    }
}

pub fn never_gives_nil(op: &Op) -> bool {
    matches!(
        op,
        Op::New { .. }
            | Op::AddressOf(_)
            | Op::Unary(UnaryOp::WrapInt | UnaryOp::WrapFloat | UnaryOp::WrapTag, _)
    )
}

/// The comparison that holds exactly when this one does not. NaN leaves Float orderings without one.
pub fn inverse(op: BinaryOp, left: Value, right: Value) -> Option<Op> {
    use BinaryOp::*;
    Some(match op {
        Eq => Op::Binary(Ne, left, right),
        Ne => Op::Binary(Eq, left, right),
        Lt => Op::Binary(Le, right, left),
        Le => Op::Binary(Lt, right, left),
        FloatEq => Op::Binary(FloatNe, left, right),
        FloatNe => Op::Binary(FloatEq, left, right),
        _ => return None,
    })
}

fn is_commutative(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Add | Mul | And | Or | Xor | Min | Max | Eq | Ne | FloatAdd | FloatMul | FloatEq | FloatNe)
}

fn with_itself(function: &mut Function, op: BinaryOp, left: Value, right: Value) -> Folded {
    use BinaryOp::*;
    match op {
        Eq | Le | Ne | Lt if left == right => Folded::Value(function.bool(matches!(op, Eq | Le))),
        And | Or | Min | Max if left == right => Folded::Value(left),
        _ => Folded::Same,
    }
}

/// Only a power of two has one, and then multiplying gives the same bits as dividing.
fn exact_reciprocal(divisor: f64) -> Option<f64> {
    let reciprocal = divisor.recip();
    (divisor.is_normal() && reciprocal.is_normal() && divisor.to_bits() << 12 == 0).then_some(reciprocal)
}

fn text(function: &mut Function, builtin: Builtin, left: Value, right: Value) -> Folded {
    match (builtin, function.word(left), function.word(right)) {
        (Builtin::Append, _, Some(layout::EMPTY_TEXT)) => Folded::Value(left),
        (Builtin::Append, Some(layout::EMPTY_TEXT), _) => Folded::Into(Op::Retain(right)),
        // A short Text has one form, so its word says it all.
        (Builtin::TextEqual, Some(_), _) | (Builtin::TextEqual, _, Some(_)) => {
            Folded::Into(Op::Binary(BinaryOp::Eq, left, right))
        }
        _ => Folded::Same,
    }
}

/// `None` if it traps, or needs memory.
fn evaluate_unary(op: UnaryOp, word: Word) -> Option<Word> {
    let (int, float) = (word as i64, f64::from_bits(word));
    let is_immediate = word & layout::IMMEDIATE_TAG != 0;
    Some(match op {
        UnaryOp::Neg => int.wrapping_neg() as Word,
        UnaryOp::Abs => int.wrapping_abs() as Word,
        UnaryOp::Not => word ^ 1,
        UnaryOp::FloatNeg => float_word(-float),
        UnaryOp::FloatAbs => float_word(float.abs()),
        UnaryOp::Sqrt => float_word(float.sqrt()),
        UnaryOp::IntToFloat => float_word(int as f64),
        UnaryOp::Trunc => arithmetic::truncate(float)? as Word,
        UnaryOp::WrapInt => layout::immediate(int)?,
        UnaryOp::UnwrapInt | UnaryOp::Tag if is_immediate => layout::immediate_value(word) as Word,
        UnaryOp::WrapFloat | UnaryOp::UnwrapFloat => word ^ layout::FLOAT_NIL,
        UnaryOp::WrapTag => word.wrapping_add(1),
        UnaryOp::UnwrapTag => word.checked_sub(1)?,
        UnaryOp::TextLength if is_immediate => layout::short_text_length(word) as Word,
        _ => return None,
    })
}

fn evaluate_binary(op: BinaryOp, left: Word, right: Word) -> Option<Word> {
    let (a, b) = (left as i64, right as i64);
    let (x, y) = (f64::from_bits(left), f64::from_bits(right));
    Some(match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Sub => left.wrapping_sub(right),
        BinaryOp::Mul => left.wrapping_mul(right),
        BinaryOp::Div => arithmetic::divide(a, b)? as Word,
        BinaryOp::Rem => arithmetic::remainder(a, b)? as Word,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        BinaryOp::Shl => arithmetic::shift_left(a, b)? as Word,
        BinaryOp::Shr => arithmetic::shift_right(a, b)? as Word,
        BinaryOp::Min => a.min(b) as Word,
        BinaryOp::Max => a.max(b) as Word,
        BinaryOp::Eq => (a == b).into(),
        BinaryOp::Ne => (a != b).into(),
        BinaryOp::Lt => (a < b).into(),
        BinaryOp::Le => (a <= b).into(),
        BinaryOp::FloatAdd => float_word(x + y),
        BinaryOp::FloatSub => float_word(x - y),
        BinaryOp::FloatMul => float_word(x * y),
        BinaryOp::FloatDiv => float_word(x / y),
        BinaryOp::FloatMin => float_word(arithmetic::float_min(x, y)),
        BinaryOp::FloatMax => float_word(arithmetic::float_max(x, y)),
        BinaryOp::FloatEq => (x == y).into(),
        BinaryOp::FloatNe => (x != y).into(),
        BinaryOp::FloatLt => (x < y).into(),
        BinaryOp::FloatLe => (x <= y).into(),
        BinaryOp::ByteOf => return None,
        BinaryOp::ByteAt => {
            (*left.to_le_bytes()[1..].get(..layout::short_text_length(left))?.get(right as usize)?).into()
        }
    })
}

/// CPUs differ in the NaN that they make, and an image must not depend on the host that built it.
fn float_word(number: f64) -> Word {
    const QUIET_NAN: Word = 0x7FF8_0000_0000_0000;
    if number.is_nan() { QUIET_NAN } else { number.to_bits() }
}
