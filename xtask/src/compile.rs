//! Compiles `woc` and `wovm`: for this machine, or for any target with the same bytes from any checkout.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wo_format::{Os, Target};
use xshell::{Shell, cmd};

use crate::tools;

const BUILD_DIRECTORY: &str = "target/cross";

/// Builds `woc`, with `wovm` beside it.
pub fn release_woc(shell: &Shell) -> Result<PathBuf> {
    cmd!(shell, "cargo build --release --target-dir target").quiet().run()?;
    Ok(shell.current_dir().join(format!("target/release/woc{EXE_SUFFIX}")))
}

/// One of the package's binaries, and how to build it.
pub struct Binary {
    pub name: &'static str,
    pub profile: &'static str,
    pub cargo_flags: &'static [&'static str],
    pub rustc_flags: &'static [&'static str],
}

/// Builds `binary` with a standard library of its own, which has no backtraces, and gives its path.
pub fn cross_build(shell: &Shell, binary: &Binary, target: Target) -> Result<PathBuf> {
    let Binary { name, profile, cargo_flags, rustc_flags } = *binary;
    let triple = target.triple();
    let zig = tools::zig(shell)?;
    let rust_sources = tools::rust_sources(shell)?;

    let mut flags = path_remappings(shell, &rust_sources)?;
    flags.extend(rustc_flags.iter().chain(target_flags(target)).map(ToString::to_string));
    if target.os() == Os::Wasi {
        flags.extend(tools::wasi_libc(shell)?.iter().map(|file| format!("-Clink-arg={}", file.display())));
        flags.push(format!("-L{}", tools::prefix(shell, "wasi-libc").display()));
    }
    let zigbuild = zig.join("cargo-zigbuild");
    cmd!(
        shell,
        "{zigbuild} zigbuild --locked --package writeonce --bin {name} {cargo_flags...} --profile {profile}
            --target {triple} --target-dir {BUILD_DIRECTORY} -Zbuild-std=std,panic_abort -Zbuild-std-features="
    )
    .quiet()
    .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
    .env("CARGO_INCREMENTAL", "0")
    .env("CARGO_ZIGBUILD_PYTHON_PATH", zig.join("python"))
    .env("RUSTC_BOOTSTRAP", "1")
    // The linker's time stamp in a PE header.
    .env("SOURCE_DATE_EPOCH", "0")
    // Cargo has no public setting for sources that rustup did not install.
    .env("__CARGO_TESTS_ONLY_SRC_ROOT", &rust_sources)
    .run()
    .with_context(|| format!("cannot build {name} for {target}"))?;

    let directory = shell.current_dir().join(BUILD_DIRECTORY).join(triple).join(profile);
    Ok(directory.join(format!("{name}{}", target.suffix())))
}

/// Keeps every path of this machine out of the binary. Later rules win.
fn path_remappings(shell: &Shell, rust_sources: &Path) -> Result<Vec<String>> {
    let cargo_home = env::var_os("CARGO_HOME").context("run this as `cargo xtask`, which sets CARGO_HOME")?;
    let mut rules = vec![(shell.current_dir(), "writeonce"), (rust_sources.to_owned(), "library")];
    rules.extend(
        shell.read_dir(Path::new(&cargo_home).join("registry/src"))?.into_iter().map(|path| (path, "crates")),
    );
    Ok(rules.iter().map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display())).collect())
}

fn target_flags(target: Target) -> &'static [&'static str] {
    match target.os() {
        // Zig supplies the C library and its start-up files. Nothing unwinds, so the tables for that can go.
        Os::Linux | Os::Wasi => &["-Clink-self-contained=no", "-Cforce-unwind-tables=no"],
        Os::Windows => &[],
        // The padding is for the load command of a signature.
        Os::Macos => &["-Clink-arg=-Wl,-headerpad,0x100", "-Clink-arg=-Wl,-dead_strip_dylibs"],
    }
}
