//! Stubs: `wovm` built for a target.

mod carry;
mod lookup;

use std::fmt;
use std::path::{Path, PathBuf};

use wo_format::Target;
use wo_format::payload::{self, Program};

use crate::error::refuse;
use crate::formats::{self, Executable, js};
use crate::{Result, read_file};

pub use carry::carry_stubs;
pub use lookup::StubSources;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Named with `--runtime`.
    Named(PathBuf),
    /// In the directory `WO_STUBS`.
    Directory(PathBuf),
    /// Inside a released `woc`.
    Carried,
    /// The `wovm` beside `woc`, which may be dynamically linked.
    Host(PathBuf),
}

impl Origin {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Origin::Named(path) | Origin::Directory(path) | Origin::Host(path) => Some(path),
            Origin::Carried => None,
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path() {
            Some(path) => path.display().fmt(f),
            None => f.write_str("the stub inside woc"),
        }
    }
}

/// An executable that is known to be for the right system, processor, format version and ABI.
pub struct Stub {
    pub origin: Origin,
    pub(crate) executable: Executable,
}

impl Stub {
    /// Reads the stub at `path`, which may also be an app.
    pub fn read(path: &Path, target: Target) -> Result<Stub> {
        Stub::identify(read_file(path)?, Origin::Named(path.to_owned()), Program::Runtime, target)
    }

    fn identify(file: Vec<u8>, origin: Origin, program: Program, target: Target) -> Result<Stub> {
        let (bytes, _) = js::unwrap(file);
        let Some(system) = formats::identify(&bytes) else {
            refuse!("{origin} is not an executable, or is damaged; a stub is wovm, built for {target}");
        };
        if system.target != Some(target.stub_target()) {
            let advice = system.target.map_or_default(|other| format!("; did you mean --target {other}?"));
            refuse!("{origin} is for {}, but the target is {target}{advice}", system.description);
        }
        let marker = formats::find_marker(&bytes).map(|(_, marker)| marker);
        let Some(marker) = marker.filter(|marker| marker.program == program) else {
            let wanted = if program == Program::Runtime { "wovm" } else { "woc" };
            refuse!("{origin} is an executable for {target}, but it is not {wanted}");
        };
        let advice = "use the stub that came with this woc, or make one with `cargo xtask stubs`";
        if marker.format_version != payload::VERSION {
            let (theirs, ours) = (marker.format_version, payload::VERSION);
            refuse!(
                "{origin} has format version {theirs}, but this woc writes format version {ours}; {advice}"
            );
        }
        if marker.abi_fingerprint != wo_format::abi_fingerprint() {
            let (theirs, ours) = (marker.abi_fingerprint, wo_format::abi_fingerprint());
            refuse!("{origin} has ABI fingerprint {theirs:016x}, but this woc has {ours:016x}; {advice}");
        }
        Ok(Stub { origin, executable: Executable { bytes, marker } })
    }

    pub fn size(&self) -> usize {
        self.executable.bytes.len()
    }
}
