//! `json`, driven by the program's table of types.

mod decode;
mod encode;
mod scanner;

use wo_format::layout::{NIL, Word};
use wo_format::types::TypeId;

use crate::Runtime;
use crate::notation::swar;
use crate::objects::{List, Text};
use crate::trap::Fallible;

/// How deeply arrays and objects may nest. Both directions recurse, so this bounds the stack that they use.
pub const MAX_DEPTH: usize = 1000;

#[derive(Default)]
pub struct LastDecode {
    /// Empty after a success.
    complaint: String,
    /// An address, a class and a field's index, for each field that was left to its default.
    defaults: Vec<[Word; 3]>,
}

pub fn write(runtime: &mut Runtime, value: Word, ty: TypeId, is_pretty: bool) -> Fallible<Text> {
    let json = encode::encode(&runtime.heap, value, ty, is_pretty)?;
    Text::new(&mut runtime.heap, &json)
}

pub fn read(runtime: &mut Runtime, text: Text, ty: TypeId) -> Fallible<Word> {
    runtime.last_decode = LastDecode::default();
    match decode::decode(&mut runtime.heap, &text, ty)? {
        Ok((value, defaults)) => {
            runtime.last_decode.defaults = defaults;
            Ok(value)
        }
        Err(complaint) => {
            runtime.last_decode.complaint = complaint;
            Ok(NIL)
        }
    }
}

pub fn defaults(runtime: &mut Runtime) -> Fallible<List> {
    let defaults = std::mem::take(&mut runtime.last_decode.defaults);
    List::of_words(&mut runtime.heap, defaults.as_flattened())
}

pub fn error(runtime: &mut Runtime) -> Fallible<Text> {
    Text::new(&mut runtime.heap, runtime.last_decode.complaint.as_bytes())
}

/// The bytes before the first that a string must escape, and whether they are all ASCII. Looks at eight at a time.
#[inline(always)]
fn plain_run(bytes: &[u8]) -> (&[u8], bool) {
    let (mut length, mut all_bits) = (0, 0);
    loop {
        // The zeros after the end count as control characters.
        let word = swar::load(&bytes[length..], 0);
        let special = swar::below(word, b' ') | swar::equal_to(word, b'"') | swar::equal_to(word, b'\\');
        if special != 0 {
            all_bits |= word & (special ^ (special - 1));
            return (&bytes[..length + swar::first_mark(special)], all_bits & swar::MARKS == 0);
        }
        all_bits |= word;
        length += 8;
    }
}
