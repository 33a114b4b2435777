//! Reads the calls that are under way from the chain of frame pointers.

use std::cell::OnceCell;
use std::ops::Range;

use wo_format::image::Site;
use wo_format::layout::Word;
use wo_format::machine::{self, CallSites};
use wo_heap::object::get;

pub struct CallTable<'a> {
    code: Range<Word>,
    encoded: &'a [u8],
    /// With each return address as an offset into the code.
    decoded: OnceCell<CallSites>,
}

impl<'a> CallTable<'a> {
    pub fn new(code: Range<*const u8>, encoded: &'a [u8]) -> Self {
        Self { code: code.start.addr() as Word..code.end.addr() as Word, encoded, decoded: OnceCell::new() }
    }

    fn table(&self) -> &CallSites {
        self.decoded.get_or_init(|| {
            let mut table: CallSites = machine::decode(self.encoded).unwrap_or_default();
            let mut offset = 0;
            for address in &mut table.return_addresses {
                offset += *address;
                *address = offset;
            }
            table
        })
    }

    /// The table's entry for each call, innermost first. A frame holds its caller's frame, and then its return address.
    fn calls(&self, frame: Word) -> impl Iterator<Item = u32> {
        let table = self.table();
        let return_addresses = std::iter::successors(Some(frame), |&frame| Some(get(frame, 0)))
            .map_while(|frame| Some(get(frame, 1)).filter(|address| self.code.contains(address)));
        return_addresses.filter_map(|address| {
            let position =
                table.return_addresses.binary_search(&((address - self.code.start) as u32)).ok()?;
            table.site_indexes.get(position).copied()
        })
    }

    /// An entry is as [`CallSites::site_indexes`] describes it.
    pub fn sites(&self, frame: Word) -> impl Iterator<Item = Site> {
        self.calls(frame).flat_map(|entry| self.table().sites.frames(entry >> 1))
    }

    pub fn has_a_try(&self, frame: Word) -> bool {
        self.calls(frame).any(|entry| entry & 1 == 1)
    }
}
