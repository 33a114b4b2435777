//! A project in a scratch directory.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::{Attempt, Flavour, Run};
use crate::support::mode::{program, stub_directory};

pub const HELLO: &str = r#"fn main() { print("hello") }"#;

pub const SHOW_ASSETS: &str = r#"
use assets

fn main() {
  print("started")
  for name in assets.list() {
    print("${name}=${assets.read(name)}")
  }
}
"#;

pub fn woc(command: &str) -> Command {
    let mut woc = Command::new(program("woc"));
    woc.arg(command).env("WO_STUBS", stub_directory());
    woc
}

pub fn inspect(app: &Path) -> Value {
    serde_json::from_str(&woc("inspect").arg("--json").arg(app).succeeds()).unwrap()
}

/// Bytes that do not compress.
pub fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    bytes
}

/// The project is `demo`, inside the scratch directory. Paths are relative to the latter.
pub struct Project(TempDir);

impl Project {
    pub fn new(source: &str) -> Project {
        let project = Project(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        project.write("demo/main.wo", source);
        project
    }

    /// A project that embeds its directory `files`, which has one file: `note`.
    pub fn with_asset(source: &str, contents: impl AsRef<[u8]>) -> Project {
        let project = Project::new(source);
        project.write("demo/wo.toml", "[build]\nassets = [\"files\"]\n");
        project.write("demo/files/note", contents);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn write_executable(&self, name: &str, contents: &[u8]) -> PathBuf {
        let path = self.write(name, contents);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    /// `woc COMMAND` for the project, run in the scratch directory.
    pub fn woc(&self, command: &str) -> Command {
        let mut woc = woc(command);
        woc.arg(self.path("demo")).current_dir(self.0.path());
        woc
    }

    pub fn build_command(&self, flavour: Flavour, output: &Path) -> Attempt<Command> {
        let mut build = self.woc("build");
        flavour.configure(build.arg("-o").arg(output))?;
        Ok(build)
    }

    /// Builds `out/app`, and makes sure that it has the engine that was asked for.
    pub fn build(&self, flavour: Flavour) -> Attempt<PathBuf> {
        let app = self.path(&format!("out/app{}", flavour.target().suffix()));
        let summary = self.build_command(flavour, &app)?.succeeds();
        assert!(summary.contains(&format!(", {}, ", flavour.engine())), "the wrong engine: {summary}");
        Ok(app)
    }

    /// Every path in the scratch directory, with the contents of those that are files.
    pub fn snapshot(&self) -> Vec<(PathBuf, Option<Vec<u8>>)> {
        let entries = WalkDir::new(self.0.path()).sort_by_file_name().into_iter().map(Result::unwrap);
        entries.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).ok())).collect()
    }
}
