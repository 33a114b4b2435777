//! The `.wob` image: a compiled program, the same on every host and for every target. `docs/bytecode.md` has the layout.
//!
//! Its [`Description`] is what every engine needs. Its [`Bytecode`] is decoded only by whoever runs or shows it.

mod bytecode;
mod description;
mod sites;
#[cfg(test)]
mod tests;
mod validate;
pub(crate) mod wire;

use std::fmt;

pub use bytecode::{Bytecode, Code, Constant, Handler, Hold, Instruction, Line, Method, Routine, Vtable};
pub use description::{Description, Main, Origin};
pub use sites::{Site, Sites};

use crate::payload::{Hash, sha256};
use wire::{Reader, Wire};

pub const MAGIC: [u8; 4] = *b"WOB\0";
/// Changes whenever an older runtime could misread an image.
pub const VERSION: u32 = 1;

/// The most registers that one function may have.
pub const MAX_REGISTERS: u32 = 1 << 16;
/// The most words that the register stack may have.
pub const MAX_STACK_WORDS: u32 = 1 << 27;
/// The greatest size of an image, and of a program's bytecode once it is loaded.
pub const MAX_BYTES: usize = i32::MAX as usize;
/// The registers between a caller's own and its callee's first, which say where to return to.
pub const LINK_REGISTERS: u32 = 2;

/// Why some bytes are not an image that this build can use. It reads as the rest of a sentence that a file's name begins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ImageError {
    NotAnImage,
    Checksum,
    /// The image is whole, but in a format that this build does not know.
    Version(u32),
    /// The checksum is right, but what it covers breaks this rule.
    Malformed(&'static str),
}

impl fmt::Display for ImageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAnImage => f.write_str("is damaged, or is not a .wob image"),
            Self::Checksum => f.write_str("is damaged: the image does not match its checksum"),
            Self::Version(found) => {
                write!(f, "has image format version {found}, and this build reads version {VERSION}")
            }
            Self::Malformed(rule) => write!(f, "is damaged: {rule}"),
        }
    }
}

/// An image whose checksum and description have been checked.
pub struct Image<'a> {
    pub description: Description<'a>,
    bytecode: Reader<'a>,
}

impl<'a> Image<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, ImageError> {
        let rest = bytes.strip_prefix(&MAGIC).ok_or(ImageError::NotAnImage)?;
        let (rest, checksum): (_, &Hash) = rest.split_last_chunk().ok_or(ImageError::Checksum)?;
        let (version, body) = rest.split_first_chunk().ok_or(ImageError::Checksum)?;
        if sha256(&bytes[..bytes.len() - checksum.len()]) != *checksum {
            return Err(ImageError::Checksum);
        }
        // Only now is the version known to be what was written, and not a flipped bit.
        let version = u32::from_le_bytes(*version);
        if version != VERSION {
            return Err(ImageError::Version(version));
        }
        let mut reader = Reader::new(body);
        let description =
            Description::read(&mut reader).ok_or(ImageError::Malformed("its description cannot be read"))?;
        validate::description(&description).map_err(ImageError::Malformed)?;
        Ok(Self { description, bytecode: reader })
    }

    /// Decodes the bytecode, and checks every index, jump and terminator in it.
    pub fn bytecode(&self) -> Result<Bytecode<'a>, ImageError> {
        let mut reader = self.bytecode.clone();
        let bytecode = Bytecode::read(&mut reader).filter(|_| reader.is_empty());
        let bytecode = bytecode.ok_or(ImageError::Malformed("its bytecode cannot be read"))?;
        validate::bytecode(&bytecode, &self.description).map_err(ImageError::Malformed)?;
        Ok(bytecode)
    }
}

pub fn encode(description: &Description, bytecode: &Bytecode) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    bytes.extend(VERSION.to_le_bytes());
    description.write(&mut bytes);
    bytecode.write(&mut bytes);
    bytes.extend(sha256(&bytes));
    bytes
}
