//! `cargo xtask lint`: the formatter and the linters of every language in the repository.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools;

const PYTHON_LINTERS: &[&str] = &["ruff==0.17.8", "mypy==2.5.0"];
const JAVASCRIPT_LINTERS: &[&str] = &["oxlint@1.101.0", "typescript@7.1.2", "@types/node@26.6.13"];

pub fn run(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo clippy --workspace --all-targets -- -D warnings").run()?;
    scripts(shell)
}

/// The benchmarks' ports are left out, as they are only the peers that we measure against.
fn scripts(shell: &Shell) -> Result<()> {
    let tracked = |patterns: &[&str]| -> Result<Vec<String>> {
        let listing = cmd!(shell, "git ls-files -- {patterns...} :!tests/bench").read()?;
        Ok(listing.lines().map(String::from).collect())
    };
    let scripts = tracked(&["*.sh", ".ci"])?;
    cmd!(shell, "shellcheck {scripts...}").run()?;
    let actionlint = tools::conda_packages(shell, "actionlint", &["actionlint=1.7.12"])?;
    cmd!(shell, "{actionlint}/bin/actionlint").run()?;

    let linters = tools::python_packages(shell, "python-linters", PYTHON_LINTERS)?;
    let (sources, packages) = (&tracked(&["*.py"])?, tools::wasmtime(shell)?.join("python"));
    cmd!(shell, "{linters}/ruff check --no-cache {sources...}").run()?;
    cmd!(
        shell,
        "{linters}/mypy --strict --cache-dir target/mypy --python-executable {packages} {sources...}"
    )
    .run()?;

    let linters = tools::npm_packages(shell, "javascript-linters", JAVASCRIPT_LINTERS)?;
    let (sources, types) = (&tracked(&["*.mjs", "*.js"])?, linters.join("lib/node_modules/@types"));
    cmd!(shell, "{linters}/bin/oxlint --deny-warnings {sources...}").run()?;
    cmd!(
        shell,
        "{linters}/bin/tsc --noEmit --allowJs --checkJs --strict --target esnext --module nodenext
            --typeRoots {types} --types node {sources...}"
    )
    .run()?;
    Ok(())
}
