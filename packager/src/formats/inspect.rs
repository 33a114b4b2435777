//! Reads executables with `goblin`: what they are for, and where their payload lies. Only headers are
//! parsed, so a file may end where its payload starts, and tables elsewhere in it cost nothing.

use std::ops::Range;

use goblin::container::{Container, Ctx};
use goblin::elf::{self, Elf, ProgramHeader};
use goblin::mach::load_command::{CommandVariant, LoadCommand};
use goblin::mach::{self, cputype};
use goblin::pe;
use wo_format::payload::{Attachment, Marker};
use wo_format::{Os, Target};

use super::{macho, wasm};

const CONTEXT: Ctx = Ctx { container: Container::Big, le: goblin::container::Endian::Little };

pub struct System {
    /// `None` if it is none of ours.
    pub target: Option<Target>,
    pub description: String,
}

impl System {
    fn of(target: Target) -> System {
        System { target: Some(target), description: target.name().into() }
    }

    fn foreign(format: &str, cpu: &str) -> System {
        System { target: None, description: format!("another system ({format}, {cpu})") }
    }
}

pub fn identify(bytes: &[u8]) -> Option<System> {
    if bytes.starts_with(wasm::PREAMBLE) {
        Some(System::of(Target::Wasi))
    } else if let Ok(header) = Elf::parse_header(bytes) {
        let is_linux = header.e_ident.starts_with(b"\x7fELF\x02\x01")
            && [elf::header::ELFOSABI_NONE, elf::header::ELFOSABI_LINUX]
                .contains(&header.e_ident[elf::header::EI_OSABI]);
        Some(match header.e_machine {
            elf::header::EM_X86_64 if is_linux => System::of(Target::LinuxX64),
            elf::header::EM_AARCH64 if is_linux => System::of(Target::LinuxArm64),
            other => System::foreign("ELF", elf::header::machine_to_str(other)),
        })
    } else if let Some(header) = mach_header(bytes) {
        Some(match header.cputype {
            cputype::CPU_TYPE_X86_64 => System::of(Target::MacosX64),
            cputype::CPU_TYPE_ARM64 => System::of(Target::MacosArm64),
            other => System::foreign("Mach-O", &format!("processor {other:#x}")),
        })
    } else {
        Some(match coff_header(bytes)?.0.machine {
            pe::header::COFF_MACHINE_X86_64 => System::of(Target::WindowsX64),
            other => System::foreign("PE", pe::header::machine_to_str(other)),
        })
    }
}

/// The first marker is the file's own: any other is in an asset.
pub fn find_marker(bytes: &[u8]) -> Option<(usize, Marker)> {
    let at = memchr::memmem::find(bytes, &Marker::magic())?;
    Some((at, Marker::decode(&bytes[at..])?))
}

/// Where the headers put the payload that `marker` describes. That may be past the end of `bytes`.
pub fn locate_payload(bytes: &[u8], marker: &Marker) -> Option<Range<usize>> {
    let start = match (marker.attachment, marker.target.os()) {
        (Attachment::Bare, _) => None,
        (Attachment::Appended, _) => Some(marker.place),
        (_, Os::Linux) => in_elf(bytes, marker),
        (_, Os::Windows) => in_pe(bytes, marker),
        (_, Os::Macos) => in_mach_o(bytes, marker),
        (_, Os::Wasi) => wasm::locate_payload(bytes, marker),
    }?;
    Some(start.try_into().ok()?..start.checked_add(marker.length)?.try_into().ok()?)
}

fn in_elf(bytes: &[u8], marker: &Marker) -> Option<u64> {
    let header = Elf::parse_header(bytes).ok()?;
    let segments =
        ProgramHeader::parse(bytes, header.e_phoff as usize, header.e_phnum.into(), CONTEXT).ok()?;
    let mut loaded = segments.iter().filter(|segment| segment.p_type == elf::program_header::PT_LOAD);
    let segment =
        loaded.find(|segment| segment.p_vaddr == marker.place && segment.p_filesz >= marker.length)?;
    Some(segment.p_offset)
}

fn in_pe(bytes: &[u8], marker: &Marker) -> Option<u64> {
    let (header, end) = coff_header(bytes)?;
    let mut offset = end + usize::from(header.size_of_optional_header);
    (0..header.number_of_sections).find_map(|_| {
        let section = pe::section_table::SectionTable::parse(bytes, &mut offset, 0).ok()?;
        let inside = marker.place.checked_sub(section.virtual_address.into())?;
        let fits = inside.checked_add(marker.length)? <= section.size_of_raw_data.into();
        fits.then(|| u64::from(section.pointer_to_raw_data) + inside)
    })
}

fn in_mach_o(bytes: &[u8], marker: &Marker) -> Option<u64> {
    let mut offset = mach::header::SIZEOF_HEADER_64;
    let commands = (0..mach_header(bytes)?.ncmds).map_while(|_| {
        let command = LoadCommand::parse(bytes, &mut offset, CONTEXT.le).ok()?;
        (offset > command.offset).then_some(command.command)
    });
    let mut segments = commands.filter_map(|command| match command {
        CommandVariant::Segment64(segment) => Some(segment),
        _ => None,
    });
    let segment = segments.find(|segment| segment.segname == macho::PAYLOAD_SEGMENT)?;
    (segment.filesize >= marker.length).then_some(segment.fileoff)
}

fn mach_header(bytes: &[u8]) -> Option<mach::header::Header64> {
    let header = *mach::header::Header64::from_bytes(bytes.first_chunk()?);
    (header.magic == mach::header::MH_MAGIC_64).then_some(header)
}

/// The header, and the offset of its end.
fn coff_header(bytes: &[u8]) -> Option<(pe::header::CoffHeader, usize)> {
    let mut offset =
        pe::header::DosHeader::parse(bytes).ok()?.pe_pointer as usize + pe::header::SIZEOF_PE_MAGIC;
    Some((pe::header::CoffHeader::parse(bytes, &mut offset).ok()?, offset))
}
