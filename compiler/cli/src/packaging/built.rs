//! A file that `woc` wrote, as `inspect` and `verify` take it.

use std::path::Path;

use wo_format::image::{self, Image, ImageError};
use wo_format::payload::{PartKind, Payload};
use wo_packager::{Artifact, read_file};

use crate::failure::{Failure, Outcome};

pub struct Built<'p> {
    path: &'p Path,
    contents: Contents,
}

enum Contents {
    Image(Vec<u8>),
    Executable(Artifact),
}

/// What a file holds, with every hash in it checked.
pub struct Verified<'a> {
    /// A `.wob` is not an executable.
    pub executable: Option<(&'a Artifact, Payload<'a>)>,
    /// A released `woc` has a payload, but no image.
    pub image: Option<(&'a [u8], Image<'a>)>,
}

impl<'p> Built<'p> {
    pub fn read(path: &'p Path) -> Outcome<Built<'p>> {
        let bytes = read_file(path)?;
        let contents = if bytes.starts_with(&image::MAGIC) {
            Contents::Image(bytes)
        } else {
            Contents::Executable(Artifact::parse(path, bytes)?)
        };
        Ok(Built { path, contents })
    }

    pub fn verify(&self) -> Outcome<Verified<'_>> {
        let (executable, image) = match &self.contents {
            Contents::Image(bytes) => (None, Some(bytes.as_slice())),
            Contents::Executable(artifact) => {
                let payload = artifact.verify()?;
                let image = payload.verified(PartKind::Image).map_err(|damage| artifact.damaged(&damage))?;
                (Some((artifact, payload)), image)
            }
        };
        let image = image.map(|bytes| open_image(bytes).map(|image| (bytes, image))).transpose();
        let image = image.map_err(|error| Failure::new(format!("{} {error}", self.path.display())))?;
        Ok(Verified { executable, image })
    }
}

fn open_image(bytes: &[u8]) -> Result<Image<'_>, ImageError> {
    let image = Image::open(bytes)?;
    image.bytecode()?;
    Ok(image)
}
