//! Operators and comparisons.

use wo_format::arithmetic;
use wo_library::Fault;

use crate::interpreter::operands::Out;
use crate::interpreter::step::{Flow, Step};

/// Instructions that compute one value and cannot trap.
macro_rules! compute {
    ($($name:ident($($operand:ident: $ty:ty),*) = $value:expr;)*) => {$(
        #[inline(always)]
        pub fn $name(self, to: Out, $($operand: $ty),*) -> Flow {
            to.give($value)
        }
    )*};
}

impl Step<'_, '_> {
    compute! {
        copy(word: u64) = word;

        add(a: i64, b: i64) = a.wrapping_add(b);
        subtract(a: i64, b: i64) = a.wrapping_sub(b);
        multiply(a: i64, b: i64) = a.wrapping_mul(b);
        multiply_add(a: i64, b: i64, c: i64) = a.wrapping_mul(b).wrapping_add(c);
        divide_power(a: i64, bits: u32) = toward_zero(a, bits).wrapping_shr(bits);
        remainder_power(a: i64, bits: u32) = a.wrapping_sub(toward_zero(a, bits) & (-1i64).wrapping_shl(bits));
        and(a: i64, b: i64) = a & b;
        or(a: i64, b: i64) = a | b;
        xor(a: i64, b: i64) = a ^ b;
        min(a: i64, b: i64) = a.min(b);
        max(a: i64, b: i64) = a.max(b);
        abs(a: i64) = a.wrapping_abs();

        float_add(a: f64, b: f64) = a + b;
        float_subtract(a: f64, b: f64) = a - b;
        float_multiply(a: f64, b: f64) = a * b;
        float_multiply_add(a: f64, b: f64, c: f64) = c + a * b;
        float_multiply_subtract(a: f64, b: f64, c: f64) = c - a * b;
        float_divide(a: f64, b: f64) = a / b;
        float_min(a: f64, b: f64) = arithmetic::float_min(a, b);
        float_max(a: f64, b: f64) = arithmetic::float_max(a, b);
        sqrt(a: f64) = a.sqrt();
        float(a: i64) = a as f64;

        equal(a: u64, b: u64) = a == b;
        not_equal(a: u64, b: u64) = a != b;
        less(a: i64, b: i64) = a < b;
        at_most(a: i64, b: i64) = a <= b;
        float_equal(a: f64, b: f64) = a == b;
        float_not_equal(a: f64, b: f64) = a != b;
        float_less(a: f64, b: f64) = a < b;
        float_at_most(a: f64, b: f64) = a <= b;
    }

    #[inline(always)]
    pub fn copy_two(self, to: Out, from: u64, to2: Out, from2: u64) -> Flow {
        to.give(from);
        to2.give(from2)
    }

    #[inline(always)]
    pub fn divide(self, to: Out, a: i64, b: i64) -> Flow {
        to.give_or(arithmetic::divide(a, b), Fault::Divide { left: a, right: b })
    }

    #[inline(always)]
    pub fn remainder(self, to: Out, a: i64, b: i64) -> Flow {
        to.give_or(arithmetic::remainder(a, b), Fault::Divide { left: a, right: b })
    }

    #[inline(always)]
    pub fn shift_left(self, to: Out, a: i64, b: i64) -> Flow {
        to.give_or(arithmetic::shift_left(a, b), Fault::Shift { count: b })
    }

    #[inline(always)]
    pub fn shift_right(self, to: Out, a: i64, b: i64) -> Flow {
        to.give_or(arithmetic::shift_right(a, b), Fault::Shift { count: b })
    }

    #[inline(always)]
    pub fn truncate(self, to: Out, a: f64) -> Flow {
        to.give_or(arithmetic::truncate(a), Fault::Truncate(a))
    }
}

/// Raises a negative number so that dropping its low `bits` rounds toward zero.
#[inline(always)]
fn toward_zero(number: i64, bits: u32) -> i64 {
    number + (number >> 63 & !(-1i64).wrapping_shl(bits))
}
