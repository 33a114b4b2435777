//! The marker of the running executable.

use wo_format::Target;
use wo_format::payload::{Attachment, Damage, Marker, Program};

use crate::system;

#[repr(transparent)]
pub struct OwnMarker([u8; Marker::SIZE]);

impl OwnMarker {
    pub const fn new(program: Program) -> OwnMarker {
        OwnMarker(Marker::bare(program, Target::HOST).encode())
    }

    pub(crate) fn read(&self) -> Option<Marker> {
        // SAFETY: the pointer comes from a reference. The read is volatile because the packager rewrites
        // these bytes in the file, so they are not the constant that the compiler saw.
        Marker::decode(&unsafe { std::ptr::read_volatile(&self.0) })
    }

    /// The executable's payload, all of it safe to read but none of it verified. `None` if it never had one.
    pub fn payload(&self) -> Option<Result<&'static [u8], Damage>> {
        match self.read() {
            Some(marker) if marker.attachment == Attachment::Bare => None,
            marker => Some(marker.and_then(|marker| system::find_payload(&marker)).ok_or(Damage::Missing)),
        }
    }
}

/// Defines the static marker of an executable, and has the linker reserve what the packager will need.
#[macro_export]
macro_rules! marker {
    ($name:ident, $program:expr) => {
        static $name: $crate::OwnMarker = $crate::OwnMarker::new($program);

        /// An empty note, named `wo`. Its program header becomes the payload's.
        #[cfg(target_os = "linux")]
        #[used]
        #[unsafe(link_section = ".note.writeonce")]
        static SPARE_PROGRAM_HEADER: [u32; 4] = [3, 0, 1, u32::from_le_bytes(*b"wo\0\0")];

        /// A segment that grows to hold the payload.
        #[cfg(target_os = "macos")]
        #[used]
        #[unsafe(link_section = "__WO,__payload")]
        static SPARE_SEGMENT: u8 = 1;
    };
}
