//! Reads decimal numbers.

/// Digits with an optional sign. `None` for anything else, and on overflow.
#[inline]
pub fn int(text: &[u8]) -> Option<i64> {
    let (is_negative, digits) = match text {
        [b'-', digits @ ..] => (true, digits),
        [b'+', digits @ ..] | digits => (false, digits),
    };
    if digits.is_empty() {
        return None;
    }
    let mut magnitude = 0u64;
    for byte in digits {
        let digit = byte.wrapping_sub(b'0');
        // Below this another digit cannot overflow, and above it any does not fit.
        if digit > 9 || magnitude > 1 << 60 {
            return None;
        }
        magnitude = magnitude * 10 + u64::from(digit);
    }
    if is_negative { 0i64.checked_sub_unsigned(magnitude) } else { magnitude.try_into().ok() }
}

/// The same, with a fraction and an exponent allowed. The names `inf` and `nan` are not numbers.
pub fn float(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.parse().ok().filter(|x: &f64| x.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ints_cover_the_whole_range_and_nothing_else() {
        assert_eq!(int(b"-9223372036854775808"), Some(i64::MIN));
        assert_eq!(int(b"+0009223372036854775807"), Some(i64::MAX));
        for text in ["", "-", "+-1", "9223372036854775808", "-9223372036854775809", "1_0", "1.0", "1:"] {
            assert_eq!(int(text.as_bytes()), None, "{text}");
        }
    }

    #[test]
    fn floats_are_finite_decimals() {
        assert_eq!(float(b"+1.5e3"), Some(1500.0));
        for text in ["", ".", "inf", "NaN", "1e999", "0x1p3", "1e"] {
            assert_eq!(float(text.as_bytes()), None, "{text}");
        }
    }
}
