//! The ad-hoc signature, without which Apple silicon runs nothing: one code directory, with the SHA-256 of
//! every 4 KiB of the file before it. It is marked as a linker's, so `codesign` replaces it without `--force`.

use std::io::{self, Write};

use object::macho::{self, CsBlobIndex, CsCodeDirectoryV0, CsSuperBlob, SegmentCommand64};
use object::write::macho::{CodeDirectory, CodeSignatureEncoder as Encoder};
use object::{BigEndian as BE, LittleEndian as LE};
use sha2::{Digest, Sha256};
use wo_format::payload::{Hash, sha256};

use crate::formats::raw::{self, Result};

const PAGE_BITS: u8 = 12;
const PAGE: u64 = 1 << PAGE_BITS;
const HASH_SIZE: u64 = size_of::<Hash>() as u64;
const VERSION: macho::CsVersion = macho::CS_SUPPORTSEXECSEG;
/// The outer header and its one index entry, padded so that the directory is aligned.
const DIRECTORY_OFFSET: u32 = 24;

/// The size of the signature of `signed_length` bytes.
pub fn size(signed_length: u64, identifier: &str) -> u64 {
    u64::from(DIRECTORY_OFFSET + hashes_offset(identifier)) + signed_length.div_ceil(PAGE) * HASH_SIZE
}

fn hashes_offset(identifier: &str) -> u32 {
    (Encoder.code_directory_size(VERSION) + identifier.len() as u32 + 1).next_multiple_of(8)
}

/// Passes bytes on, and hashes them page by page.
pub struct PageHasher<'a, W> {
    out: &'a mut W,
    page: Sha256,
    hashes: Vec<u8>,
    length: u64,
}

impl<'a, W: Write> PageHasher<'a, W> {
    pub fn new(out: &'a mut W) -> Self {
        PageHasher { out, page: Sha256::new(), hashes: Vec::new(), length: 0 }
    }

    pub fn sign(mut self, identifier: &str, text: &SegmentCommand64<LE>) -> Vec<u8> {
        if !self.length.is_multiple_of(PAGE) {
            self.hashes.extend(self.page.finalize());
        }
        let size = size(self.length, identifier) as u32;
        let directory = CodeDirectory {
            length: size - DIRECTORY_OFFSET,
            version: VERSION,
            flags: macho::CS_ADHOC | macho::CS_LINKER_SIGNED,
            hash_offset: hashes_offset(identifier),
            ident_offset: Encoder.code_directory_size(VERSION),
            n_special_slots: 0,
            n_code_slots: self.length.div_ceil(PAGE) as u32,
            code_limit: self.length,
            hash_size: HASH_SIZE as u8,
            hash_type: macho::CS_HASHTYPE_SHA256,
            platform: 0,
            page_size: PAGE_BITS,
            scatter_offset: 0,
            team_offset: 0,
            exec_seg_base: text.fileoff.get(LE),
            exec_seg_limit: text.filesize.get(LE),
            exec_seg_flags: macho::CS_EXECSEG_MAIN_BINARY,
        };
        let mut signature = Vec::new();
        Encoder.signature_super_blob(&mut signature, size, 1);
        Encoder.blob_index(&mut signature, macho::CSSLOT_CODEDIRECTORY, DIRECTORY_OFFSET);
        signature.resize(DIRECTORY_OFFSET as usize, 0);
        Encoder.code_directory(&mut signature, &directory);
        signature.extend(identifier.as_bytes());
        signature.resize((DIRECTORY_OFFSET + directory.hash_offset) as usize, 0);
        signature.extend(self.hashes);
        signature
    }
}

impl<W: Write> Write for PageHasher<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        let mut rest = &bytes[..written];
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(rest.len().min((PAGE - self.length % PAGE) as usize));
            self.page.update(piece);
            self.length += piece.len() as u64;
            if self.length.is_multiple_of(PAGE) {
                self.hashes.extend(self.page.finalize_reset());
            }
            rest = after;
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Recomputes the page hashes of the signature's SHA-256 directory, whoever made it.
pub fn matches(signature: &[u8], file: &[u8]) -> Result<bool> {
    let outer: CsSuperBlob = raw::read(signature, 0)?;
    let blobs: Vec<CsBlobIndex> = raw::read_all(signature, size_of_val(&outer) as u64, outer.count.get(BE))?;
    let found = blobs.iter().find_map(|blob| {
        let offset = u64::from(blob.offset.get(BE));
        let directory: CsCodeDirectoryV0 = raw::read(signature, offset).ok()?;
        let is_wanted = directory.magic.get(BE) == macho::CSMAGIC_CODEDIRECTORY
            && directory.hash_type == macho::CS_HASHTYPE_SHA256
            && (PAGE_BITS..=16).contains(&directory.page_size);
        is_wanted.then_some((offset, directory))
    });
    let Some((offset, directory)) = found else { return Ok(false) };
    let hashes_at = offset + u64::from(directory.hash_offset.get(BE));
    let hashes = raw::bytes_at(signature, hashes_at, u64::from(directory.n_code_slots.get(BE)) * HASH_SIZE)?;
    let pages = raw::bytes_at(file, 0, directory.code_limit.get(BE).into())?.chunks(1 << directory.page_size);
    Ok(outer.magic.get(BE) == macho::CSMAGIC_EMBEDDED_SIGNATURE
        && pages.flat_map(sha256).eq(hashes.iter().copied()))
}
