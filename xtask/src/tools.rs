//! Installs pinned tools under `target/tools`, each once.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

/// The linker and C library for every target, and the cargo command that drives it.
const ZIG: &[&str] = &["ziglang==0.17.1", "cargo-zigbuild==0.25.1"];

/// `cargo xtask tools`: the hosts that the tests run apps under, and that Debian does not package.
pub fn run(shell: &Shell) -> Result<()> {
    wasmtime(shell)?;
    bun(shell)?;
    powershell(shell)?;
    conda_packages(shell, "deno", &["deno=2.8.0"]).map(drop)
}

/// Gives the directory of the Python that has it.
pub fn wasmtime(shell: &Shell) -> Result<PathBuf> {
    python_packages(shell, "wasmtime", &["wasmtime==51.0.0"])
}

/// Gives the program.
pub fn bun(shell: &Shell) -> Result<PathBuf> {
    Ok(npm_packages(shell, "bun", &["bun@1.5.0"])?.join("bin/bun"))
}

/// Gives the program, which is best started with [`QUIET_POWERSHELL`].
pub fn powershell(shell: &Shell) -> Result<PathBuf> {
    Ok(conda_packages(shell, "powershell", &["powershell=7.6.6"])?.join("bin/pwsh"))
}

pub const QUIET_POWERSHELL: [(&str, &str); 3] = [
    ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
    ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
    ("POWERSHELL_UPDATECHECK", "Off"),
];

/// Gives the program. It is built unoptimised, which takes a third of the time.
pub fn cargo_dist(shell: &Shell) -> Result<PathBuf> {
    const PIN: &str = "cargo-dist@0.34.0";
    let prefix = install(shell, "cargo-dist", &[PIN], |prefix| {
        let build = cmd!(shell, "cargo install --quiet --locked --debug --root {prefix} {PIN}");
        Ok(build.env("CARGO_PROFILE_DEV_DEBUG", "false").run()?)
    })?;
    Ok(prefix.join("bin/dist"))
}

/// A wine prefix in which `woc.exe` starts. Rust's hash maps import `ProcessPrng`, which wine 8 lacks.
pub fn wine_prefix(shell: &Shell) -> Result<PathBuf> {
    const SOURCE: &str = "unsigned char SystemFunction036(void *, unsigned long);
        __declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) {
            return SystemFunction036(bytes, count);
        }";
    let python = zig(shell)?.join("python");
    install(shell, "wine", &[SOURCE], |prefix| {
        let boot = cmd!(shell, "wine cmd /c exit").env("WINEPREFIX", shell.create_dir(prefix)?);
        boot.env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", "mscoree,mshtml=").ignore_stderr().run()?;
        let (source, library) =
            (prefix.join("random.c"), prefix.join("drive_c/windows/system32/bcryptprimitives.dll"));
        if !library.exists() {
            shell.write_file(&source, SOURCE)?;
            cmd!(
                shell,
                "{python} -m ziglang cc -target x86_64-windows-gnu -O2 -s -shared {source} -o {library}"
            )
            .run()?;
        }
        Ok(())
    })
}

/// Gives the directory of `cargo-zigbuild`, and of the Python that has `ziglang`.
pub fn zig(shell: &Shell) -> Result<PathBuf> {
    python_packages(shell, "zig", ZIG)
}

