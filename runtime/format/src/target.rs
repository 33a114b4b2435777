//! The platforms that an app can be built for.

use std::fmt;

/// The numbers are stored in every stub's marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Target {
    LinuxX64 = 1,
    LinuxArm64 = 2,
    WindowsX64 = 3,
    MacosX64 = 4,
    MacosArm64 = 5,
    Wasi = 6,
    Js = 7,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    Linux,
    Windows,
    Macos,
    Wasi,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {
    X64,
    Arm64,
    Wasm32,
}

impl Target {
    pub const ALL: [Target; 7] = [
        Target::LinuxX64,
        Target::LinuxArm64,
        Target::WindowsX64,
        Target::MacosX64,
        Target::MacosArm64,
        Target::Wasi,
        Target::Js,
    ];

    /// The target that this very code was compiled for.
    pub const HOST: Target = cfg_select! {
        all(target_os = "linux", target_arch = "x86_64") => { Target::LinuxX64 }
        all(target_os = "linux", target_arch = "aarch64") => { Target::LinuxArm64 }
        all(target_os = "windows", target_arch = "x86_64") => { Target::WindowsX64 }
        all(target_os = "macos", target_arch = "x86_64") => { Target::MacosX64 }
        all(target_os = "macos", target_arch = "aarch64") => { Target::MacosArm64 }
        all(target_os = "wasi", target_arch = "wasm32") => { Target::Wasi }
        _ => { compile_error!("writeonce runs on Linux and macOS (x64, arm64), Windows (x64) and WASI") }
    };

    pub const fn name(self) -> &'static str {
        match self {
            Target::LinuxX64 => "linux-x64",
            Target::LinuxArm64 => "linux-arm64",
            Target::WindowsX64 => "windows-x64",
            Target::MacosX64 => "macos-x64",
            Target::MacosArm64 => "macos-arm64",
            Target::Wasi => "wasi",
            Target::Js => "js",
        }
    }

    /// The Rust triple that the target's stub is built for.
    pub const fn triple(self) -> &'static str {
        match self {
            Target::LinuxX64 => "x86_64-unknown-linux-musl",
            Target::LinuxArm64 => "aarch64-unknown-linux-musl",
            Target::WindowsX64 => "x86_64-pc-windows-gnu",
            Target::MacosX64 => "x86_64-apple-darwin",
            Target::MacosArm64 => "aarch64-apple-darwin",
            Target::Wasi | Target::Js => "wasm32-wasip1",
        }
    }

    pub const fn os(self) -> Os {
        match self {
            Target::LinuxX64 | Target::LinuxArm64 => Os::Linux,
            Target::WindowsX64 => Os::Windows,
            Target::MacosX64 | Target::MacosArm64 => Os::Macos,
            Target::Wasi | Target::Js => Os::Wasi,
        }
    }

    pub const fn cpu(self) -> Cpu {
        match self {
            Target::LinuxX64 | Target::WindowsX64 | Target::MacosX64 => Cpu::X64,
            Target::LinuxArm64 | Target::MacosArm64 => Cpu::Arm64,
            Target::Wasi | Target::Js => Cpu::Wasm32,
        }
    }

    /// What the name of an app for this target ends in, with its dot.
    pub const fn suffix(self) -> &'static str {
        match self {
            Target::WindowsX64 => ".exe",
            Target::Wasi => ".wasm",
            Target::Js => ".mjs",
            _ => "",
        }
    }

    /// The target whose stub this one is made from: `js` wraps the `wasi` output.
    pub const fn stub_target(self) -> Target {
        match self {
            Target::Js => Target::Wasi,
            other => other,
        }
    }

    /// The name of the target's stub in a directory of stubs.
    pub fn stub_file_name(self) -> String {
        let target = self.stub_target();
        format!("wovm-{target}{}", target.suffix())
    }

    /// Takes a target's name or a Rust triple for the same system and processor.
    pub fn parse(text: &str) -> Option<Target> {
        match text {
            "x86_64-unknown-linux-gnu" => Some(Target::LinuxX64),
            "aarch64-unknown-linux-gnu" => Some(Target::LinuxArm64),
            "x86_64-pc-windows-msvc" => Some(Target::WindowsX64),
            _ => Target::ALL.into_iter().find(|target| text == target.name() || text == target.triple()),
        }
    }

    pub(crate) fn from_code(code: u8) -> Option<Target> {
        Target::ALL.into_iter().find(|&target| target as u8 == code)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
