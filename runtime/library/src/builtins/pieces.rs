//! Cutting a Text into pieces, and joining them.

use std::ops::Range;

use crate::Runtime;
use crate::notation::characters::{self, is_space};
use crate::objects::{List, Text, TextListBuilder};
use crate::trap::{Fallible, Trap};

/// Visits what lies between the occurrences of a separator that is not empty.
#[inline(always)]
pub fn each_piece(
    text: &[u8],
    separator: &[u8],
    mut visit: impl FnMut(Range<usize>) -> Fallible<()>,
) -> Fallible<()> {
    let finder = (separator.len() > 1).then(|| memchr::memmem::Finder::new(separator));
    let mut start = 0;
    loop {
        let found = match &finder {
            None => memchr::memchr(separator[0], &text[start..]),
            Some(finder) => finder.find(&text[start..]),
        };
        let end = found.map_or(text.len(), |offset| start + offset);
        visit(start..end)?;
        if found.is_none() {
            return Ok(());
        }
        start = end + separator.len();
    }
}

pub fn split(runtime: &mut Runtime, text: Text, separator: Text) -> Fallible<List> {
    if separator.is_empty() {
        return chars(runtime, text);
    }
    let mut pieces = TextListBuilder::new(&mut runtime.heap, 0)?;
    each_piece(&text, &separator, |piece| pieces.push_part(text, piece))?;
    Ok(pieces.finish())
}

pub fn lines(runtime: &mut Runtime, text: Text) -> Fallible<List> {
    let mut lines = TextListBuilder::new(&mut runtime.heap, 0)?;
    each_piece(&text, b"\n", |Range { start, end }| match end == text.len() {
        true if start == end => Ok(()),
        false if text[start..end].ends_with(b"\r") => lines.push_part(text, start..end - 1),
        _ => lines.push_part(text, start..end),
    })?;
    Ok(lines.finish())
}

pub fn split_ws(runtime: &mut Runtime, text: Text) -> Fallible<List> {
    let mut words = TextListBuilder::new(&mut runtime.heap, 0)?;
    let mut start = 0;
    for word in text.split(|&byte| is_space(byte)) {
        if !word.is_empty() {
            words.push_part(text, start..start + word.len())?;
        }
        start += word.len() + 1;
    }
    Ok(words.finish())
}

pub fn words(_: &mut Runtime, text: Text) -> usize {
    let later = text.windows(2).filter(|pair| is_space(pair[0]) & !is_space(pair[1])).count();
    later + usize::from(text.first().is_some_and(|&first| !is_space(first)))
}

pub fn chars(runtime: &mut Runtime, text: Text) -> Fallible<List> {
    let mut list = TextListBuilder::new(&mut runtime.heap, characters::count(&text))?;
    for character in characters::each(&text) {
        list.push(character)?;
    }
    Ok(list.finish())
}

pub fn join(runtime: &mut Runtime, pieces: List, separator: Text) -> Fallible<Text> {
    let add = |length: usize, piece: Text| length.checked_add(piece.len() + separator.len());
    let length = pieces.texts().try_fold(0, add).ok_or(Trap::OUT_OF_MEMORY)?.saturating_sub(separator.len());
    Text::filled(&mut runtime.heap, length, |mut bytes| {
        for (index, piece) in pieces.texts().enumerate() {
            if index > 0 {
                put(&mut bytes, &separator);
            }
            put(&mut bytes, &piece);
        }
    })
}

/// Copies to the start of `room`, and leaves what follows.
#[inline(always)]
fn put(room: &mut &mut [u8], bytes: &[u8]) {
    let (start, rest) = std::mem::take(room).split_at_mut(bytes.len());
    match bytes {
        [] => {}
        [byte] => start[0] = *byte,
        _ => start.copy_from_slice(bytes),
    }
    *room = rest;
}
