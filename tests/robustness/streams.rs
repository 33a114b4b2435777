//! What could not be written is never a silent success.

use crate::folder::{ENGINES, Folder, HELLO, woc};

const BROKEN_STDOUTS: [&str; 2] = ["exec \"$@\" >/dev/full", "exec \"$@\" >&-"];

#[test]
fn an_app_whose_stdout_is_full_or_closed() {
    // One line waits in the buffer until the exit; endless lines have to be stopped on the way.
    let folder =
        Folder::program("fn main(args: multi Text) {\nprint(\"a\")\nwhile len(args) > 0 { print(\"b\") }\n}");
    for app in ENGINES.map(|engine| folder.build(engine)) {
        for script in BROKEN_STDOUTS {
            folder.shell(script, &app, &[]).fails(1, &["standard output"]);
            folder.shell(script, &app, &["endless"]).fails(1, &["standard output"]);
        }
    }
}

#[test]
fn woc_whose_stdout_is_full_or_closed() {
    let folder = Folder::program(&format!("{HELLO}test \"passes\" {{ assert true }}\n"));
    folder.build("bytecode");
    let commands: [&[&str]; 10] = [
        &["--help"],
        &["--version"],
        &["build", "-o", "app"],
        &["completions", "bash"],
        &["dump-bc"],
        &["explain", "E201"],
        &["inspect", "bytecode"],
        &["targets"],
        &["test"],
        &["verify", "bytecode"],
    ];
    for script in BROKEN_STDOUTS {
        for command in commands {
            folder.shell(script, woc(), command).fails(2, &["cannot write to `stdout`"]);
        }
        for engine in ENGINES {
            folder.shell(script, woc(), &["run", "--engine", engine]).fails(1, &["standard output"]);
        }
    }
}

#[test]
fn a_file_on_a_full_device() {
    let folder = Folder::program(
        r#"use fs
fn main() {
  for text in ["x", repeat("x", 1000000)] {
    try { fs.write("/dev/full", text) } catch (e) { print("write ${e.code == Error.IO}") }
    try { fs.append("/dev/full", text) } catch (e) { print("append ${e.code == Error.IO}") }
  }
}"#,
    );
    folder.prints_on_both_engines(&"write true\nappend true\n".repeat(2));
}

#[test]
fn a_save_that_does_not_fit_leaves_the_old_file() {
    let folder = Folder::program("use fs\nfn main() { fs.save(\"kept\", repeat(\"x\", 1000000)) }");
    folder.write("kept", "old");
    for app in ENGINES.map(|engine| folder.build(engine)) {
        folder.shell("trap '' XFSZ; ulimit -f 8; exec \"$@\"", &app, &[]).fails(1, &["trap", "kept"]);
        assert_eq!(std::fs::read(folder.path("kept")).unwrap(), b"old");
    }
}
