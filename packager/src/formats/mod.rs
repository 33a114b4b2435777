//! One module per executable format.
//!
//! Each turns a stub into a [`Frame`], the bytes before and after the payload, editing headers through
//! `object`'s types. A stub that is already an app loses its old payload on the way. What was written is then
//! read back with `goblin`, which shares no code with the writers.

mod elf;
mod inspect;
pub mod js;
pub mod macho;
pub mod pe;
mod raw;
mod wasm;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use wo_format::payload::{Attachment, Marker};
use wo_format::{Os, Target};

use crate::error::refuse;
use crate::payload::PendingPayload;
use crate::{Error, Result};

pub use inspect::{find_marker, identify, locate_payload};
use pe::WindowsDetails;

/// How the payload is attached to an ELF stub. Every other format has only the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// In a section that the system loads.
    #[default]
    Section,
    /// After the end of the stub, with no header changed.
    Append,
}

/// A `wovm` or a `woc`, with or without a payload.
pub struct Executable {
    pub bytes: Vec<u8>,
    pub marker: Marker,
}

pub struct Job<'a> {
    pub stub: &'a Executable,
    /// What messages call the stub.
    pub origin: &'a dyn Display,
    pub payload: &'a PendingPayload<'a>,
    pub name: &'a str,
    pub target: Target,
    pub layout: Layout,
    pub windows: &'a WindowsDetails,
}

struct Frame {
    head: Vec<u8>,
    /// What the marker must say for the app to find its payload.
    place: u64,
    tail: Vec<u8>,
}

impl Frame {
    fn write_around(&self, payload: &PendingPayload, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.head)?;
        payload.write_to(out)?;
        out.write_all(&self.tail)
    }
}

/// Why a stub cannot take a payload. It completes "cannot use STUB as a stub: ".
type Unfit = &'static str;
const MALFORMED: Unfit = "its headers are damaged";

/// The greatest payload, in MiB, that the target's loader takes.
fn greatest_payload(target: Target) -> u64 {
    match target {
        Target::LinuxX64 | Target::LinuxArm64 => 4096,
        // Windows maps no image of 2 GB, and macOS has its shared libraries not far above that.
        Target::WindowsX64 | Target::MacosX64 | Target::MacosArm64 => 1792,
        // JavaScript engines take modules of up to 1 GiB, and strings of up to 512 MiB.
        Target::Wasi => 1000,
        Target::Js => 256,
    }
}

/// Writes the job's executable to `file`, which messages call `path`.
pub fn write(job: &Job, file: &mut File, path: &Path) -> Result<()> {
    let frame = frame(job)?;
    let written = match job.target {
        Target::LinuxX64 | Target::LinuxArm64 | Target::Wasi => frame.write_around(job.payload, file),
        Target::WindowsX64 => pe::write_with_checksum(&frame, job.payload, file),
        Target::MacosX64 | Target::MacosArm64 => macho::write_signed(&frame, job, file),
        Target::Js => js::write(&frame, job.payload, file),
    };
    written.map_err(Error::writing(path))
}

fn frame(job: &Job) -> Result<Frame> {
    let Job { stub, origin, target, layout, .. } = *job;
    let length = job.payload.length();
    if length > greatest_payload(target) << 20 {
        let (size, limit) = (length.div_ceil(1 << 20), greatest_payload(target));
        refuse!("the program and its assets take {size} MiB, and the limit for {target} is {limit} MiB");
    }
    let frame = match (target.os(), layout) {
        (Os::Linux, Layout::Section) => elf::frame_as_section(stub, length),
        (Os::Linux, Layout::Append) => elf::frame_as_appendix(stub),
        (_, Layout::Append) => refuse!("--layout append is only for Linux, not for {target}"),
        (Os::Windows, _) => pe::frame(stub, length, &pe::resources(job.name, job.windows)?, job.windows),
        (Os::Macos, _) => macho::frame(stub, length, job.name),
        (Os::Wasi, _) => wasm::frame(stub, length),
    };
    let marked = frame.and_then(|frame| mark(frame, job));
    marked.map_err(|reason| Error(format!("cannot use {origin} as a stub: {reason}")))
}

/// Fills in the marker, and checks that it and the new headers lead to where the payload will be.
fn mark(mut frame: Frame, job: &Job) -> std::result::Result<Frame, Unfit> {
    let (at, mut marker) = find_marker(&frame.head).ok_or(MALFORMED)?;
    marker.target = job.target;
    marker.attachment = if job.layout == Layout::Append { Attachment::Appended } else { Attachment::Loaded };
    marker.place = frame.place;
    marker.length = job.payload.length();
    frame.head[at..at + Marker::SIZE].copy_from_slice(&marker.encode());

    // A module's headers cannot be read without the data that they announce.
    let is_module = job.target.os() == Os::Wasi;
    let is_found =
        || locate_payload(&frame.head, &marker).is_some_and(|range| range.start == frame.head.len());
    if is_module || is_found() { Ok(frame) } else { Err(MALFORMED) }
}
