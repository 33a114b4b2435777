//! The characters of a Text. A byte that is part of no UTF-8 character counts as one by itself.

/// The ASCII whitespace of C's `isspace`.
#[inline(always)]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Where the text lies between the whitespace at its ends.
#[inline]
pub fn trimmed_range(text: &[u8]) -> std::ops::Range<usize> {
    let start = text.iter().take_while(|&&byte| is_space(byte)).count();
    start..text.len() - text[start..].iter().rev().take_while(|&&byte| is_space(byte)).count()
}

/// The bytes of each character.
#[inline]
pub fn each(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let promised = text.first()?.leading_ones() as usize;
        let is_whole =
            promised > 1 && text.get(..promised).is_some_and(|bytes| str::from_utf8(bytes).is_ok());
        text.split_off(..if is_whole { promised } else { 1 })
    })
}

pub fn count(text: &[u8]) -> usize {
    if text.is_ascii() { text.len() } else { each(text).count() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stray_bytes_stand_alone() {
        let characters: Vec<&[u8]> = each(b"a\xC3\xA9\xF0\x9F\x98\x80\xE2\x82\xFF").collect();
        assert_eq!(
            characters,
            [b"a".as_slice(), b"\xC3\xA9", b"\xF0\x9F\x98\x80", b"\xE2", b"\x82", b"\xFF"]
        );
    }
}
