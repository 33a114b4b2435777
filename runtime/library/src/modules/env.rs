//! `env`.

use std::convert::Infallible;

use wo_format::{Os, Target};

use crate::objects::Text;
use crate::trap::{About, Fallible};
use crate::{Runtime, system};

pub fn get(runtime: &mut Runtime, name: Text) -> Fallible<Option<Text>> {
    let value = system::os_text(&name).ok().and_then(std::env::var_os);
    value.map(|value| Text::new(&mut runtime.heap, value.as_encoded_bytes())).transpose()
}

pub fn cwd(runtime: &mut Runtime) -> Fallible<Text> {
    let directory = std::env::current_dir().about(b"the current directory")?;
    Text::new(&mut runtime.heap, directory.as_os_str().as_encoded_bytes())
}

pub fn os(runtime: &mut Runtime) -> Fallible<Text> {
    let name = match Target::HOST.os() {
        Os::Linux => "linux",
        Os::Windows => "windows",
        Os::Macos => "macos",
        Os::Wasi => "wasi",
    };
    Text::new(&mut runtime.heap, name.as_bytes())
}

pub fn exit(runtime: &mut Runtime, code: i64) -> Infallible {
    runtime.exit(code as i32)
}

pub fn stopping(_: &mut Runtime) -> Fallible<bool> {
    system::is_stop_requested().about(b"")
}

pub fn name(runtime: &mut Runtime) -> Fallible<Text> {
    Text::new(&mut runtime.heap, runtime.app.name.as_bytes())
}

pub fn version(runtime: &mut Runtime) -> Fallible<Text> {
    Text::new(&mut runtime.heap, runtime.app.version.as_bytes())
}
