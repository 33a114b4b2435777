//! Operators.

use wo_format::image::Constant;
use wo_format::instructions::Opcode;
use wo_format::layout::FLOAT_NIL;
use wo_ir::{BinaryOp, UnaryOp, Value};

use super::{Selector, Source};
use crate::draft::Register;

const FLOAT_SIGN: i64 = i64::MIN;

impl Selector<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, to: Register, operand: Value) {
        let opcode = match op {
            UnaryOp::Not => return self.with_int(Opcode::XorConstant, to, operand, 1),
            UnaryOp::FloatNeg => return self.with_int(Opcode::XorConstant, to, operand, FLOAT_SIGN),
            UnaryOp::FloatAbs => return self.with_int(Opcode::AndConstant, to, operand, !FLOAT_SIGN),
            UnaryOp::WrapFloat | UnaryOp::UnwrapFloat => {
                return self.with_int(Opcode::XorConstant, to, operand, FLOAT_NIL as i64);
            }
            UnaryOp::WrapTag => return self.with_int(Opcode::AddConstant, to, operand, 1),
            UnaryOp::UnwrapTag => return self.with_int(Opcode::AddConstant, to, operand, -1),
            UnaryOp::Neg => {
                let zero = self.pool(Constant::Int(0));
                return self.emit_on(Opcode::SubtractFromConstant, &[to, zero], &[operand]);
            }
            UnaryOp::Cast => {
                self.rename(to, operand);
                return;
            }
            UnaryOp::Abs => Opcode::Abs,
            UnaryOp::Sqrt => Opcode::Sqrt,
            UnaryOp::IntToFloat => Opcode::ToFloat,
            UnaryOp::Trunc => Opcode::Truncate,
            UnaryOp::WrapInt => Opcode::WrapInt,
            UnaryOp::UnwrapInt => Opcode::UnwrapInt,
            UnaryOp::Tag => Opcode::Tag,
            UnaryOp::TypeOf => Opcode::TypeOf,
            UnaryOp::TextLength => Opcode::TextLength,
            UnaryOp::Length => Opcode::Length,
            UnaryOp::Items | UnaryOp::TextBytes => unreachable!("only native code takes such an address"),
        };
        self.emit_on(opcode, &[to], &[operand]);
    }

    pub(super) fn binary(&mut self, op: BinaryOp, to: Register, mut left: Value, mut right: Value) {
        use BinaryOp::*;
        let commutes = matches!(op, Add | Mul | And | Or | Xor | FloatAdd | FloatMul);
        if commutes && matches!(self.source(left), Source::Constant(_)) {
            std::mem::swap(&mut left, &mut right);
        }
        match (op, self.source(left), self.source(right)) {
            (Add, ..) if self.multiply_add(to, left, right) || self.multiply_add(to, right, left) => {}
            (FloatAdd, ..) if self.float_multiply(Opcode::FloatMultiplyAdd, to, left, right) => {}
            (FloatAdd, ..) if self.float_multiply(Opcode::FloatMultiplyAdd, to, right, left) => {}
            (FloatSub, ..) if self.float_multiply(Opcode::FloatMultiplySubtract, to, right, left) => {}
            (Sub, _, Source::Constant(Constant::Int(number))) => {
                self.with_int(Opcode::AddConstant, to, left, number.wrapping_neg());
            }
            (Sub, Source::Constant(constant), _) => {
                let constant = self.pool(constant);
                self.emit_on(Opcode::SubtractFromConstant, &[to, constant], &[right]);
            }
            (FloatSub, _, Source::Constant(Constant::Float(bits))) => {
                let negated = Constant::Float(bits ^ FLOAT_SIGN as u64);
                self.with_constant(Opcode::FloatAddConstant, to, left, negated);
            }
            (Div | Rem, _, Source::Constant(Constant::Int(divisor @ 1..))) if divisor.count_ones() == 1 => {
                let opcode = if op == Div { Opcode::DividePower } else { Opcode::RemainderPower };
                let operands = [to, self.register(left), divisor.trailing_zeros()];
                self.emit(opcode, &operands);
            }
            (_, _, source) => match (opcodes(op), source) {
                ((_, Some(opcode)), Source::Constant(constant)) => {
                    self.with_constant(opcode, to, left, constant)
                }
                ((opcode, _), _) => self.emit_on(opcode, &[to], &[left, right]),
            },
        }
    }

    pub(super) fn with_int(&mut self, opcode: Opcode, to: Register, operand: Value, number: i64) {
        self.with_constant(opcode, to, operand, Constant::Int(number));
    }

    fn with_constant(&mut self, opcode: Opcode, to: Register, operand: Value, constant: Constant) {
        let operands = [to, self.register(operand), self.pool(constant)];
        self.emit(opcode, &operands);
    }

    /// Joins an addition to the multiplication just before it, if `product` is one.
    fn multiply_add(&mut self, to: Register, product: Value, addend: Value) -> bool {
        let forms: &[(Opcode, Opcode)] = match self.source(addend) {
            Source::Register(_) => &[
                (Opcode::Multiply, Opcode::MultiplyAdd),
                (Opcode::MultiplyConstant, Opcode::MultiplyConstantAdd),
            ],
            Source::Constant(_) => &[(Opcode::MultiplyConstant, Opcode::MultiplyAddConstants)],
        };
        forms.iter().any(|&(multiply, fused)| self.fuse(multiply, fused, to, product, addend))
    }

    fn float_multiply(&mut self, fused: Opcode, to: Register, product: Value, addend: Value) -> bool {
        matches!(self.source(addend), Source::Register(_))
            && self.fuse(Opcode::FloatMultiply, fused, to, product, addend)
    }

    fn fuse(&mut self, multiply: Opcode, fused: Opcode, to: Register, product: Value, addend: Value) -> bool {
        let Some(multiply) = self.absorb(product, multiply) else { return false };
        let addend = self.constant(addend).unwrap_or_else(|| self.register(addend));
        self.emit(fused, &[to, multiply.operands[1], multiply.operands[2], addend]);
        true
    }
}

