use std::ffi::{c_char, c_ulong};

use wo_format::payload::Marker;

unsafe extern "C" {
    /// The linker's name for our own Mach-O header.
    static _mh_execute_header: u8;

    fn getsectiondata(
        header: *const u8,
        segment: *const c_char,
        section: *const c_char,
        size: *mut c_ulong,
    ) -> *const u8;
}

pub fn find_payload(marker: &Marker) -> Option<&'static [u8]> {
    let mut size = 0;
    // SAFETY: the header is that of a loaded image, and the names are C strings.
    let start = unsafe {
        getsectiondata(&raw const _mh_execute_header, c"__WO".as_ptr(), c"__payload".as_ptr(), &mut size)
    };
    // SAFETY: the section is mapped for good, and macOS starts no file that is shorter than its segments.
    (!start.is_null() && size == marker.length)
        .then(|| unsafe { std::slice::from_raw_parts(start, size as usize) })
}
