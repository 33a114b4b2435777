//! Tests on eight bytes at once. A *mark* is the top bit of a byte in a word that holds the bytes in order.

const ONES: u64 = u64::MAX / 255;
pub const MARKS: u64 = ONES << 7;

/// The first eight bytes, with `padding` in place of any that are missing.
#[inline(always)]
pub fn load(bytes: &[u8], padding: u8) -> u64 {
    match bytes.first_chunk() {
        Some(&chunk) => u64::from_le_bytes(chunk),
        None => bytes.iter().rev().fold(ONES * u64::from(padding), |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// Marks the bytes below `limit`, which is at most 128.
#[inline(always)]
pub fn below(word: u64, limit: u8) -> u64 {
    !(((word & !MARKS) + ONES * u64::from(128 - limit)) | word) & MARKS
}

#[inline(always)]
pub fn equal_to(word: u64, byte: u8) -> u64 {
    below(word ^ (ONES * u64::from(byte)), 1)
}

#[inline(always)]
pub fn first_mark(marks: u64) -> usize {
    marks.trailing_zeros() as usize / 8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_is_marked_whatever_its_neighbours_are() {
        for pair in 0..=u16::MAX {
            let bytes = pair.to_le_bytes();
            let marks = |test: fn(u8) -> bool| load(&bytes.map(|byte| u8::from(test(byte)) << 7), 0);
            assert_eq!(below(load(&bytes, b'x'), b' '), marks(|byte| byte < b' '));
            assert_eq!(equal_to(load(&bytes, b'x'), 0xC3), marks(|byte| byte == 0xC3));
        }
    }
}
