//! What a Unix process needs before it runs a program. This stands in for Rust's own start-up, whose signal
//! stack and thread bookkeeping every app would pay for.

use std::ffi::{CStr, c_char, c_int};

/// The command line, the program's own name included.
///
/// # Safety
///
/// `count` and `values` must be the arguments of C's `main`.
pub unsafe fn arguments(count: c_int, values: *const *const c_char) -> Vec<Vec<u8>> {
    // SAFETY: `values` points to `count` C strings.
    (0..count as usize)
        .map(|index| unsafe { CStr::from_ptr(*values.add(index)) }.to_bytes().to_vec())
        .collect()
}

pub fn prepare() {
    reserve_standard_streams();
    // SAFETY: the handler calls only `_exit`, which is safe in one.
    unsafe {
        // A write to a closed pipe or socket fails instead, and the library decides what that means.
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        // A container's first process gets no signal that it has no handler for.
        if libc::getpid() == 1 {
            for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
                libc::signal(signal, exit_on_signal as *const () as libc::sighandler_t);
            }
        }
    }
}

extern "C" fn exit_on_signal(signal: c_int) {
    // SAFETY: `_exit` may be called at any time.
    unsafe { libc::_exit(128 + signal) }
}

/// A closed stream's number would go to the next file that is opened, and what is printed would land in that
/// file. Holding the number with something read-only makes such writes fail, as they should.
fn reserve_standard_streams() {
    for descriptor in 0..3 {
        // SAFETY: asking for a descriptor's flags changes nothing, and the path is a C string.
        unsafe {
            if libc::fcntl(descriptor, libc::F_GETFD) == -1 {
                libc::open(c"/dev/null".as_ptr(), libc::O_RDONLY);
            }
        }
    }
}
