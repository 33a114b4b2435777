use std::fs::File;
use std::path::Path;

use wo_format::Target;

use crate::assets::PackedAssets;
use crate::formats::{self, Job};
use crate::payload::PendingPayload;
use crate::{Layout, Mode, Outputs, Result, Stub, WindowsDetails};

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
            stub: &stub.executable,
            origin: &stub.origin,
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
