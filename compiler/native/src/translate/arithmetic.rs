//! Operators on words.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};
use wo_format::layout;
use wo_format::machine::{Failure, Service, offset};
use wo_ir::{BinaryOp, UnaryOp, Value};

use super::Translator;
use crate::reciprocal::Reciprocal;

impl Translator<'_, '_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: Value) -> ir::Value {
        let takes_float =
            matches!(op, UnaryOp::FloatNeg | UnaryOp::FloatAbs | UnaryOp::Sqrt | UnaryOp::Trunc);
        let x = self.operand(operand, if takes_float { F64 } else { I64 });
        let writer = &mut *self.writer;
        match op {
            UnaryOp::Neg => writer.ins().ineg(x),
            UnaryOp::Abs => writer.ins().iabs(x),
            UnaryOp::Not => writer.ins().bxor_imm_s(x, 1),
            UnaryOp::FloatNeg => writer.ins().fneg(x),
            UnaryOp::FloatAbs => writer.ins().fabs(x),
            UnaryOp::Sqrt => writer.ins().sqrt(x),
            UnaryOp::IntToFloat => writer.ins().fcvt_from_sint(F64, x),
            UnaryOp::Trunc => self.truncate(x),
            UnaryOp::WrapInt => self.wrap_int(x),
            UnaryOp::UnwrapInt => writer.immediate_or(
                x,
                |writer| writer.ins().sshr_imm_u(x, 1),
                |writer| writer.load(x, layout::BOXED_INT_OFFSET),
            ),
            UnaryOp::WrapFloat | UnaryOp::UnwrapFloat => writer.ins().bxor_imm_s(x, layout::FLOAT_NIL as i64),
            UnaryOp::WrapTag => writer.ins().iadd_imm_s(x, 1),
            UnaryOp::UnwrapTag => writer.ins().iadd_imm_s(x, -1),
            UnaryOp::Tag => writer.variant_index(x, self.types.required(self.function.ty(operand))),
            UnaryOp::TypeOf => writer.load_half(x, layout::TYPE_OFFSET),
            UnaryOp::Cast => x,
            UnaryOp::TextLength => writer.text_length(x),
            UnaryOp::TextBytes => writer.text_bytes(x),
            UnaryOp::Length => writer.load(x, layout::LENGTH_OFFSET),
            UnaryOp::Items => writer.load(x, layout::LIST_ITEMS_OFFSET),
        }
    }

    fn truncate(&mut self, x: ir::Value) -> ir::Value {
        let (least, beyond) =
            (self.writer.ins().f64const(i64::MIN as f64), self.writer.ins().f64const(-(i64::MIN as f64)));
        for (relation, bound) in
            [(FloatCC::UnorderedOrLessThan, least), (FloatCC::GreaterThanOrEqual, beyond)]
        {
            let outside = self.writer.ins().fcmp(relation, x, bound);
            self.fail_if(outside, Failure::Truncation, &[x]);
        }
        self.writer.ins().fcvt_to_sint(I64, x)
    }

    fn wrap_int(&mut self, number: ir::Value) -> ir::Value {
        let (done, wrapped) = self.writer.block_with_word();
        let boxing = self.writer.cold_block();
        let (doubled, overflowed) = self.writer.ins().sadd_overflow(number, number);
        self.writer.branch_if(overflowed, boxing, &[]);
        let immediate = self.writer.ins().bor_imm_s(doubled, layout::IMMEDIATE_TAG as i64);
        self.writer.jump(done, &[immediate], boxing);
        let boxed = self.call_rarely(offset::service(Service::BoxInt), &[number]);
        self.writer.fall_into(done, &[boxed]);
        wrapped
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
        result: Option<Value>,
    ) -> ir::Value {
        use BinaryOp::*;
        let takes_floats = matches!(
            op,
            FloatAdd
                | FloatSub
                | FloatMul
                | FloatDiv
                | FloatMin
                | FloatMax
                | FloatEq
                | FloatNe
                | FloatLt
                | FloatLe
        );
        let ty = if takes_floats { F64 } else { I64 };
        let (x, y) = (self.operand(left, ty), self.operand(right, ty));
        let constant = self.function.word(right).map(|word| word as i64);
        match op {
            Div | Rem if let Some(divisor @ 2..) = constant => {
                return self.divide_by_constant(op, x, divisor);
            }
            Div | Rem => self.check_division(x, y, constant),
            Mul if let Some(factor @ 2..) = constant.filter(|factor| factor.count_ones() == 1) => {
                return self.writer.ins().ishl_imm_u(x, i64::from(factor.trailing_zeros()));
            }
            Shl | Shr if !matches!(constant, Some(0..64)) => {
                let outside = self.writer.compare(IntCC::UnsignedGreaterThan, y, 63);
                self.fail_if(outside, Failure::Shift, &[y]);
            }
            _ => {}
        }
        let writer = &mut *self.writer;
        let flag = match op {
            Eq => writer.ins().icmp(IntCC::Equal, x, y),
            Ne => writer.ins().icmp(IntCC::NotEqual, x, y),
            Lt => writer.ins().icmp(IntCC::SignedLessThan, x, y),
            Le => writer.ins().icmp(IntCC::SignedLessThanOrEqual, x, y),
            FloatEq => writer.ins().fcmp(FloatCC::Equal, x, y),
            FloatNe => writer.ins().fcmp(FloatCC::NotEqual, x, y),
            FloatLt => writer.ins().fcmp(FloatCC::LessThan, x, y),
            FloatLe => writer.ins().fcmp(FloatCC::LessThanOrEqual, x, y),
            _ => return self.calculate(op, x, y),
        };
        self.conditions.extend(result.map(|result| (result, flag)));
        self.writer.ins().uextend(I64, flag)
    }

    fn calculate(&mut self, op: BinaryOp, x: ir::Value, y: ir::Value) -> ir::Value {
        let writer = &mut *self.writer;
        match op {
            BinaryOp::Add => writer.ins().iadd(x, y),
            BinaryOp::Sub => writer.ins().isub(x, y),
            BinaryOp::Mul => writer.ins().imul(x, y),
            BinaryOp::Div => writer.ins().sdiv(x, y),
            BinaryOp::Rem => writer.ins().srem(x, y),
            BinaryOp::And => writer.ins().band(x, y),
            BinaryOp::Or => writer.ins().bor(x, y),
            BinaryOp::Xor => writer.ins().bxor(x, y),
            BinaryOp::Shl => writer.ins().ishl(x, y),
            BinaryOp::Shr => writer.ins().sshr(x, y),
            BinaryOp::Min => writer.ins().smin(x, y),
            BinaryOp::Max => writer.ins().smax(x, y),
            BinaryOp::FloatAdd => writer.ins().fadd(x, y),
            BinaryOp::FloatSub => writer.ins().fsub(x, y),
            BinaryOp::FloatMul => writer.ins().fmul(x, y),
            BinaryOp::FloatDiv => writer.ins().fdiv(x, y),
            BinaryOp::FloatMin | BinaryOp::FloatMax => {
                let (lesser, greater) = if op == BinaryOp::FloatMin { (y, x) } else { (x, y) };
                let takes_right = writer.ins().fcmp(FloatCC::LessThan, lesser, greater);
                writer.ins().select(takes_right, y, x)
            }
            BinaryOp::ByteOf => {
                let address = writer.ins().iadd(x, y);
                writer.ins().uload8(I64, MemFlagsData::trusted(), address, 0)
            }
            _ => unreachable!("{op:?} is a comparison, or has been exposed"),
        }
    }

    /// Multiplies by the reciprocal, which takes a few cycles where dividing takes a dozen or more.
    fn divide_by_constant(&mut self, op: BinaryOp, dividend: ir::Value, divisor: i64) -> ir::Value {
        let writer = &mut *self.writer;
        let sign = writer.ins().sshr_imm_u(dividend, 63);
        let quotient = if divisor.count_ones() == 1 {
            let bias = writer.ins().ushr_imm_u(sign, i64::from(64 - divisor.trailing_zeros()));
            let biased = writer.ins().iadd(dividend, bias);
            writer.ins().sshr_imm_u(biased, i64::from(divisor.trailing_zeros()))
        } else {
            let Reciprocal { multiplier, shift } = Reciprocal::of(divisor);
            let factor = writer.int(multiplier as i64);
            let mut high = writer.ins().smulhi(dividend, factor);
            if multiplier > i64::MAX as u64 {
                high = writer.ins().iadd(high, dividend);
            }
            let floor = writer.ins().sshr_imm_u(high, i64::from(shift));
            writer.ins().isub(floor, sign)
        };
        if op == BinaryOp::Div {
            return quotient;
        }
        let product = match divisor.count_ones() {
            1 => writer.ins().ishl_imm_u(quotient, i64::from(divisor.trailing_zeros())),
            _ => writer.ins().imul_imm_s(quotient, divisor),
        };
        writer.ins().isub(dividend, product)
    }

    fn check_division(&mut self, dividend: ir::Value, divisor: ir::Value, constant: Option<i64>) {
        if !matches!(constant, None | Some(0 | -1)) {
            return;
        }
        // One compare lets every divisor but 0 and -1 through.
        let (doubtful, divide) = (self.writer.cold_block(), self.writer.block_like_this());
        let shifted = self.writer.ins().iadd_imm_s(divisor, 1);
        let is_doubtful = self.writer.compare(IntCC::UnsignedLessThanOrEqual, shifted, 1);
        self.writer.ins().brif(is_doubtful, doubtful, &[], divide, &[]);
        self.writer.builder.switch_to_block(doubtful);
        let is_zero = self.writer.compare(IntCC::Equal, divisor, 0);
        let is_least = self.writer.compare(IntCC::Equal, dividend, i64::MIN);
        let fails = self.writer.ins().bor(is_zero, is_least);
        self.fail_if(fails, Failure::Division, &[dividend, divisor]);
        self.writer.fall_into(divide, &[]);
    }
}
