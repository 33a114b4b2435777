//! Mach-O. The stub is linked with a one-byte segment for the payload, just below the link-edit data. That
//! segment grows, the link-edit data moves up, and the whole is signed afresh. No segment is added, so the
//! loader's tables, which count segments, stay true.

mod signature;

use std::io::{self, Write};

use object::LittleEndian as LE;
use object::endian::U32;
use object::macho::{self, LinkeditDataCommand, LoadCommand, MachHeader64, Section64, SegmentCommand64};

use super::raw::{self, Result};
use super::{Executable, Frame, Job, MALFORMED};
use signature::PageHasher;

pub const PAYLOAD_SEGMENT: [u8; 16] = *b"__WO\0\0\0\0\0\0\0\0\0\0\0\0";
const TEXT_SEGMENT: [u8; 16] = *b"__TEXT\0\0\0\0\0\0\0\0\0\0";
const LINKEDIT_SEGMENT: [u8; 16] = *b"__LINKEDIT\0\0\0\0\0\0";
const HEADER_SIZE: u64 = size_of::<MachHeader64<LE>>() as u64;
const SEGMENT_SIZE: u64 = size_of::<SegmentCommand64<LE>>() as u64;
const SIGNATURE_COMMAND_SIZE: u32 = size_of::<LinkeditDataCommand<LE>>() as u32;

pub(super) fn frame(stub: &Executable, length: u64, identifier: &str) -> Result<Frame> {
    let file = MachO::parse(&stub.bytes)?;
    let page = if file.header.cputype.get(LE) == macho::CPU_TYPE_ARM64 { 0x4000 } else { 0x1000 };
    let (payload_at, mut payload) = file.segment(PAYLOAD_SEGMENT)?;
    let (linkedit_at, mut linkedit) = file.segment(LINKEDIT_SEGMENT)?;
    let (payload_offset, old_offset) = (payload.fileoff.get(LE), linkedit.fileoff.get(LE));
    if payload_offset.checked_add(payload.filesize.get(LE)) != Some(old_offset) || payload.nsects.get(LE) != 1
    {
        return Err("its payload segment is not the last before __LINKEDIT");
    }
    let mut head = raw::bytes_at(&stub.bytes, 0, payload_offset)?.to_vec();

    let size = length.next_multiple_of(page);
    let mut section: Section64<LE> = raw::read(&head, payload_at + SEGMENT_SIZE)?;
    section.addr = payload.vmaddr;
    section.offset.set(LE, raw::narrow(payload_offset)?);
    section.size.set(LE, length);
    payload.filesize.set(LE, size);
    payload.vmsize.set(LE, size);
    payload.maxprot.set(LE, macho::VM_PROT_READ);
    payload.initprot.set(LE, macho::VM_PROT_READ);
    raw::write(&mut head, payload_at, payload)?;
    raw::write(&mut head, payload_at + SEGMENT_SIZE, section)?;

    let new_offset = payload_offset + size;
    let old_size = match file.signature()? {
        Some((_, old)) => u64::from(old.dataoff.get(LE)).checked_sub(old_offset).ok_or(MALFORMED)?,
        None => linkedit.filesize.get(LE),
    };
    let mut tables = raw::bytes_at(&stub.bytes, old_offset, old_size)?.to_vec();
    let tables_size = raw::align(&mut tables, 16);
    let signature_size = signature::size(new_offset + tables_size, identifier);
    linkedit.fileoff.set(LE, new_offset);
    linkedit.filesize.set(LE, tables_size + signature_size);
    linkedit.vmaddr.set(LE, payload.vmaddr.get(LE).checked_add(size).ok_or(MALFORMED)?);
    linkedit.vmsize.set(LE, (tables_size + signature_size).next_multiple_of(page));
    raw::write(&mut head, linkedit_at, linkedit)?;
    file.move_tables(&mut head, old_offset, new_offset)?;
    file.point_to_signature(&mut head, new_offset + tables_size, signature_size)?;

    let mut tail = vec![0; (size - length) as usize];
    tail.extend(tables);
    Ok(Frame { head, place: payload.vmaddr.get(LE), tail })
}

pub(super) fn write_signed(frame: &Frame, job: &Job, out: &mut impl Write) -> io::Result<()> {
    let text =
        MachO::parse(&frame.head).and_then(|file| file.segment(TEXT_SEGMENT)).map_err(io::Error::other)?.1;
    let mut hasher = PageHasher::new(out);
    frame.write_around(job.payload, &mut hasher)?;
    let signature = hasher.sign(job.name, &text);
    out.write_all(&signature)
}

/// Whether the file has a signature whose page hashes are those of its contents.
pub fn signature_holds(bytes: &[u8]) -> bool {
    let check = || {
        let (_, command) = MachO::parse(bytes)?.signature()?.ok_or(MALFORMED)?;
        let signature =
            raw::bytes_at(bytes, command.dataoff.get(LE).into(), command.datasize.get(LE).into())?;
        signature::matches(signature, bytes)
    };
    check() == Ok(true)
}

