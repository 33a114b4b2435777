//! The marker: 64 constant bytes in every stub that say what it is. The packager finds them by their magic
//! and, in its copy of the stub, fills in where the payload is.

use super::VERSION;
use super::fields::Fields;
use crate::Target;

/// Which executable holds the marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Program {
    /// `wovm`, or an app made from it.
    Runtime = 1,
    /// `woc`, whose payload is the stubs that it carries.
    Compiler = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Attachment {
    /// There is no payload, and there never was one.
    Bare = 0,
    /// The system loads the payload with the code.
    Loaded = 1,
    /// The payload follows the executable in its file.
    Appended = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marker {
    pub format_version: u32,
    pub program: Program,
    pub target: Target,
    pub attachment: Attachment,
    pub abi_fingerprint: u64,
    /// The toolchain's version, padded with zeros.
    release: [u8; 16],
    /// Where the payload starts: a file offset if appended, else an address as the format counts them.
    pub place: u64,
    pub length: u64,
}

/// Stored backwards, so that a program which searches for markers holds no false one.
const MAGIC_BACKWARDS: [u8; 16] = *b"\n\x1abuts ecnoetirw";

impl Marker {
    pub const SIZE: usize = 64;

    /// The marker of a program that has just been compiled for `target`.
    pub const fn bare(program: Program, target: Target) -> Marker {
        let mut release = [0; 16];
        put(&mut release, 0, env!("CARGO_PKG_VERSION").as_bytes());
        Marker {
            format_version: VERSION,
            program,
            target,
            attachment: Attachment::Bare,
            abi_fingerprint: crate::abi_fingerprint(),
            release,
            place: 0,
            length: 0,
        }
    }

    pub const fn magic() -> [u8; 16] {
        let mut magic = std::hint::black_box(MAGIC_BACKWARDS);
        magic.reverse();
        magic
    }

    pub fn release(&self) -> String {
        self.release.iter().take_while(|byte| byte.is_ascii_graphic()).map(|&byte| char::from(byte)).collect()
    }

    pub const fn encode(&self) -> [u8; Marker::SIZE] {
        let mut bytes = [0; Marker::SIZE];
        put(&mut bytes, 0, &Marker::magic());
        put(&mut bytes, 16, &self.format_version.to_le_bytes());
        put(&mut bytes, 20, &[self.program as u8, self.target as u8, self.attachment as u8, 0]);
        put(&mut bytes, 24, &self.abi_fingerprint.to_le_bytes());
        put(&mut bytes, 32, &self.release);
        put(&mut bytes, 48, &self.place.to_le_bytes());
        put(&mut bytes, 56, &self.length.to_le_bytes());
        bytes
    }

    /// Reads the marker that `bytes` start with. The magic is the caller's to find.
    pub fn decode(bytes: &[u8]) -> Option<Marker> {
        let mut fields = Fields::new(bytes.get(MAGIC_BACKWARDS.len()..)?);
        let format_version = fields.u32()?;
        let &[program, target, attachment, _] = fields.array()?;
        Some(Marker {
            format_version,
            program: [Program::Runtime, Program::Compiler].into_iter().find(|&each| each as u8 == program)?,
            target: Target::from_code(target)?,
            attachment: [Attachment::Bare, Attachment::Loaded, Attachment::Appended]
                .into_iter()
                .find(|&each| each as u8 == attachment)?,
            abi_fingerprint: fields.u64()?,
            release: *fields.array()?,
            place: fields.u64()?,
            length: fields.u64()?,
        })
    }
}

const fn put(bytes: &mut [u8], at: usize, field: &[u8]) {
    bytes.split_at_mut(at).1.split_at_mut(field.len()).0.copy_from_slice(field);
}
