//! Edits that know nothing of what they edit.

use std::ops::Range;

use fastrand::Rng;

/// Numbers at which lengths, indexes and varints change their nature.
const EDGES: [u64; 12] =
    [0, 1, 0x7F, 0x80, 0xFF, 0xFFFF, 1 << 16, 1 << 20, 0x7FFF_FFFF, 0xFFFF_FFFF, 1 << 63, u64::MAX];

/// One edit half of the time, and rarely more than a few, so that most mutants get far.
pub fn edit_count(random: &mut Rng) -> u32 {
    1 + random.u32(1..).trailing_zeros()
}

fn run_of(random: &mut Rng, length: usize) -> Range<usize> {
    let (start, longest) = (random.usize(..=length), 1 << random.usize(..7));
    start..length.min(start + random.usize(1..=longest))
}

/// Deletes, repeats or replaces a run of items, or brings one in from `donor`.
pub fn splice<T: Clone>(random: &mut Rng, items: &mut Vec<T>, donor: &[T]) {
    let run = run_of(random, items.len());
    let donated = donor[run_of(random, donor.len())].to_vec();
    let new = match random.u32(..40) {
        0 => return items.truncate(run.start),
        1 => items[run.clone()].iter().cycle().take(run.len() * random.usize(..1_200)).cloned().collect(),
        2..10 => Vec::new(),
        10..18 => [&items[run.clone()], &items[run_of(random, items.len())]].concat(),
        18..26 => items[run_of(random, items.len())].to_vec(),
        26..33 => [&donated, &items[run.clone()]].concat(),
        _ => donated,
    };
    items.splice(run, new);
}

pub fn bytes(random: &mut Rng, bytes: &mut Vec<u8>) {
    for _ in 0..edit_count(random) {
        let at = random.usize(..bytes.len().max(1));
        let edge = EDGES[random.usize(..EDGES.len())];
        match (random.u32(..8), bytes.get_mut(at)) {
            (0, Some(byte)) => *byte ^= 1 << random.u32(..8),
            (1, Some(byte)) => *byte = random.u8(..),
            (2, Some(byte)) => *byte = random.u8(..32),
            (3, Some(byte)) => *byte = byte.wrapping_add_signed(random.i8(-2..=2)),
            (4, _) => {
                let width = 1 << random.usize(..4);
                bytes[at..]
                    .iter_mut()
                    .zip(edge.to_le_bytes())
                    .take(width)
                    .for_each(|(byte, new)| *byte = new);
            }
            (5, Some(_)) => drop(bytes.splice(at..=at, varint(edge))),
            _ => splice(random, bytes, &edge.to_le_bytes()),
        }
    }
}

fn varint(number: u64) -> Vec<u8> {
    let groups = std::iter::successors(Some(number), |rest| Some(rest >> 7).filter(|&rest| rest != 0));
    groups.map(|rest| (rest & 0x7F) as u8 | if rest > 0x7F { 0x80 } else { 0 }).collect()
}

/// Splits text into words and single other characters.
pub fn tokens(text: &str) -> Vec<&str> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let mut rest = text;
    let next = || {
        let first = rest.chars().next()?;
        let length = rest.find(|character| !is_word(character)).unwrap_or(rest.len()).max(first.len_utf8());
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    };
    std::iter::from_fn(next).collect()
}