/// The instruction for two registers, and the one for a constant on the right.
fn opcodes(op: BinaryOp) -> (Opcode, Option<Opcode>) {
    use Opcode::*;
    match op {
        BinaryOp::Add => (Add, Some(AddConstant)),
        BinaryOp::Sub => (Subtract, None),
        BinaryOp::Mul => (Multiply, Some(MultiplyConstant)),
        BinaryOp::Div => (Divide, Some(DivideConstant)),
        BinaryOp::Rem => (Remainder, Some(RemainderConstant)),
        BinaryOp::And => (And, Some(AndConstant)),
        BinaryOp::Or => (Or, Some(OrConstant)),
        BinaryOp::Xor => (Xor, Some(XorConstant)),
        BinaryOp::Shl => (ShiftLeft, Some(ShiftLeftConstant)),
        BinaryOp::Shr => (ShiftRight, Some(ShiftRightConstant)),
        BinaryOp::Min => (Min, None),
        BinaryOp::Max => (Max, None),
        BinaryOp::Eq => (Equal, None),
        BinaryOp::Ne => (NotEqual, None),
        BinaryOp::Lt => (Less, None),
        BinaryOp::Le => (AtMost, None),
        BinaryOp::FloatAdd => (FloatAdd, Some(FloatAddConstant)),
        BinaryOp::FloatSub => (FloatSubtract, None),
        BinaryOp::FloatMul => (FloatMultiply, Some(FloatMultiplyConstant)),
        BinaryOp::FloatDiv => (FloatDivide, None),
        BinaryOp::FloatMin => (FloatMin, None),
        BinaryOp::FloatMax => (FloatMax, None),
        BinaryOp::FloatEq => (FloatEqual, None),
        BinaryOp::FloatNe => (FloatNotEqual, None),
        BinaryOp::FloatLt => (FloatLess, None),
        BinaryOp::FloatLe => (FloatAtMost, None),
        BinaryOp::ByteAt => (ByteAt, None),
        BinaryOp::ByteOf => unreachable!("only native code reads through the address of a Text"),
    }
}
