//! How values lie in registers and in memory. The heap, the interpreter and native code all follow this page.
//!
//! Every value is one 64-bit [`Word`], and nil is always 0.
//!
//! | Type | Word |
//! |---|---|
//! | Int, Float, Bool, bare union | the number, its bits, 0 or 1, the variant's index |
//! | `?Bool`, `?`bare union | the value plus one |
//! | `?Float` | the bits, xor [`FLOAT_NIL`] |
//! | `?Int` | an [`immediate`] if it fits 63 bits, else a counted box |
//! | Text, Bytes, `json.Value` | up to 7 bytes are always a [`short_text`]; longer ones are counted objects |
//! | union with payloads | an [`immediate`] index for a variant without one, else an object |
//! | multi, map, class, interface | an object |
//! | any other `?T` | as T |
//! | a claim on a `@gc` field | the address of its borrow word, plus [`CLAIM_TAG`] |
//!
//! So the word of an owned value says by itself how to release it, and a drop map is just a set of registers.
//! A pointer takes a whole word on 32-bit targets too.

pub type Word = u64;

pub const WORD_BYTES: u32 = 8;
pub const NIL: Word = 0;

/// Set in a word that holds its value itself, and so owns nothing.
pub const IMMEDIATE_TAG: Word = 1;
/// Set, without [`IMMEDIATE_TAG`], in a claim.
pub const CLAIM_TAG: Word = 2;
/// A signalling NaN, which no operation of the language produces.
pub const FLOAT_NIL: Word = 0x7FF0_0000_0000_0001;

pub const SHORT_TEXT_BYTES: usize = 7;
pub const EMPTY_TEXT: Word = IMMEDIATE_TAG;

/// A borrow word counts shared claims, or holds this.
pub const EXCLUSIVELY_BORROWED: i64 = -1;

// Every object starts with two 32-bit fields.
/// The object's `TypeId`.
pub const TYPE_OFFSET: u32 = 0;
/// A variant's index, or the size in words of a Text that holds its own bytes. In other objects it is the heap's to use,
/// and starts at zero.
pub const TAG_OFFSET: u32 = 4;

/// The reference count of a Text, a boxed Int or a `@gc` object.
pub const COUNT_OFFSET: u32 = 8;
pub const BOXED_INT_OFFSET: u32 = 16;
pub const TEXT_LENGTH_OFFSET: u32 = 16;
/// The address of the bytes, which follow the header or lie in another Text.
pub const TEXT_BYTES_OFFSET: u32 = 24;
pub const TEXT_HEADER_BYTES: u32 = 32;

/// How many elements a multi or a map has.
pub const LENGTH_OFFSET: u32 = 8;
/// The address of a multi's first element. Elements are words, except that a Bool is one byte.
pub const LIST_ITEMS_OFFSET: u32 = 16;
/// How many elements fit from that address on.
pub const LIST_CAPACITY_OFFSET: u32 = 24;
/// A new multi's elements lie in the object itself, so that a short multi is one allocation.
pub const LIST_INLINE_OFFSET: u32 = 32;
pub const LIST_INLINE_WORDS: u32 = 2;
pub const LIST_WORDS: u32 = LIST_INLINE_OFFSET / WORD_BYTES + LIST_INLINE_WORDS;

/// Where slot `index` lies in an instance or a variant. A `@gc` object's borrow words follow its fields.
pub const fn slot_offset(shared: bool, index: u32) -> u32 {
    (1 + shared as u32 + index) * WORD_BYTES
}

/// The word for a number that fits 63 bits.
#[inline(always)]
pub const fn immediate(value: i64) -> Option<Word> {
    let shifted = value << 1;
    if shifted >> 1 == value { Some(shifted as Word | IMMEDIATE_TAG) } else { None }
}

#[inline(always)]
pub const fn immediate_value(word: Word) -> i64 {
    word as i64 >> 1
}

/// The word for a Text of up to 7 bytes: its length as an immediate in the low byte, then the bytes, then zeros.
#[inline]
pub fn short_text(bytes: &[u8]) -> Option<Word> {
    let mut word = [0; 8];
    word[1..].get_mut(..bytes.len())?.copy_from_slice(bytes);
    word[0] = (bytes.len() as u8) << 1 | IMMEDIATE_TAG as u8;
    Some(Word::from_le_bytes(word))
}

#[inline(always)]
pub const fn short_text_length(word: Word) -> usize {
    (word as u8 >> 1) as usize
}

/// The heap starts with one word for each object size up to this: the first free cell of that size, or nil. A free cell's
/// first word is the next one.
pub const POOLED_WORDS: u32 = 32;

pub const fn free_list_offset(words: u32) -> u32 {
    words * WORD_BYTES
}

/// From the start of the heap: how many more instances of cyclic classes may be allocated before the collector has a turn.
pub const ALLOWANCE_OFFSET: u32 = 64 * WORD_BYTES;

// The low bits of a cyclic `@gc` object's tag say what the collector is doing with it.
/// It waits to be examined, so one more release tells the collector nothing.
pub const CANDIDATE_BIT: u32 = 1;
/// It is being examined, so a write to it has to be reported.
pub const MEMBER_BIT: u32 = 2;
