//! Text, Bytes and `json.Value`, which are one thing here.
//!
//! A long Text either has its bytes after its header, and its size in words as its tag, or has tag zero and points into
//! its *owner*: another Text, or nil for a constant.

use std::slice;

use wo_format::layout::{self, EMPTY_TEXT, IMMEDIATE_TAG, NIL, SHORT_TEXT_BYTES, Word};
use wo_format::types::TypeId;

use crate::object::{COUNT, get, is_object, pointer, retain, set, set_header, tag, word_index};
use crate::{Allocated, Heap, OutOfMemory};

const LENGTH: usize = word_index(layout::TEXT_LENGTH_OFFSET);
const BYTES: usize = word_index(layout::TEXT_BYTES_OFFSET);
const HEADER_WORDS: usize = word_index(layout::TEXT_HEADER_BYTES);
const OWNER: usize = HEADER_WORDS;
/// Below this, copying a substring is as quick as sharing it.
const SHORTEST_SHARED: usize = 64;
/// A substring shares only an owner that is at most this many times its size, so it never pins much more than it shows.
const MOST_PINNED: usize = 4;

/// A Text that lies in the image, and that no number of releases frees.
pub struct Constant([Word; HEADER_WORDS + 1]);

impl Constant {
    /// `bytes` are more than a word holds, and outlive the constant.
    pub fn new(bytes: &[u8]) -> Self {
        Self([
            TypeId::TEXT.0.into(),
            1 << 62,
            bytes.len() as Word,
            bytes.as_ptr().expose_provenance() as Word,
            NIL,
        ])
    }

    /// Good for as long as the constant stays where it is.
    pub fn word(&mut self) -> Word {
        self.0.as_mut_ptr().expose_provenance() as Word
    }
}

/// A short Text's bytes lie in its word, which is why that is borrowed. Not for nil.
#[inline(always)]
pub fn bytes(text: &Word) -> &[u8] {
    // SAFETY: words are trusted, and every target is little-endian.
    unsafe {
        if *text & IMMEDIATE_TAG != 0 {
            slice::from_raw_parts((&raw const *text).cast::<u8>().add(1), layout::short_text_length(*text))
        } else {
            slice::from_raw_parts(pointer(get(*text, BYTES)), get(*text, LENGTH) as usize)
        }
    }
}

#[inline(always)]
pub fn len(text: Word) -> usize {
    if text & IMMEDIATE_TAG != 0 { layout::short_text_length(text) } else { get(text, LENGTH) as usize }
}

/// Either may be nil.
#[inline(always)]
pub fn equal(left: Word, right: Word) -> bool {
    left == right || (is_object(left) && is_object(right) && bytes(&left) == bytes(&right))
}

#[inline(always)]
pub fn compare(left: Word, right: Word) -> std::cmp::Ordering {
    if left & right & IMMEDIATE_TAG != 0 {
        // First byte highest, and the length last.
        left.rotate_right(8).swap_bytes().cmp(&right.rotate_right(8).swap_bytes())
    } else {
        bytes(&left).cmp(bytes(&right))
    }
}

/// [`layout::short_text`] without its call to `memcpy`.
#[inline(always)]
fn short(bytes: &[u8]) -> Word {
    let length = bytes.len();
    let packed = match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&first), Some(&last)) => {
            Word::from(u32::from_le_bytes(first)) | Word::from(u32::from_le_bytes(last)) << (8 * (length - 4))
        }
        _ if length == 0 => 0,
        _ => [0, length / 2, length - 1]
            .iter()
            .fold(0, |packed, &index| packed | Word::from(bytes[index]) << (8 * index)),
    };
    packed << 8 | (length as Word) << 1 | IMMEDIATE_TAG
}

/// `memcpy`, without the call for the few bytes that most Texts have.
///
/// # Safety
/// `to` has room for `from`, and does not overlap it.
#[inline(always)]
unsafe fn copy_bytes(from: &[u8], to: *mut u8) {
    /// Two moves of `N` bytes that overlap cover any length from `N` to twice that.
    #[inline(always)]
    unsafe fn ends<const N: usize>(from: &[u8], to: *mut u8) {
        // SAFETY: as for `copy_bytes`, and `from` has at least `N` bytes.
        unsafe {
            from.as_ptr().copy_to_nonoverlapping(to, N);
            from.as_ptr().add(from.len() - N).copy_to_nonoverlapping(to.add(from.len() - N), N);
        }
    }
    // SAFETY: the caller's promise.
    unsafe {
        match from.len() {
            0 => {}
            1 => *to = from[0],
            2..4 => ends::<2>(from, to),
            4..8 => ends::<4>(from, to),
            8..16 => ends::<8>(from, to),
            16..32 => ends::<16>(from, to),
            32..=64 => ends::<32>(from, to),
            length => from.as_ptr().copy_to_nonoverlapping(to, length),
        }
    }
}

fn words_for(capacity: usize) -> Allocated<u32> {
    u32::try_from(capacity.div_ceil(8) + HEADER_WORDS).map_err(|_| OutOfMemory)
}

fn capacity(text: Word) -> usize {
    (tag(text) as usize).saturating_sub(HEADER_WORDS) * 8
}

#[inline(always)]
fn place_at(text: Word, words: u32) {
    set_header(text, TypeId::TEXT, words);
    set(text, BYTES, text + 8 * HEADER_WORDS as Word);
}

