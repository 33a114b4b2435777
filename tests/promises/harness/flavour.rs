//! The kinds of app that a promise is tried on.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use wo_format::Target;

use super::{Attempt, Missing, tool, wine};
use crate::support::mode::{program, stub_directory};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flavour {
    /// `None` builds on the `wovm` beside `woc`, which is dynamically linked.
    named: Option<Target>,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Native,
    Bytecode,
    Appended,
}

const fn on(target: Target, kind: Kind) -> Flavour {
    Flavour { named: Some(target), kind }
}

pub const HOST: Flavour = Flavour { named: None, kind: Kind::Native };
pub const DYNAMIC: [Flavour; 2] = [HOST, Flavour { named: None, kind: Kind::Bytecode }];
/// The release stub for this machine.
pub const STATIC: [Flavour; 2] = [on(Target::HOST, Kind::Native), on(Target::HOST, Kind::Bytecode)];
pub const APPENDED: [Flavour; 2] =
    [Flavour { named: None, kind: Kind::Appended }, on(Target::HOST, Kind::Appended)];
pub const X64: [Flavour; 2] = [on(Target::LinuxX64, Kind::Native), on(Target::LinuxX64, Kind::Bytecode)];
pub const ARM64: [Flavour; 2] =
    [on(Target::LinuxArm64, Kind::Native), on(Target::LinuxArm64, Kind::Bytecode)];
pub const WINDOWS: [Flavour; 2] =
    [on(Target::WindowsX64, Kind::Native), on(Target::WindowsX64, Kind::Bytecode)];
pub const MACOS: [Flavour; 4] = [
    on(Target::MacosX64, Kind::Native),
    on(Target::MacosX64, Kind::Bytecode),
    on(Target::MacosArm64, Kind::Native),
    on(Target::MacosArm64, Kind::Bytecode),
];
pub const WASI: Flavour = on(Target::Wasi, Kind::Bytecode);
pub const JS: Flavour = on(Target::Js, Kind::Bytecode);

/// ELF apps whose payload is a section, and that run without an emulator.
pub fn loaded() -> Vec<Flavour> {
    [DYNAMIC, STATIC].concat()
}

/// All that run without an emulator.
pub fn direct() -> Vec<Flavour> {
    [DYNAMIC, STATIC, APPENDED].concat()
}

pub fn runnable() -> Vec<Flavour> {
    let emulated = if Target::HOST == Target::LinuxX64 { ARM64 } else { X64 };
    [DYNAMIC, STATIC, APPENDED, emulated, WINDOWS, [WASI, JS]].concat()
}

/// One of each executable format and layout.
pub fn formats() -> Vec<Flavour> {
    vec![HOST, STATIC[0], APPENDED[1], WINDOWS[0], MACOS[1], MACOS[2], WASI, JS]
}

pub fn stub_for(target: Target) -> Attempt<PathBuf> {
    let path = stub_directory().join(target.stub_file_name());
    if path.exists() { Ok(path) } else { Err(Missing(format!("the stub for {target}"))) }
}

pub fn require_every_stub() -> Attempt {
    Target::ALL.into_iter().try_for_each(|target| stub_for(target).map(drop))
}

impl Flavour {
    pub fn target(self) -> Target {
        self.named.unwrap_or(Target::HOST)
    }

    pub fn engine(self) -> &'static str {
        if self.kind == Kind::Native { "native" } else { "bytecode" }
    }

    pub fn layout(self) -> &'static str {
        if self.kind == Kind::Appended { "append" } else { "section" }
    }

    pub fn stub(self) -> Attempt<PathBuf> {
        self.named.map_or_else(|| Ok(program("wovm")), stub_for)
    }

    /// Adds what asks `woc` for this flavour.
    pub fn configure(self, woc: &mut Command) -> Attempt {
        self.stub()?;
        match self.named {
            Some(target) => woc.args(["--target", target.name()]),
            None => woc.env("WO_STUBS", ""),
        };
        woc.args(["--engine", self.engine(), "--layout", self.layout()]);
        Ok(())
    }

    /// The command that runs `app` on this machine.
    pub fn start(self, app: &Path) -> Attempt<Command> {
        let mut command = match self.target() {
            Target::HOST => return Ok(Command::new(app)),
            Target::WindowsX64 => wine()?,
            Target::Js => tool("node")?,
            Target::Wasi => wasmtime()?,
            Target::LinuxArm64 => tool("qemu-aarch64-static")?,
            _ => tool("qemu-x86_64-static")?,
        };
        command.arg(app);
        Ok(command)
    }
}

fn wasmtime() -> Attempt<Command> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let python = root.join("target/tools/wasmtime/bin/python");
    if !python.exists() {
        return Err(Missing("Wasmtime, in target/tools/wasmtime".into()));
    }
    let mut command = Command::new(python);
    command.arg(root.join("tests/promises/harness/run_wasmtime.py"));
    Ok(command)
}

impl fmt::Display for Flavour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = if self.kind == Kind::Appended { self.layout() } else { self.engine() };
        write!(f, "{}::{kind}", self.named.map_or("host", Target::name))
    }
}
