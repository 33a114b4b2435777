//! Makes a released `woc`: one whose payload has every stub as an asset.

use std::path::Path;

use wo_format::Target;
use wo_format::payload::Program;

use super::{Origin, Stub};
use crate::assets::{AssetFile, PackedAssets};
use crate::formats::{self, Job};
use crate::payload::PendingPayload;
use crate::{Layout, Mode, Outputs, Result, WindowsDetails, read_file};

/// Writes to `output` a copy of `woc`, built for `target`, that carries the stubs of `carried` from `stubs`.
pub fn carry_stubs(
    woc: &Path,
    target: Target,
    stubs: &Path,
    carried: &[Target],
    output: &Path,
) -> Result<()> {
    let compiler = Stub::identify(read_file(woc)?, Origin::Named(woc.to_owned()), Program::Compiler, target)?;
    let mut files = Vec::new();
    for &target in carried {
        let name = target.stub_file_name();
        let path = stubs.join(&name);
        Stub::read(&path, target)?;
        files.push(AssetFile { name, path });
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    files.dedup();

    let assets = PackedAssets::pack(&files, Outputs::scratch_directory(output))?;
    let version = Some(compiler.executable.marker.release());
    let job = Job {
        stub: &compiler.executable,
        origin: &compiler.origin,
        payload: &PendingPayload::new(None, None, &assets),
        name: "woc",
        target,
        layout: Layout::Section,
        windows: &WindowsDetails { version, ..WindowsDetails::default() },
    };
    let mut outputs = Outputs::new(files.into_iter().map(|file| file.path).collect());
    formats::write(&job, outputs.create(output, Mode::Executable)?, output)?;
    outputs.commit()
}
