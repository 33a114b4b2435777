//! The payload: what the packager attaches to a stub to make an app. `docs/payload.md` has the layout.
//!
//! A payload is its parts, back to back, then a table of contents, then a trailer. Nothing in it depends on
//! where it lies in the file, so tools such as `strip` may move it. The trailer's hash covers the table, and
//! the table's hashes cover the parts, so no byte can change unnoticed.

mod assets;
mod fields;
mod marker;
#[cfg(test)]
mod tests;

use std::fmt;

use sha2::{Digest as _, Sha256};

pub use assets::{ASSET_BLOCK_SIZE, Asset, AssetEncoder, AssetIndexBuilder, AssetStore};
use fields::Fields;
pub use marker::{Attachment, Marker, Program};

/// The version of the payload's layout and of the marker's.
pub const VERSION: u32 = 1;

pub const TRAILER_SIZE: usize = 68;
const TRAILER_OPENING: [u8; 8] = *b"WOPAYLD\0";
/// A file that is cut inside its last page reads as zeros, so the last byte must never be zero.
const TRAILER_CLOSING: [u8; 8] = *b"\0WO-END\n";
/// The fields that the trailer's own hash covers: opening, version, offset and length.
const TRAILER_FIELDS_SIZE: usize = 28;
const ENTRY_SIZE: usize = 44;

pub type Hash = [u8; 32];

pub fn sha256(bytes: &[u8]) -> Hash {
    Sha256::digest(bytes).into()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum PartKind {
    Image = 1,
    Native = 2,
    Assets = 3,
    AssetIndex = 4,
}

impl PartKind {
    pub const ALL: [PartKind; 4] =
        [PartKind::Image, PartKind::Native, PartKind::Assets, PartKind::AssetIndex];

    pub const fn name(self) -> &'static str {
        match self {
            PartKind::Image => "image",
            PartKind::Native => "native code",
            PartKind::Assets => "asset data",
            PartKind::AssetIndex => "asset index",
        }
    }
}

/// Why a payload cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Damage {
    Missing,
    Trailer,
    Table,
    Part(PartKind),
    Asset(String),
    /// The payload is whole, but in a layout that this build does not know.
    Version(u32),
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Damage::Missing => f.write_str("its payload is missing or cut short"),
            Damage::Trailer => f.write_str("its trailer is altered or cut short"),
            Damage::Table => f.write_str("its table of contents does not match its checksum"),
            Damage::Part(kind) => write!(f, "its {} does not match its checksum", kind.name()),
            Damage::Asset(name) => write!(f, "its asset {name} does not match its checksum"),
            Damage::Version(found) => {
                write!(f, "its payload has format version {found}, and this build reads version {VERSION}")
            }
        }
    }
}

/// One line of the table of contents.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub kind: PartKind,
    pub length: u64,
    pub hash: Hash,
}

impl Entry {
    pub fn of(kind: PartKind, bytes: &[u8]) -> Entry {
        Entry { kind, length: bytes.len() as u64, hash: sha256(bytes) }
    }
}

/// The table of contents and the trailer, which follow the parts that `entries` describe in order.
pub fn encode_ending(entries: &[Entry]) -> Vec<u8> {
    let mut ending = Vec::new();
    for entry in entries {
        ending.extend((entry.kind as u32).to_le_bytes());
        ending.extend(entry.length.to_le_bytes());
        ending.extend(entry.hash);
    }
    let table_offset: u64 = entries.iter().map(|entry| entry.length).sum();
    let table_length = ending.len() as u64;
    ending.extend(TRAILER_OPENING);
    ending.extend(VERSION.to_le_bytes());
    ending.extend(table_offset.to_le_bytes());
    ending.extend(table_length.to_le_bytes());
    ending.extend(sha256(&ending));
    ending.extend(TRAILER_CLOSING);
    ending
}

