//! Numbers to Text and back.

use std::cmp::Ordering;

use wo_format::float::Shortest;

use crate::Runtime;
use crate::notation::characters::trimmed_range;
use crate::notation::fixed::EXACT_DECIMALS;
use crate::notation::{self, parse};
use crate::objects::{Text, clamp};
use crate::trap::Fallible;

pub fn int_to_text(runtime: &mut Runtime, number: i64) -> Fallible<Text> {
    Text::new(&mut runtime.heap, itoa::Buffer::new().format(number).as_bytes())
}

pub fn append_int(runtime: &mut Runtime, text: Text, number: i64) -> Fallible<Text> {
    text.append(&mut runtime.heap, itoa::Buffer::new().format(number).as_bytes())
}

pub fn float_to_text(runtime: &mut Runtime, x: f64) -> Fallible<Text> {
    Text::new(&mut runtime.heap, &Shortest::of(x))
}

pub fn append_float(runtime: &mut Runtime, text: Text, x: f64) -> Fallible<Text> {
    text.append(&mut runtime.heap, &Shortest::of(x))
}

pub fn fixed(runtime: &mut Runtime, x: f64, decimals: i64) -> Fallible<Text> {
    let Runtime { heap, scratch: digits, .. } = runtime;
    let decimals = clamp(decimals, usize::MAX);
    notation::fixed::spell(x, decimals.min(EXACT_DECIMALS), digits);
    if decimals <= EXACT_DECIMALS || !x.is_finite() {
        return Text::new(heap, digits);
    }
    Text::filled(heap, digits.len().saturating_add(decimals - EXACT_DECIMALS), |bytes| {
        bytes.fill(b'0');
        bytes[..digits.len()].copy_from_slice(digits);
    })
}

#[inline]
pub fn float_cmp(_: &mut Runtime, a: f64, b: f64) -> i64 {
    let order: Ordering = a.partial_cmp(&b).unwrap_or(a.is_nan().cmp(&b.is_nan()));
    order as i64
}

pub fn parse_int(_: &mut Runtime, text: Text) -> Option<i64> {
    parse::int(&text[trimmed_range(&text)])
}

pub fn parse_float(_: &mut Runtime, text: Text) -> Option<f64> {
    parse::float(&text[trimmed_range(&text)])
}
