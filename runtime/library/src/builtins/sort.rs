//! Sorts numbers and Texts. Equal values cannot be told apart, but for the two zeros, so an unstable sort serves.

use wo_format::layout::Word;
use wo_format::types::Type;

use crate::Runtime;
use crate::buffer::try_push;
use crate::objects::{List, Text};
use crate::trap::Fallible;

const SIGN: Word = 1 << 63;
/// How much of a Text one key holds, before the byte that says how much of that is there.
const KEY_BYTES: usize = 7;
/// In place of that count, when the Text has more bytes than the key.
const GOES_ON: u8 = u8::MAX;

pub fn sort_values(runtime: &mut Runtime, list: List) -> Fallible<()> {
    match runtime.heap.types[list.element_type(&runtime.heap)] {
        Type::Float => sort_floats(list.words()),
        Type::Text | Type::Bytes => sort_texts(list.words()),
        _ => {
            sort_ints(list.words());
            Ok(())
        }
    }
}

#[inline(never)]
pub fn sort_ints(words: &mut [Word]) {
    words.sort_unstable_by_key(|&word| word as i64);
}

/// Sorts the bits as Ints, having put them in the order of `float_cmp`. That takes 0.0 and -0.0 for equal, so the
/// zeros get their signs back in the order in which they came.
fn sort_floats(words: &mut [Word]) -> Fallible<()> {
    let flip_if_negative = |word: Word| if word & SIGN == 0 { word } else { word ^ !SIGN };
    let mut zeros_are_negative = Vec::new();
    for &word in words.iter().filter(|&&word| word & !SIGN == 0) {
        try_push(&mut zeros_are_negative, word == SIGN)?;
    }
    for word in words.iter_mut() {
        *word = if f64::from_bits(*word).is_nan() { *word & !SIGN } else { flip_if_negative(*word) };
    }
    sort_ints(words);
    for word in words.iter_mut() {
        *word = flip_if_negative(*word);
        if *word & !SIGN == 0 {
            *word = 0;
        }
    }
    let first_zero = words.partition_point(|&word| f64::from_bits(word) < 0.0);
    for (word, is_negative) in words[first_zero..].iter_mut().zip(zeros_are_negative) {
        *word = if is_negative { SIGN } else { 0 };
    }
    Ok(())
}

/// Sorts by a few bytes at a time, kept beside each Text, and goes further only where those are equal. So a
/// comparison follows no pointer, and a common prefix is read once.
fn sort_texts(words: &mut [Word]) -> Fallible<()> {
    let mut keyed: Vec<(u64, Word)> = Vec::new();
    keyed.try_reserve_exact(words.len())?;
    keyed.extend(words.iter().map(|&word| (0, word)));
    let mut unsorted = vec![(0..words.len(), 0)];
    while let Some((range, offset)) = unsorted.pop() {
        let mut start = range.start;
        let group = &mut keyed[range];
        group.iter_mut().for_each(|(key, word)| *key = key_at(&Text(*word), offset));
        group.sort_unstable_by_key(|&(key, _)| key);
        for run in group.chunk_by(|a, b| a.0 == b.0) {
            if run.len() > 1 && run[0].0 as u8 == GOES_ON {
                try_push(&mut unsorted, (start..start + run.len(), offset + KEY_BYTES))?;
            }
            start += run.len();
        }
    }
    words.iter_mut().zip(keyed).for_each(|(word, (_, sorted))| *word = sorted);
    Ok(())
}

/// Orders as the bytes from `offset` on do: the first is highest, and the count comes last.
#[inline]
fn key_at(text: &[u8], offset: usize) -> u64 {
    let rest = &text[offset..];
    match rest.first_chunk() {
        Some(&bytes) => u64::from_be_bytes(bytes) | u64::from(GOES_ON),
        None => {
            (0..).zip(rest).fold(rest.len() as u64, |key, (at, &byte)| key | u64::from(byte) << (56 - 8 * at))
        }
    }
}
