//! The one-file `.mjs`: the host in `host.mjs`, and a call that hands it the `wasi` module in base64. Both
//! stand inside one block, so that a file cut anywhere is a syntax error and not a program that does nothing.

use std::io::{self, BufWriter, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;

use super::{Frame, wasm};
use crate::payload::PendingPayload;

const OPENING: &str = "#!/usr/bin/env node\n{\n";
const HOST: &str = include_str!("host.mjs");
const CALL_OPENING: &str = "await start(\"";
const CLOSING: &str = "\")}";

pub(super) fn write(frame: &Frame, payload: &PendingPayload, out: &mut impl Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    write!(out, "{OPENING}{HOST}{CALL_OPENING}")?;

    // A nameless custom section rounds the module to whole groups of three bytes. Otherwise the last
    // character would have bits that mean nothing, and could be flipped unnoticed.
    let length = frame.head.len() as u64 + payload.length();
    let filler = (length.next_multiple_of(3) - length) as usize;
    let mut encoder = EncoderWriter::new(out, &STANDARD);
    encoder.write_all(wasm::PREAMBLE)?;
    encoder.write_all(&[0, 1 + filler as u8, 0, 0, 0][..3 + filler])?;
    encoder.write_all(&frame.head[wasm::PREAMBLE.len()..])?;
    payload.write_to(&mut encoder)?;

    let mut out = encoder.finish()?;
    out.write_all(CLOSING.as_bytes())?;
    out.flush()
}

/// The module inside a `.mjs`, and that file; or any other file alone, as it is.
pub fn unwrap(file: Vec<u8>) -> (Vec<u8>, Option<Vec<u8>>) {
    match module_in(&file) {
        Some(module) => (module, Some(file)),
        None => (file, None),
    }
}

fn module_in(file: &[u8]) -> Option<Vec<u8>> {
    let script = file.strip_prefix(b"#!")?.trim_ascii_end().strip_suffix(CLOSING.as_bytes())?;
    let call = memchr::memmem::rfind(script, CALL_OPENING.as_bytes())?;
    STANDARD.decode(&script[call + CALL_OPENING.len()..]).ok()
}

/// As much of the module as there is in the start of a `.mjs`.
pub fn start_of_module(start: &[u8]) -> Option<Vec<u8>> {
    let script = start.strip_prefix(b"#!")?;
    let encoded = &script[memchr::memmem::find(script, CALL_OPENING.as_bytes())? + CALL_OPENING.len()..];
    let length = memchr::memchr(b'"', encoded).unwrap_or(encoded.len());
    STANDARD.decode(&encoded[..length - length % 4]).ok()
}
