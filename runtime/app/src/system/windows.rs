use wo_format::payload::Marker;

unsafe extern "C" {
    /// The linker's name for the start of our own image.
    static __ImageBase: u8;
}

/// Offsets in the DOS header, the PE headers and a section header.
const PE_HEADERS: usize = 0x3c;
const SECTION_COUNT: usize = 6;
const OPTIONAL_HEADER_SIZE: usize = 20;
const OPTIONAL_HEADER: usize = 24;
const SECTION_SIZE: usize = 8;
const SECTION_ADDRESS: usize = 12;
const SECTION_HEADER_SIZE: usize = 40;

pub fn find_payload(marker: &Marker) -> Option<&'static [u8]> {
    let base = (&raw const __ImageBase).expose_provenance();
    // SAFETY: this is only asked for fields of the headers, which the loader has checked and mapped.
    let field = |offset: usize| unsafe { ((base + offset) as *const u32).read_unaligned() };
    let headers = field(PE_HEADERS) as usize;
    let table = headers + OPTIONAL_HEADER + usize::from(field(headers + OPTIONAL_HEADER_SIZE) as u16);
    let end = marker.place.checked_add(marker.length)?;
    let is_in_a_section = (0..usize::from(field(headers + SECTION_COUNT) as u16)).any(|index| {
        let section = table + index * SECTION_HEADER_SIZE;
        let address = u64::from(field(section + SECTION_ADDRESS));
        address <= marker.place && end <= address + u64::from(field(section + SECTION_SIZE))
    });
    let start = (base + marker.place as usize) as *const u8;
    // SAFETY: the range lies in a section, which is mapped for as long as the process runs.
    is_in_a_section.then(|| unsafe { std::slice::from_raw_parts(start, marker.length as usize) })
}
