use super::*;
use crate::Target;

fn payload_of(parts: &[(PartKind, &[u8])]) -> Vec<u8> {
    let entries: Vec<Entry> = parts.iter().map(|&(kind, bytes)| Entry::of(kind, bytes)).collect();
    let mut payload: Vec<u8> = parts.iter().flat_map(|(_, bytes)| bytes.iter().copied()).collect();
    payload.extend(encode_ending(&entries));
    payload
}

/// The data and the index of these assets.
fn pack(assets: &[(&str, &[u8])]) -> (Vec<u8>, Vec<u8>) {
    let (mut data, mut index) = (Vec::new(), AssetIndexBuilder::default());
    let mut encoder = AssetEncoder::default();
    for (name, contents) in assets {
        let stored: Vec<u8> = contents
            .chunks(ASSET_BLOCK_SIZE)
            .flat_map(|block| encoder.encode_block(block).to_vec())
            .collect();
        index.add(name, contents.len() as u64, stored.len() as u64, sha256(&stored));
        data.extend(stored);
    }
    (data, index.finish())
}

fn sample() -> Vec<u8> {
    let (data, index) = pack(&[("a", b"abc"), ("b", &[0; 500]), ("empty", b"")]);
    payload_of(&[
        (PartKind::Image, b"image"),
        (PartKind::Native, b"native"),
        (PartKind::Assets, &data),
        (PartKind::AssetIndex, &index),
    ])
}

/// Does what an app that reads all of its assets does.
fn use_everything(bytes: &[u8]) -> Result<(), Damage> {
    let payload = Payload::open(bytes)?;
    payload.verified(PartKind::Image)?;
    payload.verified(PartKind::Native)?;
    payload.assets()?.all().iter().try_for_each(|asset| asset.read(&mut |_| {}))
}

#[test]
fn parts_come_back() {
    let bytes = sample();
    let payload = Payload::open(&bytes).unwrap();
    assert_eq!(payload.verified(PartKind::Image), Ok(Some(&b"image"[..])));
    assert_eq!(payload.verified(PartKind::Native), Ok(Some(&b"native"[..])));
    assert_eq!(use_everything(&bytes), Ok(()));
}

#[test]
fn every_flipped_bit_is_damage() {
    let mut bytes = sample();
    for bit in 0..bytes.len() * 8 {
        bytes[bit / 8] ^= 1 << (bit % 8);
        let damage = use_everything(&bytes).expect_err("a flipped bit went unnoticed");
        assert!(!matches!(damage, Damage::Version(_)));
        bytes[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn every_cut_is_damage_even_if_it_reads_as_zeros() {
    let bytes = sample();
    for length in 0..bytes.len() {
        let mut cut = bytes[..length].to_vec();
        assert!(Payload::open(&cut).is_err());
        cut.resize(bytes.len(), 0);
        assert!(Payload::open(&cut).is_err());
    }
}

#[test]
fn a_newer_version_is_named() {
    let mut bytes = payload_of(&[]);
    bytes[8..12].copy_from_slice(&(VERSION + 1).to_le_bytes());
    let hash = sha256(&bytes[..TRAILER_FIELDS_SIZE]);
    bytes[TRAILER_FIELDS_SIZE..][..32].copy_from_slice(&hash);
    assert_eq!(Payload::open(&bytes).unwrap_err(), Damage::Version(VERSION + 1));
}

#[test]
fn assets_come_back_at_every_block_boundary() {
    for size in [0, 1, ASSET_BLOCK_SIZE - 1, ASSET_BLOCK_SIZE, ASSET_BLOCK_SIZE + 1] {
        let contents: Vec<u8> = (0..size).map(|index| (index / 1000) as u8).collect();
        let (data, index) = pack(&[("file", &contents)]);
        assert!(size <= 1 || data.len() < size / 10, "repetitive contents are compressed");
        let store = AssetStore::parse(&index, &data).unwrap();
        let mut read = Vec::new();
        store.find(b"file").unwrap().read(&mut |block| read.extend_from_slice(block)).unwrap();
        assert!(read == contents);
        assert!(store.find(b"other").is_none());
    }
}

#[test]
fn an_index_cannot_claim_more_than_its_data_can_hold() {
    let mut index = AssetIndexBuilder::default();
    index.add("huge", 1 << 30, 4, sha256(&[0; 4]));
    assert!(AssetStore::parse(&index.finish(), &[0; 4]).is_none());
}

#[test]
fn a_marker_comes_back() {
    let mut marker = Marker::bare(Program::Runtime, Target::MacosArm64);
    (marker.attachment, marker.place, marker.length) = (Attachment::Loaded, 1 << 40, 77);
    let bytes = marker.encode();
    assert!(bytes.starts_with(b"writeonce stub\x1a\n"));
    assert_eq!(Marker::decode(&bytes), Some(marker));
    assert_eq!(marker.release(), env!("CARGO_PKG_VERSION"));
}
