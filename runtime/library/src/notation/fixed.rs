//! A Float with a given number of decimals: its exact value, rounded half to even, as C's `%.*f`.

use wo_format::float::non_finite_name;

/// No Float has a digit other than zero after this many decimals.
pub const EXACT_DECIMALS: usize = 1074;

/// Replaces the contents of `out`.
pub fn spell(x: f64, decimals: usize, out: &mut Vec<u8>) {
    out.clear();
    if let Some(name) = non_finite_name(x) {
        return out.extend_from_slice(name);
    }
    let (mantissa, exponent) = decompose(x);
    match scaled_in_one_word(mantissa, exponent, decimals) {
        Some(scaled) => out.extend_from_slice(itoa::Buffer::new().format(scaled).as_bytes()),
        None => scaled_digits(mantissa, exponent, decimals, out),
    }
    while out.len() <= decimals {
        out.insert(0, b'0');
    }
    if decimals > 0 {
        out.insert(out.len() - decimals, b'.');
    }
    if x.is_sign_negative() {
        out.insert(0, b'-');
    }
}

/// The magnitude as `mantissa * 2^exponent`.
fn decompose(x: f64) -> (u64, i32) {
    let fraction = x.to_bits() & ((1 << 52) - 1);
    match (x.to_bits() >> 52 & 0x7FF) as i32 {
        0 if fraction == 0 => (0, -1),
        0 => (fraction, -1074),
        biased => (fraction | 1 << 52, biased - 1075),
    }
}

/// The magnitude times `10^decimals`, rounded, for the everyday sizes.
fn scaled_in_one_word(mantissa: u64, exponent: i32, decimals: usize) -> Option<i64> {
    let shift = u32::try_from(-exponent).ok().filter(|shift| (1..127).contains(shift))?;
    let exact = u128::from(mantissa) * u128::from(10u64.checked_pow(decimals as u32)?);
    let is_odd = exact >> shift & 1;
    i64::try_from((exact + (1 << (shift - 1)) - 1 + is_odd) >> shift).ok()
}

/// The same for any size, by long multiplication: `2^-n` is `5^n` with `n` decimals.
fn scaled_digits(mantissa: u64, exponent: i32, decimals: usize, digits: &mut Vec<u8>) {
    // Until the end, the least significant digit comes first.
    let (base, exact_decimals) = if exponent < 0 { (5u64, -exponent as usize) } else { (2, 0) };
    multiply_add(digits, 0, mantissa);
    let mut power = exponent.unsigned_abs();
    while power > 0 {
        let step = power.min(25);
        multiply_add(digits, base.pow(step), 0);
        power -= step;
    }
    let dropped = exact_decimals.saturating_sub(decimals);
    if dropped > 0 {
        digits.resize(digits.len().max(dropped + 1), 0);
        let is_past_tie = digits[..dropped - 1].iter().any(|&digit| digit != 0) || digits[dropped] % 2 == 1;
        let rounds_up = digits[dropped - 1] + u8::from(is_past_tie) > 5;
        digits.drain(..dropped);
        multiply_add(digits, 1, rounds_up.into());
    }
    digits.reverse();
    digits.resize(digits.len() + decimals.saturating_sub(exact_decimals), 0);
    digits.iter_mut().for_each(|digit| *digit += b'0');
}

fn multiply_add(digits: &mut Vec<u8>, factor: u64, mut carry: u64) {
    for digit in digits.iter_mut() {
        carry += u64::from(*digit) * factor;
        *digit = (carry % 10) as u8;
        carry /= 10;
    }
    while carry > 0 {
        digits.push((carry % 10) as u8);
        carry /= 10;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_rusts_exact_printer() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut out = Vec::new();
        for round in 0..6000 {
            let x = match round % 4 {
                0 => f64::from_bits(random.u64(..) & !(1 << 52)),
                1 => f64::from(random.i32(-4000..4000)) / 64.0,
                2 => [0.0, -0.0, 5e-324, f64::MAX, 0.5, 999.9999][random.usize(..6)],
                _ => random.f64() * 10f64.powi(random.i32(-25..25)),
            };
            let decimals = if round % 101 == 0 { EXACT_DECIMALS } else { random.usize(..26) };
            spell(x, decimals, &mut out);
            assert_eq!(str::from_utf8(&out).unwrap(), format!("{x:.decimals$}"));
        }
    }
}
