//! `json`, driven by the program's table of types.

mod decode;
mod defaults;
mod encode;
mod scanner;

use wo_format::layout::{NIL, Word};
use wo_format::types::TypeId;

use crate::objects::{List, Text};
use crate::runtime::{LastDecode, Runtime};
use crate::trap::Fallible;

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
