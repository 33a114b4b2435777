//! `woc`'s command line, tried as a user would: real files, a real process, and its status and streams.

mod bytecode;
mod commands;
mod examples;
mod explain;
mod manifest;
mod projects;
mod test_command;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

const HELLO: &str = "fn main() { print(\"hello\") }\n";

/// A directory of its own, in which `woc` is started.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        for (name, contents) in files {
            folder.write(name, contents);
        }
        folder
    }

    fn program(main: &str) -> Folder {
        Folder::with(&[("main.wo", main)])
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn names_in(&self, directory: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(directory)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn woc(&self, args: &[&str]) -> Ran {
        let mut woc = Command::new(env!("CARGO_BIN_EXE_woc"));
        woc.args(args).current_dir(&self.0).env_remove("CLICOLOR_FORCE").stdin(Stdio::null());
        let output = woc.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

#[derive(Debug)]
struct Ran {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Ran {
    /// Stdout, after a success that had nothing to report.
    #[track_caller]
    fn output(self) -> String {
        assert!(self.status == Some(0) && self.stderr.is_empty(), "{self:#?}");
        self.stdout
    }

    #[track_caller]
    fn fails(self, status: i32, mentions: &[&str]) {
        assert_eq!(self.status, Some(status), "{self:#?}");
        for mention in mentions {
            assert!(self.stderr.contains(mention), "no `{mention}` in:\n{}", self.stderr);
        }
    }

    /// The first line of each diagnostic, up to its code.
    fn headlines(&self) -> Vec<&str> {
        let ends = self.stderr.lines().filter_map(|line| Some((line, line.find(" WO-")? + " WO-E000".len())));
        ends.map(|(line, end)| &line[..end]).collect()
    }
}
