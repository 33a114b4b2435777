//! Where this `woc` finds its stubs.

use std::env;
use std::path::PathBuf;

use wo_packager::StubSources;

wo_app::marker!(MARKER, wo_app::Program::Compiler);

pub fn stub_sources(runtime: Option<PathBuf>) -> StubSources {
    // Through a link, the directory that matters is the one where `woc` really is.
    let woc =
        env::current_exe().and_then(|path| if path.is_symlink() { path.canonicalize() } else { Ok(path) });
    StubSources {
        named: runtime,
        directory: env::var_os("WO_STUBS").filter(|directory| !directory.is_empty()).map(PathBuf::from),
        carried: MARKER.payload(),
        host: woc.ok().map(|woc| woc.with_file_name(format!("wovm{}", env::consts::EXE_SUFFIX))),
    }
}
