//! What the operators that can fail or surprise mean. Constant folding and the interpreter both call these.
//!
//! `None` is a trap.

/// Traps DIV0 on a zero divisor, and on the least Int over -1.
#[inline(always)]
pub fn divide(left: i64, right: i64) -> Option<i64> {
    left.checked_div(right)
}

/// Takes the sign of `left`. Traps like [`divide`].
#[inline(always)]
pub fn remainder(left: i64, right: i64) -> Option<i64> {
    left.checked_rem(right)
}

/// Traps SHIFT on a count outside 0..=63.
#[inline(always)]
pub fn shift_left(value: i64, count: i64) -> Option<i64> {
    (0..64).contains(&count).then(|| value << count)
}

/// Keeps the sign. Traps like [`shift_left`].
#[inline(always)]
pub fn shift_right(value: i64, count: i64) -> Option<i64> {
    (0..64).contains(&count).then(|| value >> count)
}

/// Traps BOUNDS on NaN, and on a value that no Int holds.
#[inline(always)]
pub fn truncate(value: f64) -> Option<i64> {
    const LEAST: f64 = i64::MIN as f64;
    (LEAST..-LEAST).contains(&value).then_some(value as i64)
}

/// `left`, unless `right` is less. Spelled out because CPUs disagree about NaN and -0.0.
#[inline(always)]
pub fn float_min(left: f64, right: f64) -> f64 {
    if right < left { right } else { left }
}

/// `left`, unless `right` is greater.
#[inline(always)]
pub fn float_max(left: f64, right: f64) -> f64 {
    if left < right { right } else { left }
}
