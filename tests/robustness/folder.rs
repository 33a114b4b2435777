//! A scratch project, and the commands that are run in it.

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub const ENGINES: [&str; 2] = ["bytecode", "native"];
pub const HELLO: &str = "fn main() { print(\"hello\") }\n";

pub fn woc() -> PathBuf {
    std::env::var_os("WO_TEST_WOC")
        .map_or(env!("CARGO_BIN_EXE_woc").into(), |path| std::path::absolute(path).unwrap())
}

pub fn wovm() -> PathBuf {
    woc().with_file_name(format!("wovm{}", std::env::consts::EXE_SUFFIX))
}

/// The pieces for 1 to `count`, joined.
pub fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (1..=count).map(piece).collect()
}

pub struct Folder(TempDir);

impl Folder {
    pub fn empty() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn program(main: &str) -> Folder {
        let folder = Folder::empty();
        folder.write("main.wo", main);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// On Linux it runs under caps, so that work without end fails the test and spares the machine.
    pub fn woc(&self, args: &[&str]) -> Ran {
        cfg_select! {
            target_os = "linux" => { self.shell("ulimit -v 4194304; exec \"$@\"", woc(), args) }
            _ => { self.run(woc(), args) }
        }
    }

    /// Builds the project, and gives the app's path.
    #[track_caller]
    pub fn build(&self, engine: &str) -> PathBuf {
        let app = format!("{engine}{}", std::env::consts::EXE_SUFFIX);
        self.woc(&["build", "--engine", engine, "-o", &app]).succeeds();
        self.path(&app)
    }

    #[track_caller]
    pub fn prints_on_both_engines(&self, expected: &str) {
        for engine in ENGINES {
            self.run(self.build(engine), &[]).prints(expected);
        }
    }

    /// Runs a script in which `"$@"` is the program and its arguments.
    #[cfg(target_os = "linux")]
    pub fn shell(&self, script: &str, program: impl AsRef<std::path::Path>, args: &[&str]) -> Ran {
        let script = format!("ulimit -t 120; ulimit -c 0; {script}");
        self.run("sh", &[&["-ec", &script, "sh", program.as_ref().to_str().unwrap()], args].concat())
    }

    pub fn run(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Ran {
        let mut command = Command::new(program);
        command.args(args).current_dir(&self.0).env_remove("CLICOLOR_FORCE").stdin(Stdio::null());
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let stderr = text(&output.stderr);
        let summary = format!("{command:?} ended with {} and said:\n{stderr:.2000}", output.status);
        Ran { status: output.status.code(), stdout: text(&output.stdout), stderr, summary }
    }
}

pub struct Ran {
    status: Option<i32>,
    stdout: String,
    stderr: String,
    summary: String,
}

impl Ran {
    #[track_caller]
    pub fn succeeds(&self) {
        self.fails(0, &[]);
    }

    #[track_caller]
    pub fn prints(&self, expected: &str) {
        self.succeeds();
        assert!(
            self.stdout == expected,
            "{}\nprinted:\n{:.500}\nnot:\n{expected:.500}",
            self.summary,
            self.stdout
        );
    }

    #[track_caller]
    pub fn fails(&self, status: i32, mentions: &[&str]) {
        assert_eq!(self.status, Some(status), "{}", self.summary);
        for mention in mentions {
            assert!(self.stderr.contains(mention), "no `{mention}`: {}", self.summary);
        }
    }
}
