//! Compresses and hashes assets once, for any number of targets, in constant memory.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use tempfile::SpooledTempFile;
use wo_format::payload::{ASSET_BLOCK_SIZE, AssetEncoder, AssetIndexBuilder, Entry, PartKind};

use super::AssetFile;
use crate::{Error, HashingWriter, Result};

/// Past this, packed data waits in an unnamed file.
const KEPT_IN_MEMORY: usize = 4 << 20;
const BUFFER_SIZE: usize = 256 << 10;

pub struct PackedAssets {
    data: RefCell<SpooledTempFile>,
    index: Vec<u8>,
    /// Empty if there are no assets.
    entries: Vec<Entry>,
    /// Of the contents, before compression.
    pub size: u64,
}

impl Default for PackedAssets {
    fn default() -> PackedAssets {
        let data = RefCell::new(SpooledTempFile::new(KEPT_IN_MEMORY));
        PackedAssets { data, index: Vec::new(), entries: Vec::new(), size: 0 }
    }
}

impl PackedAssets {
    /// `files` must be in order of name. Large data is held in `scratch`, a directory on the output's disk.
    pub fn pack(files: &[AssetFile], scratch: &Path) -> Result<PackedAssets> {
        if files.is_empty() {
            return Ok(PackedAssets::default());
        }
        let mut spool = SpooledTempFile::new_in(KEPT_IN_MEMORY, scratch);
        let mut data = HashingWriter::new(BufWriter::with_capacity(BUFFER_SIZE, &mut spool));
        let mut index = AssetIndexBuilder::default();
        let mut encoder = AssetEncoder::default();
        let mut block = Vec::with_capacity(ASSET_BLOCK_SIZE);
        let mut total_size = 0;
        for AssetFile { name, path } in files {
            let file = File::open(path).map_err(Error::reading(path))?;
            let mut stored = HashingWriter::new(&mut data);
            let mut size = 0;
            loop {
                block.clear();
                (&file)
                    .take(ASSET_BLOCK_SIZE as u64)
                    .read_to_end(&mut block)
                    .map_err(Error::reading(path))?;
                if !block.is_empty() {
                    stored.write_all(encoder.encode_block(&block)).map_err(Error::writing(scratch))?;
                }
                size += block.len() as u64;
                if block.len() < ASSET_BLOCK_SIZE {
                    break;
                }
            }
            let (stored_size, stored_hash) = stored.finish();
            index.add(name, size, stored_size, stored_hash);
            total_size += size;
        }
        data.flush().map_err(Error::writing(scratch))?;
        let (length, hash) = data.finish();
        let index = index.finish();
        let entries =
            vec![Entry { kind: PartKind::Assets, length, hash }, Entry::of(PartKind::AssetIndex, &index)];
        Ok(PackedAssets { data: RefCell::new(spool), index, entries, size: total_size })
    }

    /// How much the assets add to an app.
    pub fn stored_size(&self) -> u64 {
        self.entries.iter().map(|entry| entry.length).sum()
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub(crate) fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        let mut data = self.data.borrow_mut();
        data.rewind()?;
        io::copy(&mut BufReader::with_capacity(BUFFER_SIZE, &mut *data), out)?;
        out.write_all(&self.index)
    }
}
