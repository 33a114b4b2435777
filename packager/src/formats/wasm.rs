//! WebAssembly. The payload is one more data segment, in pages added to the top of the initial memory. The
//! stub's allocator never takes those: it knows the heap's end from the link, and grows memory past it.

use std::ops::Range;

use wasm_encoder::{ConstExpr, Encode, MemorySection, MemoryType, RawSection, Section, SectionId};
use wasmparser::{Data, DataKind, Operator, Parser, Payload};
use wo_format::payload::{Attachment, Marker};

use super::raw::{self, Result};
use super::{Executable, Frame, MALFORMED};

pub const PREAMBLE: &[u8] = b"\0asm\x01\0\0\0";
const PAGE: u64 = 0x1_0000;

pub(super) fn frame(stub: &Executable, length: u64) -> Result<Frame> {
    let mut module = Module::parse(&stub.bytes).ok_or(MALFORMED)?;
    if stub.marker.attachment != Attachment::Bare {
        module.segments.pop_if(|segment| address_of(segment) == Some(stub.marker.place)).ok_or(MALFORMED)?;
        module.pages = stub.marker.place / PAGE;
    }
    let place =
        module.pages.checked_mul(PAGE).and_then(|place| i32::try_from(place).ok()).ok_or(MALFORMED)?;
    let segment_count = raw::narrow(module.segments.len() as u64 + 1)?;

    let mut head = PREAMBLE.to_vec();
    for &(id, data) in &module.sections {
        if id == SectionId::Memory as u8 {
            memory_section(module.pages + length.div_ceil(PAGE)).append_to(&mut head);
        } else if id == SectionId::DataCount as u8 {
            wasm_encoder::DataCountSection { count: segment_count }.append_to(&mut head);
        } else {
            RawSection { id, data }.append_to(&mut head);
        }
    }

    let mut data = Vec::new();
    segment_count.encode(&mut data);
    for segment in &module.segments {
        data.extend(slice(&stub.bytes, segment.range.clone()).ok_or(MALFORMED)?);
    }
    // An active segment of memory 0, up to where its bytes begin.
    data.push(0);
    ConstExpr::i32_const(place).encode(&mut data);
    raw::narrow(length)?.encode(&mut data);

    head.push(SectionId::Data as u8);
    raw::narrow(data.len() as u64 + length)?.encode(&mut head);
    head.extend(data);
    Ok(Frame { head, place: place as u64, tail: Vec::new() })
}

pub(super) fn locate_payload(bytes: &[u8], marker: &Marker) -> Option<u64> {
    let module = Module::parse(bytes)?;
    let segment = module.segments.iter().find(|segment| address_of(segment) == Some(marker.place))?;
    (segment.data.len() as u64 == marker.length).then(|| segment.range.end - marker.length)
}

struct Module<'a> {
    /// All but the data section, which comes last, and custom sections, which are dropped.
    sections: Vec<(u8, &'a [u8])>,
    pages: u64,
    segments: Vec<Data<'a>>,
}

impl Module<'_> {
    fn parse(bytes: &[u8]) -> Option<Module<'_>> {
        let (mut sections, mut pages, mut segments) = (Vec::new(), None, Vec::new());
        for payload in Parser::new(0).parse_all(bytes) {
            let payload = payload.ok()?;
            match &payload {
                Payload::CustomSection(_) => continue,
                Payload::DataSection(reader) => {
                    for segment in reader.clone() {
                        segments.push(segment.ok()?);
                    }
                    continue;
                }
                Payload::MemorySection(reader) => {
                    pages = Some(reader.clone().into_iter().next()?.ok()?.initial)
                }
                _ => {}
            }
            if let Some((id, range)) = payload.as_section() {
                sections.push((id, slice(bytes, range)?));
            }
        }
        Some(Module { sections, pages: pages?, segments })
    }
}

fn slice(bytes: &[u8], range: Range<u64>) -> Option<&[u8]> {
    bytes.get(range.start as usize..range.end as usize)
}

fn address_of(segment: &Data) -> Option<u64> {
    let DataKind::Active { offset_expr, .. } = &segment.kind else { return None };
    match offset_expr.get_operators_reader().read().ok()? {
        Operator::I32Const { value } => value.try_into().ok(),
        _ => None,
    }
}

fn memory_section(pages: u64) -> MemorySection {
    let mut section = MemorySection::new();
    section.memory(MemoryType {
        minimum: pages,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    });
    section
}
