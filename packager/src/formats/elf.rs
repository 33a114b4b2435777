//! ELF. The file is the stub's segments, its other sections, the section table, and then the payload, so it
//! ends in the trailer. A load segment and a section cover the payload, which is what keeps it through `strip`.

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64, ProgramHeader64, SectionHeader64};
use object::pod::bytes_of_slice;
use wo_format::payload::Attachment;

use super::raw::{self, Result};
use super::{Executable, Frame, MALFORMED};

const SECTION_NAME: &[u8] = b".wo_payload\0";
const PAYLOAD_ALIGNMENT: u64 = 16;
const SMALLEST_PAGE: u64 = 0x1000;
const GREATEST_PAGE: u64 = 0x20_0000;
/// No stub is loaded above this, so sums of addresses and sizes cannot overflow.
const GREATEST_ADDRESS: u64 = 1 << 47;

pub(super) fn frame_as_section(stub: &Executable, length: u64) -> Result<Frame> {
    let mut file = Elf::without_payload(stub)?;
    let section = file.payload_section()?;
    let mut head = file.lay_out()?;
    let offset = (head.len() as u64).next_multiple_of(PAYLOAD_ALIGNMENT);
    let address = file.add_segment(offset, length)?;

    let section = &mut file.sections[section];
    section.sh_type.set(LE, elf::SHT_PROGBITS);
    section.sh_flags.set(LE, elf::SHF_ALLOC);
    section.sh_addr.set(LE, address);
    section.sh_offset.set(LE, offset);
    section.sh_size.set(LE, length);
    section.sh_addralign.set(LE, PAYLOAD_ALIGNMENT);

    file.write_headers(&mut head)?;
    raw::align(&mut head, PAYLOAD_ALIGNMENT);
    Ok(Frame { head, place: address, tail: Vec::new() })
}

pub(super) fn frame_as_appendix(stub: &Executable) -> Result<Frame> {
    let head = if stub.marker.attachment == Attachment::Loaded {
        let mut file = Elf::without_payload(stub)?;
        let mut head = file.lay_out()?;
        file.write_headers(&mut head)?;
        head
    } else {
        without_appendix(stub).to_vec()
    };
    Ok(Frame { place: head.len() as u64, head, tail: Vec::new() })
}

fn without_appendix(stub: &Executable) -> &[u8] {
    let is_appended = stub.marker.attachment == Attachment::Appended;
    stub.bytes.get(..stub.marker.place as usize).filter(|_| is_appended).unwrap_or(&stub.bytes)
}

struct Elf<'a> {
    bytes: &'a [u8],
    header: FileHeader64<LE>,
    segments: Vec<ProgramHeader64<LE>>,
    sections: Vec<SectionHeader64<LE>>,
    section_names: Vec<u8>,
}

