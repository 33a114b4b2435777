//! Building, comparing, searching and reshaping Texts.

use memchr::memmem;
use wo_format::layout::Word;

use crate::Runtime;
use crate::notation::characters;
use crate::objects::{Slot, Text, TextBuilder, clamp};
use crate::trap::{Fallible, Trap, trap};

#[inline(always)]
pub fn append(runtime: &mut Runtime, text: Text, more: Text) -> Fallible<Word> {
    Ok(runtime.heap.append(text.0, more.0).inspect_err(|_| runtime.heap.release(text.0))?)
}

pub fn append_at(runtime: &mut Runtime, slot: Slot, more: Text) -> Fallible<()> {
    slot.replace(runtime.heap.append(slot.get(), more.0)?);
    Ok(())
}

/// Either may be nil.
#[inline(always)]
pub fn equal(_: &mut Runtime, a: Word, b: Word) -> bool {
    wo_heap::text::equal(a, b)
}

#[inline]
pub fn compare(_: &mut Runtime, a: Text, b: Text) -> i64 {
    wo_heap::text::compare(a.0, b.0) as i64
}

#[inline]
pub fn substr(runtime: &mut Runtime, text: Text, start: i64, length: i64) -> Fallible<Text> {
    let start = clamp(start, text.len());
    text.part(&mut runtime.heap, start..start + clamp(length, text.len() - start))
}

#[inline]
pub fn char_of(runtime: &mut Runtime, byte: i64) -> Fallible<Text> {
    let byte = u8::try_from(byte).map_err(|_| trap!(Bounds, "{byte} is not a byte, which is 0..255"))?;
    Text::new(&mut runtime.heap, &[byte])
}

/// Takes time in proportion to the text that it passes, whatever the needle.
pub fn find(text: &[u8], needle: &[u8]) -> Option<usize> {
    match needle {
        [byte] => memchr::memchr(*byte, text),
        _ => memmem::find(text, needle),
    }
}

pub fn index_of(_: &mut Runtime, text: Text, needle: Text) -> i64 {
    find(&text, &needle).map_or(-1, |offset| offset as i64)
}

pub fn last_index_of(_: &mut Runtime, text: Text, needle: Text) -> i64 {
    let found = match *needle {
        [byte] => memchr::memrchr(byte, &text),
        _ => memmem::rfind(&text, &needle),
    };
    found.map_or(-1, |offset| offset as i64)
}

pub fn contains(_: &mut Runtime, text: Text, needle: Text) -> bool {
    find(&text, &needle).is_some()
}

pub fn starts_with(_: &mut Runtime, text: Text, start: Text) -> bool {
    text.starts_with(&start)
}

pub fn ends_with(_: &mut Runtime, text: Text, end: Text) -> bool {
    text.ends_with(&end)
}

pub fn trim(runtime: &mut Runtime, text: Text) -> Fallible<Text> {
    text.part(&mut runtime.heap, characters::trimmed_range(&text))
}

pub fn to_lower(runtime: &mut Runtime, text: Text) -> Fallible<Text> {
    change_case(runtime, &text, <[u8]>::make_ascii_lowercase, |letter, out| out.extend(letter.to_lowercase()))
}

pub fn to_upper(runtime: &mut Runtime, text: Text) -> Fallible<Text> {
    change_case(runtime, &text, <[u8]>::make_ascii_uppercase, |letter, out| out.extend(letter.to_uppercase()))
}

fn change_case(
    runtime: &mut Runtime,
    text: &[u8],
    change_ascii: fn(&mut [u8]),
    change_letter: fn(char, &mut String),
) -> Fallible<Text> {
    if text.is_ascii() {
        return Text::filled(&mut runtime.heap, text.len(), |bytes| {
            bytes.copy_from_slice(text);
            change_ascii(bytes);
        });
    }
    let (mut changed, mut letters) = (TextBuilder::new(&mut runtime.heap, Text::EMPTY), String::new());
    for chunk in text.utf8_chunks() {
        for letter in chunk.valid().chars() {
            letters.clear();
            change_letter(letter, &mut letters);
            changed.push(letters.as_bytes())?;
        }
        changed.push(chunk.invalid())?;
    }
    Ok(changed.finish())
}

pub fn replace_all(runtime: &mut Runtime, text: Text, old: Text, new: Text) -> Fallible<Text> {
    let first = find(&text, &old).filter(|_| !old.is_empty());
    let Some(first) = first else { return text.part(&mut runtime.heap, 0..text.len()) };
    let mut replaced = TextBuilder::new(&mut runtime.heap, Text::EMPTY);
    replaced.push(&text[..first])?;
    let rest = &text[first + old.len()..];
    super::pieces::each_piece(rest, &old, &mut |piece| {
        replaced.push(&new)?;
        replaced.push(&rest[piece])
    })?;
    Ok(replaced.finish())
}

pub fn repeat(runtime: &mut Runtime, text: Text, times: i64) -> Fallible<Text> {
    let length = text.len().checked_mul(clamp(times, usize::MAX)).ok_or(Trap::OUT_OF_MEMORY)?;
    Text::filled(&mut runtime.heap, length, |bytes| {
        let mut done = text.len().min(length);
        bytes[..done].copy_from_slice(&text[..done]);
        while done < length {
            let more = done.min(length - done);
            bytes.copy_within(..more, done);
            done += more;
        }
    })
}

pub fn pad_left(runtime: &mut Runtime, text: Text, width: i64) -> Fallible<Text> {
    pad(runtime, &text, width, true)
}

pub fn pad_right(runtime: &mut Runtime, text: Text, width: i64) -> Fallible<Text> {
    pad(runtime, &text, width, false)
}

fn pad(runtime: &mut Runtime, text: &[u8], width: i64, spaces_first: bool) -> Fallible<Text> {
    let spaces = clamp(width, usize::MAX).saturating_sub(characters::count(text));
    Text::filled(&mut runtime.heap, text.len().saturating_add(spaces), |bytes| {
        bytes.fill(b' ');
        bytes[if spaces_first { spaces } else { 0 }..][..text.len()].copy_from_slice(text);
    })
}
