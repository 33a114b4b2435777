//! A Float as the fewest digits that read back the same. Constants are folded with it too, so they print as values do.

use std::ops::RangeInclusive;

/// The decimal exponents that are written out in full.
const POSITIONAL: RangeInclusive<i32> = -6..=20;
const ZEROS: &[u8] = &[b'0'; 20];

/// A Float's spelling, which dereferences to its bytes.
pub struct Shortest {
    bytes: [u8; 32],
    length: usize,
}

impl Shortest {
    pub fn of(x: f64) -> Self {
        let mut spelling = Self { bytes: [0; 32], length: 0 };
        if let Some(name) = non_finite_name(x) {
            spelling.push(name);
            return spelling;
        }
        let mut buffer = zmij::Buffer::new();
        let printed = buffer.format_finite(x).as_bytes();
        // An exponent has a sign and at most three digits.
        match printed.iter().rev().take(5).position(|&byte| byte == b'e') {
            None => spelling.push(printed),
            Some(from_end) => {
                let (mantissa, exponent) = printed.split_at(printed.len() - from_end - 1);
                let digits = exponent.iter().filter(|byte| byte.is_ascii_digit());
                let size = digits.fold(0, |size, digit| 10 * size + i32::from(digit - b'0'));
                spelling.push_scientific(mantissa, if exponent[1] == b'-' { -size } else { size });
            }
        }
        spelling
    }

    /// The printer turns to exponents sooner than the language does, and does not pad them.
    fn push_scientific(&mut self, mantissa: &[u8], exponent: i32) {
        if !POSITIONAL.contains(&exponent) {
            self.push(mantissa);
            self.push(if exponent < 0 { b"e-" } else { b"e+" });
            self.push(&ZEROS[..usize::from(exponent.abs() < 10)]);
            return self.push(itoa::Buffer::new().format(i64::from(exponent.abs())).as_bytes());
        }
        let (sign, digits) = mantissa.split_at(usize::from(mantissa[0] == b'-'));
        let (first, rest) = (&digits[..1], digits.get(2..).unwrap_or_default());
        let places = exponent.unsigned_abs() as usize;
        let parts: [&[u8]; 4] = match exponent {
            ..0 => [b"0.", &ZEROS[..places - 1], first, rest],
            _ if places < rest.len() => [first, &rest[..places], b".", &rest[places..]],
            _ => [first, rest, &ZEROS[..places - rest.len()], b".0"],
        };
        self.push(sign);
        parts.into_iter().for_each(|part| self.push(part));
    }

    fn push(&mut self, part: &[u8]) {
        self.bytes[self.length..][..part.len()].copy_from_slice(part);
        self.length += part.len();
    }
}

impl std::ops::Deref for Shortest {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

pub fn non_finite_name(x: f64) -> Option<&'static [u8]> {
    match x {
        f64::INFINITY => Some(b"inf"),
        f64::NEG_INFINITY => Some(b"-inf"),
        _ if x.is_nan() => Some(b"nan"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spell(x: f64) -> String {
        String::from_utf8(Shortest::of(x).to_vec()).unwrap()
    }

    #[test]
    fn exponents_appear_outside_minus_six_to_twenty() {
        let cases = [
            (42.0, "42.0"),
            (0.0015, "0.0015"),
            (-0.0, "-0.0"),
            (1e-6, "0.000001"),
            (-1.25e-6, "-0.00000125"),
            (1.5e-7, "1.5e-07"),
            (1.5e16, "15000000000000000.0"),
            (1e20, "100000000000000000000.0"),
            (1e21, "1e+21"),
            (5e-324, "5e-324"),
            (-f64::NAN, "nan"),
            (f64::NEG_INFINITY, "-inf"),
        ];
        for (x, expected) in cases {
            assert_eq!(spell(x), expected);
        }
    }

    #[test]
    fn every_spelling_reads_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            for x in [f64::from_bits(random.u64(..)), random.f64() * 10f64.powi(random.i32(-9..24))] {
                assert!(!x.is_finite() || spell(x).parse() == Ok(x), "{x:e} is spelt {}", spell(x));
            }
        }
    }
}
