//! Encodings and digests. Bytes lie in memory just as Text does.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha1::Sha1;
use sha2::{Digest, Sha256};
use wo_heap::Heap;

use crate::Runtime;
use crate::notation::hex;
use crate::objects::Text;
use crate::trap::{Fallible, Trap};

const SHA256_BLOCK: usize = 64;

pub fn base64_encode(runtime: &mut Runtime, bytes: Text) -> Fallible<Text> {
    let length = base64::encoded_len(bytes.len(), true).ok_or(Trap::OUT_OF_MEMORY)?;
    Text::filled(&mut runtime.heap, length, |room| {
        to_base64(&bytes, room);
    })
}

/// `room` must be long enough.
pub fn to_base64<'a>(bytes: &[u8], room: &'a mut [u8]) -> &'a [u8] {
    let length = STANDARD.encode_slice(bytes, &mut *room).unwrap_or(0);
    &room[..length]
}

pub fn base64_decode(runtime: &mut Runtime, text: Text) -> Fallible<Option<Text>> {
    from_base64(&mut runtime.heap, &text)
}

pub fn from_base64(heap: &mut Heap, text: &[u8]) -> Fallible<Option<Text>> {
    let padding = text.iter().rev().take(2).filter(|&&byte| byte == b'=').count();
    let length = (text.len() / 4 * 3).saturating_sub(padding);
    let mut is_valid = false;
    let bytes =
        Text::filled(heap, length, |room| is_valid = STANDARD.decode_slice(text, room) == Ok(length))?;
    if !is_valid {
        heap.release(bytes.0);
    }
    Ok(is_valid.then_some(bytes))
}

pub fn hex(runtime: &mut Runtime, bytes: Text) -> Fallible<Text> {
    Text::filled(&mut runtime.heap, 2 * bytes.len(), |room| {
        for (pair, &byte) in room.as_chunks_mut().0.iter_mut().zip(bytes.iter()) {
            *pair = hex::digits(byte);
        }
    })
}

pub fn sha1(runtime: &mut Runtime, bytes: Text) -> Fallible<Text> {
    Text::new(&mut runtime.heap, &Sha1::digest(&*bytes))
}

pub fn sha256(runtime: &mut Runtime, bytes: Text) -> Fallible<Text> {
    Text::new(&mut runtime.heap, &sha256_of(&[&bytes]))
}

/// RFC 2104.
pub fn hmac_sha256(runtime: &mut Runtime, key: Text, message: Text) -> Fallible<Text> {
    let mut block = [0; SHA256_BLOCK];
    match block.get_mut(..key.len()) {
        Some(start) => start.copy_from_slice(&key),
        None => block[..32].copy_from_slice(&sha256_of(&[&key])),
    }
    let inner = sha256_of(&[&block.map(|byte| byte ^ 0x36), &message]);
    Text::new(&mut runtime.heap, &sha256_of(&[&block.map(|byte| byte ^ 0x5C), &inner]))
}

#[inline(never)]
fn sha256_of(parts: &[&[u8]]) -> [u8; 32] {
    let mut digest = Sha256::new();
    parts.iter().for_each(|part| digest.update(part));
    digest.finalize().into()
}
