//! The pricing example, which `demo`, `accept` and `dist` build and run.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use xshell::{Shell, TempDir, cmd};

pub const EXAMPLE: &str = "examples/pricing";

pub fn require_expected(shell: &Shell, output: &str) -> Result<()> {
    let expected = shell.read_file(format!("{EXAMPLE}/expected"))?;
    ensure!(output == expected, "the output is not that in {EXAMPLE}/expected:\n{output}");
    Ok(())
}

/// The example's executable, alone in a directory that goes when it does.
pub struct App {
    pub path: PathBuf,
    directory: TempDir,
}

impl App {
    fn place(shell: &Shell) -> Result<Self> {
        let directory = shell.create_temp_dir()?;
        Ok(Self { path: directory.path().join(format!("pricing{EXE_SUFFIX}")), directory })
    }

    /// Also says how long `woc` took.
    pub fn build(shell: &Shell, woc: &Path, options: &[&str]) -> Result<(Self, Duration)> {
        let app = Self::place(shell)?;
        let (path, start) = (&app.path, Instant::now());
        let built =
            cmd!(shell, "{woc} build {EXAMPLE} -o {path} {options...}").quiet().ignore_status().output()?;
        let took = start.elapsed();
        ensure!(built.status.success(), "woc build failed:\n{}", String::from_utf8_lossy(&built.stderr));
        Ok((app, took))
    }

    pub fn relocate(self, shell: &Shell) -> Result<Self> {
        let moved = Self::place(shell)?;
        fs::rename(&self.path, &moved.path)?;
        Ok(moved)
    }

    /// Runs it with no arguments, in its own directory.
    pub fn output(&self, shell: &Shell) -> Result<String> {
        let _inside = shell.push_dir(self.directory.path());
        Ok(String::from_utf8(shell.cmd(&self.path).quiet().output()?.stdout)?)
    }
}
