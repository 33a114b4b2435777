//! The heap's words under the types that they have, so that a library function's signature reads like its row.
//!
//! As in the heap, words are trusted. None of these types owns anything: the row says who does.

mod containers;
mod instances;
mod text;
mod value;

pub use containers::{List, Map, TextListBuilder};
pub use instances::{Field, Handle, Object, Slot, record};
pub use text::{Text, TextBuilder};
pub use value::Value;

/// A count or an offset from the program, brought within `0..=most`.
#[inline(always)]
pub fn clamp(number: i64, most: usize) -> usize {
    (number.max(0) as u64).min(most as u64) as usize
}
