//! PE. Two sections are added: the icon and version, and the payload. A section, unlike appended bytes, stays
//! where it is when Authenticode adds a signature to the end of the file.

mod resources;

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::mem::offset_of;

use editpe::ResourceDirectory;
use object::LittleEndian as LE;
use object::pe::{self, ImageDataDirectory, ImageDosHeader, ImageNtHeaders64, ImageSectionHeader};
use wo_format::payload::Attachment;

use super::raw::{self, Result};
use super::{Executable, Frame, MALFORMED};
use crate::payload::PendingPayload;

pub use resources::{WindowsDetails, resources};

const RESOURCE_SECTION: [u8; 8] = *b".rsrc\0\0\0";
const PAYLOAD_SECTION: [u8; 8] = *b".wo\0\0\0\0\0";
/// Wine maps a section only if it starts on a page of the file, and otherwise reads all of it.
const PAGE: u64 = 0x1000;
const GREATEST_ALIGNMENT: u32 = 0x1_0000;

pub(super) fn frame(
    stub: &Executable,
    length: u64,
    resources: &ResourceDirectory,
    details: &WindowsDetails,
) -> Result<Frame> {
    let mut file = Pe::without_payload(stub)?;

    let address = raw::narrow(file.next_address())?;
    address.checked_add(resources.size()).ok_or(MALFORMED)?;
    let table = resources.build(address);
    file.set_directory(pe::IMAGE_DIRECTORY_ENTRY_RESOURCE, address, raw::narrow(table.len() as u64)?)?;
    file.add_section(RESOURCE_SECTION, table.len() as u64)?;
    file.head.extend(table);

    // The padding goes first, so that the file ends in the trailer.
    let padding = length.next_multiple_of(file.file_alignment()) - length;
    let place = file.next_address() + padding;
    raw::align(&mut file.head, PAGE);
    file.add_section(PAYLOAD_SECTION, padding + length)?;
    file.head.resize(file.head.len() + padding as usize, 0);

    let subsystem =
        if details.console { pe::IMAGE_SUBSYSTEM_WINDOWS_CUI } else { pe::IMAGE_SUBSYSTEM_WINDOWS_GUI };
    file.headers.optional_header.subsystem.set(LE, subsystem);
    Ok(Frame { head: file.finish()?, place, tail: Vec::new() })
}

struct Pe {
    head: Vec<u8>,
    headers_offset: u64,
    headers: ImageNtHeaders64,
    sections_offset: u64,
    sections: Vec<ImageSectionHeader>,
}

impl Pe {
    /// Parses a stub, and drops its signature and whatever an earlier build added.
    fn without_payload(stub: &Executable) -> Result<Pe> {
        let headers_offset = headers_offset(&stub.bytes)?;
        let headers: ImageNtHeaders64 = raw::read(&stub.bytes, headers_offset)?;
        let optional = &headers.optional_header;
        let is_alignment = |value: u32| value.is_power_of_two() && value <= GREATEST_ALIGNMENT;
        if !is_alignment(optional.file_alignment.get(LE)) || !is_alignment(optional.section_alignment.get(LE))
        {
            return Err(MALFORMED);
        }
        let sections_offset = headers_offset
            + offset_of!(ImageNtHeaders64, optional_header) as u64
            + u64::from(headers.file_header.size_of_optional_header.get(LE));
        let mut sections: Vec<ImageSectionHeader> = raw::read_all(
            &stub.bytes,
            sections_offset,
            headers.file_header.number_of_sections.get(LE).into(),
        )?;
        if stub.marker.attachment != Attachment::Bare {
            sections.pop_if(|section| section.name == PAYLOAD_SECTION);
            sections.pop_if(|section| section.name == RESOURCE_SECTION);
        }

        let ends = sections.iter().map(|section| {
            u64::from(section.pointer_to_raw_data.get(LE)) + u64::from(section.size_of_raw_data.get(LE))
        });
        let head = raw::bytes_at(&stub.bytes, 0, ends.max().ok_or(MALFORMED)?)?.to_vec();
        let mut file = Pe { head, headers_offset, headers, sections_offset, sections };
        file.set_directory(pe::IMAGE_DIRECTORY_ENTRY_SECURITY, 0, 0)?;
        file.headers.file_header.pointer_to_symbol_table.set(LE, 0);
        file.headers.file_header.number_of_symbols.set(LE, 0);
        Ok(file)
    }