struct MachO<'a> {
    bytes: &'a [u8],
    header: MachHeader64<LE>,
    /// The offset and kind of each load command.
    commands: Vec<(u64, macho::LoadCommandType)>,
    commands_end: u64,
}

impl MachO<'_> {
    fn parse(bytes: &[u8]) -> Result<MachO<'_>> {
        let header: MachHeader64<LE> = raw::read(bytes, 0)?;
        let mut commands = Vec::new();
        let mut offset = HEADER_SIZE;
        for _ in 0..header.ncmds.get(LE) {
            let command: LoadCommand<LE> = raw::read(bytes, offset)?;
            if (command.cmdsize.get(LE) as usize) < size_of::<LoadCommand<LE>>() {
                return Err(MALFORMED);
            }
            commands.push((offset, command.cmd.get(LE)));
            offset += u64::from(command.cmdsize.get(LE));
        }
        Ok(MachO { bytes, header, commands, commands_end: offset })
    }

    fn offsets_of(&self, kind: macho::LoadCommandType) -> impl Iterator<Item = u64> {
        self.commands.iter().filter(move |command| command.1 == kind).map(|command| command.0)
    }

    fn segment(&self, name: [u8; 16]) -> Result<(u64, SegmentCommand64<LE>)> {
        for offset in self.offsets_of(macho::LC_SEGMENT_64) {
            let segment: SegmentCommand64<LE> = raw::read(self.bytes, offset)?;
            if segment.segname == name {
                return Ok((offset, segment));
            }
        }
        Err(MALFORMED)
    }

    fn signature(&self) -> Result<Option<(u64, LinkeditDataCommand<LE>)>> {
        let offset = self.offsets_of(macho::LC_CODE_SIGNATURE).next();
        offset.map(|offset| Ok((offset, raw::read(self.bytes, offset)?))).transpose()
    }

    /// Updates every file offset that points into the link-edit data.
    fn move_tables(&self, head: &mut [u8], from: u64, to: u64) -> Result<()> {
        for &(command, kind) in &self.commands {
            for field in offset_words(kind).iter().map(|word| command + 4 * word) {
                let old = u64::from(raw::read::<U32<LE>>(head, field)?.get(LE));
                if let Some(inside) = old.checked_sub(from) {
                    raw::write(head, field, U32::<LE>::new(LE, raw::narrow(to + inside)?))?;
                }
            }
        }
        Ok(())
    }

    /// Fills in the signature's load command, which an unsigned stub must have left room for.
    fn point_to_signature(&self, head: &mut [u8], offset: u64, size: u64) -> Result<()> {
        let command_at = match self.signature()? {
            Some((at, _)) => at,
            None => self.add_signature_command(head)?,
        };
        let command = LinkeditDataCommand {
            cmd: U32::new(LE, macho::LC_CODE_SIGNATURE),
            cmdsize: U32::new(LE, SIGNATURE_COMMAND_SIZE),
            dataoff: U32::new(LE, raw::narrow(offset)?),
            datasize: U32::new(LE, raw::narrow(size)?),
        };
        raw::write(head, command_at, command)
    }

    fn add_signature_command(&self, head: &mut [u8]) -> Result<u64> {
        let (text_at, text) = self.segment(TEXT_SEGMENT)?;
        let sections: Vec<Section64<LE>> =
            raw::read_all(self.bytes, text_at + SEGMENT_SIZE, text.nsects.get(LE))?;
        let end = self.commands_end + u64::from(SIGNATURE_COMMAND_SIZE);
        if sections.iter().any(|section| u64::from(section.offset.get(LE)) < end) {
            return Err("it has no room for a signature's load command; link it with -headerpad");
        }
        let mut header = self.header;
        header.ncmds.set(LE, raw::narrow(self.commands.len() as u64 + 1)?);
        header.sizeofcmds.set(LE, raw::narrow(end - HEADER_SIZE)?);
        raw::write(head, 0, header)?;
        Ok(self.commands_end)
    }
}

/// Which 32-bit words of a load command are offsets of link-edit tables.
fn offset_words(kind: macho::LoadCommandType) -> &'static [u64] {
    match kind {
        macho::LC_SYMTAB => &[2, 4],
        macho::LC_DYSYMTAB => &[8, 10, 12, 14, 16, 18],
        macho::LC_DYLD_INFO | macho::LC_DYLD_INFO_ONLY => &[2, 4, 6, 8, 10],
        macho::LC_ATOM_INFO
        | macho::LC_DATA_IN_CODE
        | macho::LC_DYLD_CHAINED_FIXUPS
        | macho::LC_DYLD_EXPORTS_TRIE
        | macho::LC_DYLIB_CODE_SIGN_DRS
        | macho::LC_FUNCTION_STARTS
        | macho::LC_FUNCTION_VARIANTS
        | macho::LC_FUNCTION_VARIANT_FIXUPS
        | macho::LC_LINKER_OPTIMIZATION_HINT
        | macho::LC_SEGMENT_SPLIT_INFO => &[2],
        _ => &[],
    }
}