/// A part whose bytes have not been checked yet.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    pub kind: PartKind,
    /// From the start of the payload.
    pub offset: usize,
    pub hash: &'a Hash,
    bytes: &'a [u8],
}

impl<'a> Part<'a> {
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn verified(&self) -> Result<&'a [u8], Damage> {
        if sha256(self.bytes) == *self.hash { Ok(self.bytes) } else { Err(Damage::Part(self.kind)) }
    }
}

/// A payload whose trailer and table have been checked. Opening one touches none of its parts.
#[derive(Clone, Copy, Debug)]
pub struct Payload<'a> {
    parts: [Option<Part<'a>>; PartKind::ALL.len()],
}

impl<'a> Payload<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Payload<'a>, Damage> {
        let (body, table) = split_at_table(bytes)?;
        Payload::from_table(body, table).ok_or(Damage::Table)
    }

    fn from_table(body: &'a [u8], table: &'a [u8]) -> Option<Payload<'a>> {
        let mut parts = [None; PartKind::ALL.len()];
        let mut rest = body;
        for entry in table.chunks(ENTRY_SIZE) {
            let mut fields = Fields::new(entry);
            let code = fields.u32()?;
            let slot = PartKind::ALL.iter().position(|&kind| kind as u32 == code)?;
            let offset = body.len() - rest.len();
            let bytes = rest.split_off(..fields.usize()?)?;
            let part = Part { kind: PartKind::ALL[slot], offset, hash: fields.array()?, bytes };
            if parts[slot].replace(part).is_some() {
                return None;
            }
        }
        rest.is_empty().then_some(Payload { parts })
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part<'a>> {
        self.parts.iter().flatten()
    }

    pub fn part(&self, kind: PartKind) -> Option<&Part<'a>> {
        self.parts().find(|part| part.kind == kind)
    }

    /// The checked bytes of a part, if the payload has one of that kind.
    pub fn verified(&self, kind: PartKind) -> Result<Option<&'a [u8]>, Damage> {
        self.part(kind).map(Part::verified).transpose()
    }

    /// Checks the asset index. Each asset is checked when it is read.
    pub fn assets(&self) -> Result<AssetStore<'a>, Damage> {
        let Some(index) = self.verified(PartKind::AssetIndex)? else { return Ok(AssetStore::default()) };
        let data = self.part(PartKind::Assets).map_or(&[][..], |part| part.bytes);
        AssetStore::parse(index, data).ok_or(Damage::Part(PartKind::AssetIndex))
    }
}

/// Checks the trailer, and gives the parts and the table.
fn split_at_table(bytes: &[u8]) -> Result<(&[u8], &[u8]), Damage> {
    let (before, trailer) = bytes.split_last_chunk::<TRAILER_SIZE>().ok_or(Damage::Missing)?;
    let trailer = Trailer::decode(trailer).ok_or(Damage::Trailer)?;
    if trailer.table_offset.checked_add(trailer.table_length) != Some(before.len()) {
        return Err(Damage::Trailer);
    }
    if sha256(&bytes[trailer.table_offset..before.len() + TRAILER_FIELDS_SIZE]) != *trailer.hash {
        return Err(Damage::Table);
    }
    // Only now is the version known to be what was written, and not a flipped bit.
    if trailer.version != VERSION {
        return Err(Damage::Version(trailer.version));
    }
    Ok(before.split_at(trailer.table_offset))
}

struct Trailer<'a> {
    version: u32,
    table_offset: usize,
    table_length: usize,
    hash: &'a Hash,
}

impl Trailer<'_> {
    fn decode(bytes: &[u8]) -> Option<Trailer<'_>> {
        let mut fields = Fields::new(bytes.strip_circumfix(&TRAILER_OPENING, &TRAILER_CLOSING)?);
        Some(Trailer {
            version: fields.u32()?,
            table_offset: fields.usize()?,
            table_length: fields.usize()?,
            hash: fields.array()?,
        })
    }
}
