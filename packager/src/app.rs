use std::fs::File;
use std::path::Path;

use wo_format::Target;

use crate::assets::PackedAssets;
use crate::formats::{self, Job};
use crate::payload::PendingPayload;
use crate::{Mode, Outputs, Result, Stub, WindowsDetails};

/// How the payload is attached to an ELF stub. Every other format has only the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// In a section that the system loads.
    #[default]
    Section,
    /// After the end of the stub, with no header changed.
    Append,
}

/// Everything that goes into one executable, apart from the stub.
pub struct App<'a> {
    pub name: &'a str,
    pub target: Target,
    pub layout: Layout,
    pub image: &'a [u8],
    pub native: Option<&'a [u8]>,
    pub assets: &'a PackedAssets,
    pub windows: &'a WindowsDetails,
}

impl App<'_> {
    /// Writes the app as one of `outputs`, to appear at `path` when they are committed.
    pub fn write<'o>(&self, stub: &Stub, path: &Path, outputs: &'o mut Outputs) -> Result<&'o mut File> {
        let job = Job {
            stub,
            payload: &PendingPayload::new(Some(self.image), self.native, self.assets),
            name: self.name,
            target: self.target,
            layout: self.layout,
            windows: self.windows,
        };
        let file = outputs.create(path, Mode::Executable)?;
        formats::write(&job, file, path)?;
        Ok(file)
    }
}
