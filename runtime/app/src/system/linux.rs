use std::ffi::{c_int, c_void};
use std::{ptr, slice};

use wo_format::payload::{Attachment, Marker};

pub fn find_payload(marker: &Marker) -> Option<&'static [u8]> {
    let start =
        if marker.attachment == Attachment::Appended { map_appendix(marker)? } else { loaded(marker)? };
    let length = marker.length as usize;
    if !is_backed_by_the_file(start.checked_add(length.checked_sub(1)?)?) {
        return None;
    }
    // SAFETY: the range is mapped for reading and never unmapped. The file reaches its last page, and so
    // every page before that.
    Some(unsafe { slice::from_raw_parts(start as *const u8, length) })
}

/// The address of the payload's segment, if our program headers still have it. This needs no file at all.
fn loaded(marker: &Marker) -> Option<usize> {
    struct Search<'a> {
        marker: &'a Marker,
        found: Option<usize>,
    }

    unsafe extern "C" fn visit(object: *mut libc::dl_phdr_info, _: usize, search: *mut c_void) -> c_int {
        // SAFETY: the C library describes a loaded object, and hands back the `Search` below.
        let (object, search) = unsafe { (&*object, &mut *search.cast::<Search>()) };
        // SAFETY: an object's program headers stay mapped while it is loaded.
        let headers = unsafe { slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
        let Marker { place, length, .. } = *search.marker;
        let is_there = headers.iter().any(|header| {
            header.p_type == libc::PT_LOAD && header.p_vaddr == place && header.p_filesz >= length
        });
        search.found = is_there.then_some(object.dlpi_addr.wrapping_add(place) as usize);
        // The first object is the program itself, so stop.
        1
    }

    let mut search = Search { marker, found: None };
    // SAFETY: `visit` takes its last argument for the `Search` that it is.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
    search.found
}

fn map_appendix(marker: &Marker) -> Option<usize> {
    let size = marker.place.checked_add(marker.length)? as usize;
    // SAFETY: the path is a C string, the mapping is new and read-only, and the descriptor is ours to close.
    // If the file did not open, mapping it fails too.
    let file = unsafe {
        let descriptor = libc::open(c"/proc/self/exe".as_ptr(), libc::O_RDONLY);
        let file = libc::mmap(ptr::null_mut(), size, libc::PROT_READ, libc::MAP_PRIVATE, descriptor, 0);
        libc::close(descriptor);
        file
    };
    (file != libc::MAP_FAILED).then(|| file as usize + marker.place as usize)
}

/// Touching a mapped page past the end of a cut file raises SIGBUS, but a system call just fails. Waiting on
/// a futex for no time is one that reads a word, has no effect, and works on every kernel and emulator.
fn is_backed_by_the_file(address: usize) -> bool {
    let word = address & !(align_of::<u32>() - 1);
    let operation = libc::FUTEX_WAIT | libc::FUTEX_PRIVATE_FLAG;
    let no_time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the kernel checks the address, and writes nothing.
    let result = unsafe { libc::syscall(libc::SYS_futex, word, operation, u32::MAX, &raw const no_time) };
    result == 0 || std::io::Error::last_os_error().raw_os_error() != Some(libc::EFAULT)
}
