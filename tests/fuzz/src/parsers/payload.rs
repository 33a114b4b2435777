//! Payloads with one layer mutated, and the hashes of the layers around it made right again.

use fastrand::Rng;
use wo_format::payload::{
    AssetEncoder, AssetIndexBuilder, Damage, Entry, Hash, PartKind, Payload, encode_ending, sha256,
};

use super::Subject;
use crate::edits;

/// The bytes after the trailer's hash.
const CLOSING: usize = 8;

pub struct Payloads;

#[derive(Clone, Copy, PartialEq)]
enum Layer {
    Blocks,
    Index,
    Parts,
    Ending,
    Whole,
}

impl Subject for Payloads {
    fn input(&self, random: &mut Rng) -> Vec<u8> {
        let chosen =
            [Layer::Blocks, Layer::Index, Layer::Parts, Layer::Ending, Layer::Whole][random.usize(..5)];
        let mut editor = random.fork();
        let mut layer = |layer: Layer, mut bytes: Vec<u8>| {
            if layer == chosen {
                edits::bytes(&mut editor, &mut bytes);
            }
            bytes
        };

        let (mut data, mut index, mut encoder) =
            (Vec::new(), AssetIndexBuilder::default(), AssetEncoder::default());
        for name in ["a", "b/é.txt", "c"].into_iter().take(random.usize(..=3)) {
            let phrase: Vec<u8> = (0..random.usize(1..40)).map(|_| random.u8(..)).collect();
            let contents = phrase.repeat(random.usize(1..30));
            let stored = layer(Layer::Blocks, encoder.encode_block(&contents).to_vec());
            index.add(name, contents.len() as u64, stored.len() as u64, sha256(&stored));
            data.extend(stored);
        }
        let parts = [b"image".to_vec(), b"native".to_vec(), data, layer(Layer::Index, index.finish())];
        let mut parts: Vec<_> = PartKind::ALL.into_iter().zip(parts).collect();
        if chosen == Layer::Parts {
            let donor = parts.clone();
            edits::splice(random, &mut parts, &donor);
        }
        let entries: Vec<Entry> = parts.iter().map(|(kind, bytes)| Entry::of(*kind, bytes)).collect();

        let ending = encode_ending(&entries);
        let (covered, rest) = ending.split_at(ending.len() - CLOSING - size_of::<Hash>());
        let covered = layer(Layer::Ending, covered.to_vec());
        let body: Vec<u8> = parts.into_iter().flat_map(|(_, bytes)| bytes).collect();
        layer(Layer::Whole, [&body[..], &covered, &sha256(&covered), &rest[size_of::<Hash>()..]].concat())
    }

    fn feed(&self, input: &[u8]) -> bool {
        read_everything(input).map_err(|damage| damage.to_string()).is_ok()
    }
}

fn read_everything(input: &[u8]) -> Result<(), Damage> {
    let payload = Payload::open(input)?;
    let assets = payload.assets()?;
    for asset in assets.all() {
        let mut size = 0;
        asset.read(&mut |block| size += block.len())?;
        assert_eq!(size, asset.size, "an asset is not as long as it says");
        assert!(assets.find(asset.name.as_bytes()).is_some(), "a listed asset cannot be found");
    }
    payload.parts().try_for_each(|part| part.verified().map(drop))
}