    fn file_alignment(&self) -> u64 {
        self.headers.optional_header.file_alignment.get(LE).into()
    }

    fn next_address(&self) -> u64 {
        let ends = self.sections.iter().map(|section| {
            u64::from(section.virtual_address.get(LE)) + u64::from(section.virtual_size.get(LE))
        });
        ends.fold(0, u64::max).next_multiple_of(self.headers.optional_header.section_alignment.get(LE).into())
    }

    /// Adds a read-only section for the `size` bytes that will be written next.
    fn add_section(&mut self, name: [u8; 8], size: u64) -> Result<()> {
        let alignment = self.file_alignment();
        let mut section = ImageSectionHeader { name, ..raw::zeroed() };
        section.virtual_address.set(LE, raw::narrow(self.next_address())?);
        section.virtual_size.set(LE, raw::narrow(size)?);
        section.pointer_to_raw_data.set(LE, raw::narrow(raw::align(&mut self.head, alignment))?);
        section.size_of_raw_data.set(LE, raw::narrow(size.next_multiple_of(alignment))?);
        section.characteristics.set(LE, pe::IMAGE_SCN_CNT_INITIALIZED_DATA | pe::IMAGE_SCN_MEM_READ);
        self.sections.push(section);
        Ok(())
    }

    fn set_directory(&mut self, index: usize, address: u32, size: u32) -> Result<()> {
        let mut directory: ImageDataDirectory = raw::zeroed();
        directory.virtual_address.set(LE, address);
        directory.size.set(LE, size);
        let offset = size_of::<ImageNtHeaders64>() + index * size_of::<ImageDataDirectory>();
        raw::write(&mut self.head, self.headers_offset + offset as u64, directory)
    }

    fn finish(mut self) -> Result<Vec<u8>> {
        let table_end = self.sections_offset + size_of_val(self.sections.as_slice()) as u64;
        if table_end > self.headers.optional_header.size_of_headers.get(LE).into() {
            return Err("its section table has no room for two more sections");
        }
        let image_size = raw::narrow(self.next_address())?;
        self.headers.optional_header.size_of_image.set(LE, image_size);
        self.headers.optional_header.check_sum.set(LE, 0);
        self.headers
            .file_header
            .number_of_sections
            .set(LE, self.sections.len().try_into().map_err(|_| MALFORMED)?);
        raw::write(&mut self.head, self.headers_offset, self.headers)?;
        raw::write_all(&mut self.head, self.sections_offset, &self.sections)?;
        Ok(self.head)
    }
}

fn headers_offset(bytes: &[u8]) -> Result<u64> {
    Ok(raw::read::<ImageDosHeader>(bytes, 0)?.e_lfanew.get(LE).into())
}

pub(super) fn write_with_checksum(
    frame: &Frame,
    payload: &PendingPayload,
    file: &mut File,
) -> io::Result<()> {
    let mut summed = Checksum { file, sum: 0, length: 0 };
    frame.write_around(payload, &mut summed)?;
    let checksum = summed.finish();
    let field = offset_of!(ImageNtHeaders64, optional_header.check_sum) as u64;
    file.seek(SeekFrom::Start(headers_offset(&frame.head).map_err(io::Error::other)? + field))?;
    file.write_all(&checksum.to_le_bytes())
}

/// The sum of a file's 16-bit words, with carries added back in, plus its length.
struct Checksum<'a> {
    file: &'a mut File,
    sum: u64,
    length: u64,
}

impl Checksum<'_> {
    fn finish(mut self) -> u32 {
        while self.sum > 0xffff {
            self.sum = (self.sum & 0xffff) + (self.sum >> 16);
        }
        (self.sum + self.length) as u32
    }
}

impl Write for Checksum<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        for &byte in &bytes[..written] {
            self.sum += u64::from(byte) << (self.length % 2 * 8);
            self.length += 1;
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
