use std::path::PathBuf;

use wo_format::Target;
use wo_format::payload::{Damage, Payload, Program};

use super::{Origin, Stub};
use crate::error::refuse;
use crate::{Error, Result, read_file};

/// Where stubs are looked for, in order.
#[derive(Clone, Debug, Default)]
pub struct StubSources {
    /// `--runtime`.
    pub named: Option<PathBuf>,
    /// `WO_STUBS`.
    pub directory: Option<PathBuf>,
    /// The payload of a released `woc`.
    pub carried: Option<std::result::Result<&'static [u8], Damage>>,
    /// Where the `wovm` beside `woc` would be.
    pub host: Option<PathBuf>,
}

impl StubSources {
    /// The stub for a target that was named, or for `None`, this machine.
    pub fn find(&self, requested: Option<Target>) -> Result<Stub> {
        let target = requested.unwrap_or(Target::HOST);
        let Some((origin, bytes)) = self.locate(requested)? else {
            let looked_in = self.directory.as_ref().map_or_default(|path| format!(" in {}", path.display()));
            match (requested, &self.host) {
                (None, Some(host)) => refuse!(
                    "there is no stub: {} is missing; make it with `cargo build --release` or \
                     `cargo install --path .`, or name one with --runtime",
                    host.display()
                ),
                _ => refuse!(
                    "there is no stub for {target}{looked_in}; make it with `cargo xtask stubs --target {target}` \
                     and set WO_STUBS=target/stubs, or name one with --runtime"
                ),
            }
        };
        Stub::identify(bytes, origin, Program::Runtime, target)
    }

    fn locate(&self, requested: Option<Target>) -> Result<Option<(Origin, Vec<u8>)>> {
        let file_name = requested.unwrap_or(Target::HOST).stub_file_name();
        let from_file = |origin: fn(PathBuf) -> Origin, path: PathBuf| {
            read_file(&path).map(|bytes| Some((origin(path), bytes)))
        };
        if let Some(path) = self.named.clone() {
            let advice = |error| Error(format!("{error}; --runtime takes the path of a stub, such as wovm"));
            return from_file(Origin::Named, path).map_err(advice);
        }
        if let Some(path) =
            self.directory.as_ref().map(|path| path.join(&file_name)).filter(|path| path.exists())
        {
            return from_file(Origin::Directory, path);
        }
        let damaged = |damage| Error(format!("woc is damaged: {damage}; install it again"));
        if let Some(bytes) = self.carried_stub(&file_name).map_err(damaged)? {
            return Ok(Some((Origin::Carried, bytes)));
        }
        match self.host.clone().filter(|path| requested.is_none() && path.exists()) {
            Some(path) => from_file(Origin::Host, path),
            None => Ok(None),
        }
    }

    fn carried_stub(&self, file_name: &str) -> std::result::Result<Option<Vec<u8>>, Damage> {
        let Some(payload) = self.carried.clone().transpose()? else { return Ok(None) };
        let stubs = Payload::open(payload)?.assets()?;
        let Some(stub) = stubs.find(file_name.as_bytes()) else { return Ok(None) };
        let mut bytes = Vec::with_capacity(stub.size);
        stub.read(&mut |block| bytes.extend_from_slice(block))?;
        Ok(Some(bytes))
    }
}