impl Elf<'_> {
    /// Parses a stub, and blanks the headers of any payload that it has.
    fn without_payload(stub: &Executable) -> Result<Elf<'_>> {
        let bytes = without_appendix(stub);
        let header: FileHeader64<LE> = raw::read(bytes, 0)?;
        let segments = raw::read_all(bytes, header.e_phoff.get(LE), header.e_phnum.get(LE).into())?;
        let sections: Vec<SectionHeader64<LE>> =
            raw::read_all(bytes, header.e_shoff.get(LE), header.e_shnum.get(LE).into())?;
        let names =
            sections.get(usize::from(header.e_shstrndx.get(LE).0)).ok_or("it has no section table")?;
        let section_names = raw::bytes_at(bytes, names.sh_offset.get(LE), names.sh_size.get(LE))?.to_vec();
        let mut file = Elf { bytes, header, segments, sections, section_names };

        if let Some(index) = file.old_payload_section() {
            let sh_name = file.sections[index].sh_name;
            file.sections[index] = SectionHeader64 { sh_name, ..raw::zeroed() };
        }
        let is_payload =
            |segment: &ProgramHeader64<LE>| is_load(segment) && segment.p_vaddr.get(LE) == stub.marker.place;
        if stub.marker.attachment == Attachment::Loaded
            && let Some(index) = file.segments.iter().position(is_payload)
        {
            let old = std::mem::replace(&mut file.segments[index], raw::zeroed());
            if old.p_offset.get(LE) < file.segments_end()? {
                return Err(
                    "another tool has put code after its payload; use the stub that it was made from",
                );
            }
        }
        Ok(file)
    }

    fn old_payload_section(&self) -> Option<usize> {
        self.sections.iter().position(|section| {
            let name = self.section_names.get(section.sh_name.get(LE) as usize..);
            name.is_some_and(|name| name.starts_with(SECTION_NAME))
        })
    }

    /// The index of a blank section with the payload's name.
    fn payload_section(&mut self) -> Result<usize> {
        if let Some(index) = self.old_payload_section() {
            return Ok(index);
        }
        let section: &mut SectionHeader64<LE> = self.sections.push_mut(raw::zeroed());
        section.sh_name.set(LE, raw::narrow(self.section_names.len() as u64)?);
        self.section_names.extend(SECTION_NAME);
        Ok(self.sections.len() - 1)
    }

    fn segments_end(&self) -> Result<u64> {
        let mut filled = self.segments.iter().filter(|segment| segment.p_filesz.get(LE) != 0);
        filled.try_fold(0, |end: u64, segment| {
            let (offset, size) = (segment.p_offset.get(LE), segment.p_filesz.get(LE));
            raw::bytes_at(self.bytes, offset, size)?;
            Ok(end.max(offset + size))
        })
    }

    /// Everything that precedes the payload, with room for a section table that is not filled in yet.
    fn lay_out(&mut self) -> Result<Vec<u8>> {
        let mut head = self.bytes[..self.segments_end()? as usize].to_vec();
        let names_index = usize::from(self.header.e_shstrndx.get(LE).0);
        for (index, section) in self.sections.iter_mut().enumerate() {
            let is_loaded = section.sh_flags.get(LE).0 & elf::SHF_ALLOC.0 != 0;
            if is_loaded || [elf::SHT_NULL, elf::SHT_NOBITS].contains(&section.sh_type.get(LE)) {
                continue;
            }
            let contents = if index == names_index {
                &self.section_names
            } else {
                raw::bytes_at(self.bytes, section.sh_offset.get(LE), section.sh_size.get(LE))?
            };
            section.sh_offset.set(LE, raw::align(&mut head, 8));
            section.sh_size.set(LE, contents.len() as u64);
            head.extend(contents);
            // Only sections that overlap can add up to this.
            if head.len() > 2 * self.bytes.len() {
                return Err(MALFORMED);
            }
        }
        self.header.e_shoff.set(LE, raw::align(&mut head, 8));
        self.header.e_shnum.set(LE, self.sections.len().try_into().map_err(|_| MALFORMED)?);
        head.extend(bytes_of_slice(&self.sections));
        Ok(head)
    }

    /// Turns a spare program header into a load segment above all others, and gives its address.
    fn add_segment(&mut self, offset: u64, length: u64) -> Result<u64> {
        let last_of = |kind| self.segments.iter().rposition(|segment| segment.p_type.get(LE) == kind);
        let spare = last_of(elf::PT_NULL)
            .or_else(|| last_of(elf::PT_NOTE))
            .ok_or("it has no spare program header")?;
        self.segments.remove(spare);

        let loads = || self.segments.iter().filter(|segment| is_load(segment));
        // The linker chose an alignment that suits every page size of the processor.
        let page = loads().map(|load| load.p_align.get(LE)).fold(SMALLEST_PAGE, u64::max);
        let top =
            loads().map(|load| load.p_vaddr.get(LE).saturating_add(load.p_memsz.get(LE))).fold(0, u64::max);
        if page > GREATEST_PAGE || top > GREATEST_ADDRESS {
            return Err(MALFORMED);
        }
        let address = top.next_multiple_of(page) + offset % page;

        let mut segment: ProgramHeader64<LE> = raw::zeroed();
        segment.p_type.set(LE, elf::PT_LOAD);
        segment.p_flags.set(LE, elf::PF_R);
        segment.p_offset.set(LE, offset);
        segment.p_vaddr.set(LE, address);
        segment.p_paddr.set(LE, address);
        segment.p_filesz.set(LE, length);
        segment.p_memsz.set(LE, length);
        segment.p_align.set(LE, page);
        // Load segments must be listed in order of address.
        let last_load = self.segments.iter().rposition(is_load).ok_or(MALFORMED)?;
        self.segments.insert(last_load + 1, segment);
        Ok(address)
    }

    fn write_headers(&self, head: &mut [u8]) -> Result<()> {
        raw::write(head, 0, self.header)?;
        raw::write_all(head, self.header.e_phoff.get(LE), &self.segments)?;
        raw::write_all(head, self.header.e_shoff.get(LE), &self.sections)
    }
}

fn is_load(segment: &ProgramHeader64<LE>) -> bool {
    segment.p_type.get(LE) == elf::PT_LOAD
}
