//! `memcmp` for the static Linux builds, whose C library compares one byte at a time.

use std::cmp::Ordering;

/// Orders two slices of one length. It must not compare slices with `==` or `cmp`, which would call it.
#[inline(always)]
fn compare(left: &[u8], right: &[u8]) -> Ordering {
    let words = |left: &[u8; 8], right: &[u8; 8]| u64::from_be_bytes(*left).cmp(&u64::from_be_bytes(*right));
    let (Some(left_end), Some(right_end)) = (left.last_chunk(), right.last_chunk()) else {
        return left.iter().cmp(right);
    };
    // The last word may overlap the one before it, whose bytes were equal.
    let pairs = left.as_chunks().0.iter().zip(right.as_chunks().0);
    let first_difference = pairs.map(|(left, right)| words(left, right)).find(|order| order.is_ne());
    first_difference.unwrap_or_else(|| words(left_end, right_end))
}

#[cfg(target_env = "musl")]
mod exported {
    use std::ffi::{c_int, c_void};
    use std::slice::from_raw_parts;

    #[unsafe(no_mangle)]
    unsafe extern "C" fn memcmp(left: *const c_void, right: *const c_void, length: usize) -> c_int {
        if length == 0 {
            return 0;
        }
        // SAFETY: C's contract is that both point at that many bytes.
        unsafe {
            super::compare(from_raw_parts(left.cast(), length), from_raw_parts(right.cast(), length)) as c_int
        }
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn bcmp(left: *const c_void, right: *const c_void, length: usize) -> c_int {
        // SAFETY: the contract is the same.
        unsafe { memcmp(left, right, length) }
    }
}

#[test]
fn the_first_byte_that_differs_decides() {
    for length in 0..40 {
        let plain = vec![0x7F; length];
        assert_eq!(compare(&plain, &plain), Ordering::Equal);
        for position in 0..length {
            let mut greater = plain.clone();
            greater[position] = 0x80;
            greater[position + 1..].fill(0);
            assert_eq!(compare(&plain, &greater), Ordering::Less);
            assert_eq!(compare(&greater, &plain), Ordering::Greater);
        }
    }
}
