//! The targets, and what this machine needs in order to build for each and run the result.

use std::env::consts::{ARCH, OS};

use crate::support::mode::stub_directory;

pub struct Target {
    pub name: &'static str,
    stub: &'static str,
    /// The operating system and processor that run it with no help.
    home: Option<(&'static str, &'static str)>,
    /// Programs that run it elsewhere. Any one is enough.
    runners: &'static [&'static str],
}

pub const TARGETS: &[Target] = &[
    Target {
        name: "linux-x64",
        stub: "wovm-linux-x64",
        home: Some(("linux", "x86_64")),
        runners: &["qemu-x86_64", "qemu-x86_64-static"],
    },
    Target {
        name: "linux-arm64",
        stub: "wovm-linux-arm64",
        home: Some(("linux", "aarch64")),
        runners: &["qemu-aarch64", "qemu-aarch64-static"],
    },
    Target {
        name: "windows-x64",
        stub: "wovm-windows-x64.exe",
        home: Some(("windows", "x86_64")),
        runners: &["wine", "wine64"],
    },
    Target { name: "macos-x64", stub: "wovm-macos-x64", home: Some(("macos", "x86_64")), runners: &[] },
    Target { name: "macos-arm64", stub: "wovm-macos-arm64", home: Some(("macos", "aarch64")), runners: &[] },
    Target { name: "wasi", stub: "wovm-wasi.wasm", home: None, runners: &["wasmtime", "node"] },
    Target { name: "js", stub: "wovm-wasi.wasm", home: None, runners: &["node"] },
];

impl Target {
    fn is_home(&self) -> bool {
        self.home == Some((OS, ARCH))
    }

    pub fn is_runnable(&self) -> bool {
        self.is_home() || !self.runners.is_empty()
    }

    pub fn missing_stub(&self) -> Option<String> {
        (!stub_directory().join(self.stub).is_file()).then(|| self.stub.to_owned())
    }

    pub fn missing_runner(&self) -> Option<String> {
        let present = self.is_home() || self.runners.iter().any(|runner| which::which(runner).is_ok());
        (!present).then(|| self.runners.join(" or "))
    }
}
