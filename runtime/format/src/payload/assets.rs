//! Embedded files. The index lists them in order of name; their data lies in the same order in another part.
//!
//! An asset is a run of blocks, so that writing or extracting one takes constant memory. Each block is a
//! 32-bit length and that many bytes: the contents themselves if it is their length, else LZ4.

use std::cell::Cell;

use super::fields::Fields;
use super::{Damage, Hash, sha256};

pub const ASSET_BLOCK_SIZE: usize = 1 << 20;
/// No LZ4 block expands by more than this, which bounds what a forged index can make a reader allocate.
const GREATEST_RATIO: usize = 256;

#[derive(Debug)]
pub struct Asset<'a> {
    pub name: &'a str,
    /// The size of the contents.
    pub size: usize,
    stored: &'a [u8],
    stored_hash: &'a Hash,
    is_verified: Cell<bool>,
}

impl Asset<'_> {
    pub fn stored_size(&self) -> usize {
        self.stored.len()
    }

    /// Checks the hash, the first time only.
    pub fn verify(&self) -> Result<(), Damage> {
        if !self.is_verified.get() && sha256(self.stored) != *self.stored_hash {
            return Err(self.damage());
        }
        self.is_verified.set(true);
        Ok(())
    }

    /// Verifies the asset, then hands its contents to `sink`, a block at a time.
    pub fn read(&self, sink: &mut dyn FnMut(&[u8])) -> Result<(), Damage> {
        self.verify()?;
        self.decode(sink).ok_or_else(|| self.damage())
    }

    fn decode(&self, sink: &mut dyn FnMut(&[u8])) -> Option<()> {
        let mut fields = Fields::new(self.stored);
        let mut buffer = Vec::new();
        for start in (0..self.size).step_by(ASSET_BLOCK_SIZE) {
            let size = ASSET_BLOCK_SIZE.min(self.size - start);
            let stored_size = fields.u32()? as usize;
            let block = fields.bytes(stored_size)?;
            if stored_size == size {
                sink(block);
                continue;
            }
            buffer.resize(size, 0);
            if lz4_flex::block::decompress_into(block, &mut buffer).ok()? != size {
                return None;
            }
            sink(&buffer);
        }
        fields.is_empty().then_some(())
    }

    fn damage(&self) -> Damage {
        Damage::Asset(self.name.into())
    }
}

#[derive(Debug, Default)]
pub struct AssetStore<'a> {
    assets: Vec<Asset<'a>>,
}

impl<'a> AssetStore<'a> {
    pub(super) fn parse(index: &'a [u8], data: &'a [u8]) -> Option<AssetStore<'a>> {
        let (mut index, mut data) = (Fields::new(index), Fields::new(data));
        let mut assets: Vec<Asset> = Vec::new();
        while !index.is_empty() {
            let name_length = index.u32()? as usize;
            let name = str::from_utf8(index.bytes(name_length)?).ok()?;
            let size = index.usize()?;
            let stored = data.bytes(index.usize()?)?;
            let is_in_order = assets.last().is_none_or(|previous| previous.name < name);
            if !is_in_order || size / GREATEST_RATIO > stored.len() {
                return None;
            }
            assets.push(Asset {
                name,
                size,
                stored,
                stored_hash: index.array()?,
                is_verified: Cell::new(false),
            });
        }
        data.is_empty().then_some(AssetStore { assets })
    }

    /// In order of name.
    pub fn all(&self) -> &[Asset<'a>] {
        &self.assets
    }

    pub fn find(&self, name: &[u8]) -> Option<&Asset<'a>> {
        let position = self.assets.binary_search_by(|asset| asset.name.as_bytes().cmp(name)).ok()?;
        self.assets.get(position)
    }
}

/// Turns blocks of contents into their stored form.
#[derive(Default)]
pub struct AssetEncoder {
    buffer: Vec<u8>,
}

impl AssetEncoder {
    /// Every block but an asset's last must be [`ASSET_BLOCK_SIZE`] long, and none may be empty.
    pub fn encode_block(&mut self, contents: &[u8]) -> &[u8] {
        const LENGTH_SIZE: usize = size_of::<u32>();
        let room = LENGTH_SIZE + lz4_flex::block::get_maximum_output_size(contents.len());
        self.buffer.resize(room.max(self.buffer.len()), 0);
        let (length, block) = self.buffer.split_at_mut(LENGTH_SIZE);
        let stored_size = match lz4_flex::block::compress_into(contents, block) {
            // Saving less than a sixteenth is not worth decompressing at every read.
            Ok(size) if size < contents.len() - contents.len() / 16 => size,
            _ => {
                block[..contents.len()].copy_from_slice(contents);
                contents.len()
            }
        };
        length.copy_from_slice(&(stored_size as u32).to_le_bytes());
        &self.buffer[..LENGTH_SIZE + stored_size]
    }
}

#[derive(Default)]
pub struct AssetIndexBuilder {
    index: Vec<u8>,
}

impl AssetIndexBuilder {
    /// Assets must be added in order of name, which is also the order of their data.
    pub fn add(&mut self, name: &str, size: u64, stored_size: u64, stored_hash: Hash) {
        self.index.extend((name.len() as u32).to_le_bytes());
        self.index.extend(name.as_bytes());
        self.index.extend(size.to_le_bytes());
        self.index.extend(stored_size.to_le_bytes());
        self.index.extend(stored_hash);
    }

    pub fn finish(self) -> Vec<u8> {
        self.index
    }
}