/// The start-up file and the C libraries for WASI, in the order of linking. Zig builds them for its first link.
pub fn wasi_libc(shell: &Shell) -> Result<Vec<PathBuf>> {
    const FILES: [&str; 4] = ["crt1-command.o", "libc.a", "libzigc.a", "libcompiler_rt.a"];
    let python = zig(shell)?.join("python");
    let prefix = install(shell, "wasi-libc", ZIG, |prefix| {
        let scratch = shell.create_temp_dir()?;
        let (source, module) = (scratch.path().join("empty.c"), scratch.path().join("empty.wasm"));
        shell.write_file(&source, "int main(void) { return 0; }\n")?;
        let link = cmd!(shell, "{python} -m ziglang cc -target wasm32-wasi -O2 -s {source} -o {module}");
        let log =
            link.env("ZIG_VERBOSE_LINK", "1").env("ZIG_GLOBAL_CACHE_DIR", scratch.path()).read_stderr()?;
        let linked = || log.lines().last().into_iter().flat_map(str::split_whitespace).map(Path::new);
        shell.create_dir(prefix)?;
        for name in FILES {
            let built = linked()
                .find(|path| path.ends_with(name))
                .with_context(|| format!("zig did not link {name}"))?;
            shell.copy_file(built, prefix.join(name))?;
        }
        Ok(())
    })?;
    Ok(FILES.map(|name| prefix.join(name)).to_vec())
}

/// Installs packages from PyPI in an environment of their own, and gives the directory of its programs.
pub fn python_packages(shell: &Shell, name: &str, pins: &[&str]) -> Result<PathBuf> {
    let programs = if cfg!(windows) { "Scripts" } else { "bin" };
    let prefix = install(shell, name, pins, |prefix| {
        cmd!(shell, "python3 -m venv {prefix}").run().context("Python 3 with its venv module is needed")?;
        let python = prefix.join(programs).join("python");
        Ok(cmd!(shell, "{python} -m pip install --quiet --disable-pip-version-check {pins...}").run()?)
    })?;
    Ok(prefix.join(programs))
}

/// Installs packages from npm, and gives their prefix.
pub fn npm_packages(shell: &Shell, name: &str, pins: &[&str]) -> Result<PathBuf> {
    install(shell, name, pins, |prefix| {
        let add = cmd!(shell, "npm install --global --prefix {prefix} --no-audit --no-fund {pins...}");
        add.run().with_context(|| format!("npm is needed to install {name}"))
    })
}

/// Installs packages from conda-forge, and gives their prefix.
pub fn conda_packages(shell: &Shell, name: &str, pins: &[&str]) -> Result<PathBuf> {
    install(shell, name, pins, |prefix| {
        let create =
            cmd!(shell, "micromamba create --yes --quiet --prefix {prefix} --channel conda-forge {pins...}");
        create.run().with_context(|| format!("micromamba is needed to install {name}"))
    })
}

/// The sources of this toolchain's standard library, which every stub rebuilds.
pub fn rust_sources(shell: &Shell) -> Result<PathBuf> {
    const LIBRARY: &str = "lib/rustlib/src/rust/library";
    let component = Path::new(&cmd!(shell, "rustc --print sysroot").read()?).join(LIBRARY);
    let rustc = cmd!(shell, "rustc --version").read()?;
    let pin = format!("rust-src={}", rustc.split(' ').nth(1).context("rustc did not give its version")?);
    let add_component = || cmd!(shell, "rustup component add rust-src").quiet().ignore_stderr().run().is_ok();
    if component.exists() || (!is_installed(shell, "rust-src", &[&pin]) && add_component()) {
        return Ok(component);
    }
    let prefix =
        conda_packages(shell, "rust-src", &[&pin]).context("`rustup component add rust-src` failed too")?;
    Ok(prefix.join(LIBRARY))
}

/// Runs `installer` on a new `target/tools/NAME`, unless that already holds exactly `pins`.
fn install(
    shell: &Shell,
    name: &str,
    pins: &[&str],
    installer: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let prefix = prefix(shell, name);
    if !is_installed(shell, name, pins) {
        shell.remove_path(&prefix)?;
        installer(&prefix)?;
        shell.write_file(prefix.join("pins"), pins.join("\n"))?;
    }
    Ok(prefix)
}

fn is_installed(shell: &Shell, name: &str, pins: &[&str]) -> bool {
    shell.read_file(prefix(shell, name).join("pins")).is_ok_and(|installed| installed == pins.join("\n"))
}

pub fn prefix(shell: &Shell, name: &str) -> PathBuf {
    shell.current_dir().join("target/tools").join(name)
}
