//! Cutting a Text into pieces, and joining them.

use std::ops::Range;

use crate::Runtime;
use crate::notation::characters::{self, is_space};
use crate::notation::swar;
use crate::objects::{List, Text, TextListBuilder};
use crate::trap::{Fallible, Trap};

const USUAL_PIECES: usize = 8;

/// Visits what lies between the occurrences of a separator that is not empty.
#[inline(never)]
pub fn each_piece(
    text: &[u8],
    separator: &[u8],
    visit: &mut dyn FnMut(Range<usize>) -> Fallible<()>,
) -> Fallible<()> {
    let mut start = 0;
    let mut cut = |end: usize| visit(std::mem::replace(&mut start, end + separator.len())..end);
    if let [byte] = *separator {
        // Pieces are mostly too short to repay a call to `memchr` each.
        let mut offset = 0;
        while offset < text.len() {
            let mut marks = swar::equal_to(swar::load(&text[offset..], !byte), byte);
            while marks != 0 {
                cut(offset + swar::first_mark(marks))?;
                marks &= marks - 1;
            }
            offset += 8;
        }
    } else {
        memchr::memmem::find_iter(text, separator).try_for_each(&mut cut)?;
    }
    cut(text.len())
}

pub fn split(runtime: &mut Runtime, text: Text, separator: Text) -> Fallible<List> {
    if separator.is_empty() {
        return chars(runtime, text);
    }
    let mut pieces = TextListBuilder::new(&mut runtime.heap, USUAL_PIECES)?;
    each_piece(&text, &separator, &mut |piece| pieces.push_part(text, piece))?;
    Ok(pieces.finish())
}

pub fn lines(runtime: &mut Runtime, text: Text) -> Fallible<List> {
    let mut lines = TextListBuilder::new(&mut runtime.heap, 0)?;
    each_piece(&text, b"\n", &mut |Range { start, end }| {
        // What follows the last LF is a line only if there is any of it.
        if start == text.len() {
            return Ok(());
        }
        let ends_in_crlf = end < text.len() && text[start..end].ends_with(b"\r");
        lines.push_part(text, start..end - usize::from(ends_in_crlf))
    })?;
    Ok(lines.finish())
}

pub fn split_ws(runtime: &mut Runtime, text: Text) -> Fallible<List> {
    let mut words = TextListBuilder::new(&mut runtime.heap, USUAL_PIECES)?;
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
    let later = text.array_windows().filter(|&&[before, byte]| is_space(before) & !is_space(byte)).count();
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