/// Appends to a Text that has the room.
#[inline(always)]
fn extend(text: Word, more: &[u8]) {
    let length = get(text, LENGTH);
    // SAFETY: the caller has made room, and bytes past the length are in no slice.
    unsafe { copy_bytes(more, pointer(get(text, BYTES) + length)) };
    set(text, LENGTH, length + more.len() as Word);
}

impl Heap {
    #[inline(always)]
    fn text_with_capacity(&mut self, capacity: usize) -> Allocated {
        let words = words_for(capacity)?;
        let text = self.pool.allocate(words as usize)?;
        place_at(text, words);
        set(text, COUNT, 1);
        set(text, LENGTH, 0);
        Ok(text)
    }

    #[inline]
    pub fn new_text(&mut self, bytes: &[u8]) -> Allocated {
        if bytes.len() <= SHORT_TEXT_BYTES {
            return Ok(short(bytes));
        }
        let text = self.text_with_capacity(bytes.len())?;
        extend(text, bytes);
        Ok(text)
    }

    /// A Text of up to `capacity` bytes. `fill` gets that many zeros, and says how many bytes it has made of them.
    pub fn fill_text<E: From<OutOfMemory>>(
        &mut self,
        capacity: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<usize, E>,
    ) -> Result<Word, E> {
        let words = words_for(capacity)?;
        let text = self.pool.allocate_zeroed(words as usize)?;
        place_at(text, words);
        set(text, COUNT, 1);
        // SAFETY: the block has just been allocated and zeroed, with that many bytes after its header.
        let buffer = unsafe { slice::from_raw_parts_mut(pointer(get(text, BYTES)), capacity) };
        let made = match fill(buffer) {
            Ok(length) if length > SHORT_TEXT_BYTES.max(capacity / 2) => {
                set(text, LENGTH, length.min(capacity) as Word);
                return Ok(text);
            }
            Ok(length) => self.new_text(&buffer[..length]).map_err(E::from),
            Err(error) => Err(error),
        };
        self.pool.free(text, words as usize);
        made
    }

    /// `part` lies within the bytes of `text`.
    #[inline]
    pub fn substring(&mut self, text: Word, part: &[u8]) -> Allocated {
        if part.len() < SHORTEST_SHARED {
            return self.new_text(part);
        }
        let owner = if tag(text) == 0 { get(text, OWNER) } else { text };
        if owner != NIL && capacity(owner) / MOST_PINNED > part.len() {
            return self.new_text(part);
        }
        let shared = self.pool.allocate(OWNER + 1)?;
        set_header(shared, TypeId::TEXT, 0);
        set(shared, COUNT, 1);
        set(shared, LENGTH, part.len() as Word);
        set(shared, BYTES, part.as_ptr().expose_provenance() as Word);
        set(shared, OWNER, retain(owner));
        Ok(shared)
    }

    /// `text .. more`, in place if nothing else holds `text`. It consumes `text` only if it succeeds.
    #[inline(always)]
    pub fn append(&mut self, text: Word, more: Word) -> Allocated {
        match text {
            EMPTY_TEXT => Ok(retain(more)),
            _ if text == more => self.join_into_new(text, bytes(&more)),
            _ => self.append_bytes(text, bytes(&more)),
        }
    }

    /// As [`Heap::append`], with bytes that are not those of `text`.
    #[inline(always)]
    pub fn append_bytes(&mut self, text: Word, more: &[u8]) -> Allocated {
        let length = len(text);
        let needed = length + more.len();
        if needed <= SHORT_TEXT_BYTES {
            return Ok((text + 2 * more.len() as Word) | (short(more) & !0xFF) << (8 * length));
        }
        if text & IMMEDIATE_TAG != 0 || get(text, COUNT) > 1 || tag(text) == 0 {
            return self.join_into_new(text, more);
        }
        let text = if needed > capacity(text) { self.grow_text(text, needed)? } else { text };
        extend(text, more);
        Ok(text)
    }

    #[inline(never)]
    fn join_into_new(&mut self, text: Word, more: &[u8]) -> Allocated {
        let needed = len(text) + more.len();
        if needed <= SHORT_TEXT_BYTES {
            return self.append_bytes(text, more);
        }
        // A little room, since an interpolation usually has another piece to come.
        let joined = self.text_with_capacity(needed + 4)?;
        extend(joined, bytes(&text));
        extend(joined, more);
        self.release(text);
        Ok(joined)
    }

    #[inline(never)]
    fn grow_text(&mut self, text: Word, needed: usize) -> Allocated {
        let words = words_for(needed.max(capacity(text).saturating_mul(2))).or(words_for(needed))?;
        let used = HEADER_WORDS + len(text).div_ceil(8);
        let grown = self.pool.resize(text, tag(text) as usize, words as usize, used)?;
        place_at(grown, words);
        Ok(grown)
    }

    /// Releases a Text that is an object.
    #[inline(always)]
    pub fn release_text(&mut self, mut text: Word) {
        while text != NIL {
            let count = get(text, COUNT);
            if count > 1 {
                return set(text, COUNT, count - 1);
            }
            let (words, owner) = match tag(text) {
                0 => (OWNER + 1, get(text, OWNER)),
                words => (words as usize, NIL),
            };
            self.pool.free(std::mem::replace(&mut text, owner), words);
        }
    }
}
