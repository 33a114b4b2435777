//! A payload that is ready to be written. Its length is known beforehand, so every format can put its
//! headers first and stream the rest.

use std::io::{self, Write};

use wo_format::payload::{Entry, PartKind, encode_ending};

use crate::assets::PackedAssets;

pub(crate) struct PendingPayload<'a> {
    code: Vec<&'a [u8]>,
    assets: &'a PackedAssets,
    ending: Vec<u8>,
    length: u64,
}

impl<'a> PendingPayload<'a> {
    pub fn new(image: Option<&'a [u8]>, native: Option<&'a [u8]>, assets: &'a PackedAssets) -> Self {
        let code = [(PartKind::Image, image), (PartKind::Native, native)];
        let code: Vec<_> = code.into_iter().filter_map(|(kind, bytes)| Some((kind, bytes?))).collect();
        let mut entries: Vec<Entry> = code.iter().map(|&(kind, bytes)| Entry::of(kind, bytes)).collect();
        entries.extend(assets.entries());
        let ending = encode_ending(&entries);
        let length = entries.iter().map(|entry| entry.length).sum::<u64>() + ending.len() as u64;
        PendingPayload { code: code.into_iter().map(|(_, bytes)| bytes).collect(), assets, ending, length }
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        self.code.iter().try_for_each(|bytes| out.write_all(bytes))?;
        self.assets.write_to(out)?;
        out.write_all(&self.ending)
    }
}
