//! The commands, their options and their exit statuses.

use std::fs;

use serde_json::{Value, json};

use crate::{Folder, HELLO};

#[test]
fn a_new_project_runs_and_passes_its_test() {
    let folder = Folder::with(&[]);
    folder.woc(&["new", "greeter"]).output();
    assert_eq!(folder.woc(&["run", "greeter", "--", "Ada"]).output(), "Hello, Ada!\n");
    assert!(folder.woc(&["test", "greeter"]).output().contains("1 passed"));
    assert_eq!(folder.names_in("greeter"), [".gitignore", "main.wo", "wo.toml"]);
}

#[test]
fn new_overwrites_nothing() {
    let folder = Folder::with(&[("mine/main.wo", "-- mine")]);
    folder.woc(&["new", "mine"]).fails(2, &["already exists"]);
    folder.woc(&["new", "a\"b"]).fails(2, &["file name"]);
    assert_eq!(fs::read_to_string(folder.path("mine/main.wo")).unwrap(), "-- mine");
    assert_eq!(folder.names_in(""), ["mine"]);

    folder.woc(&["new", "absent/../mine"]).fails(2, &[]);
    assert_eq!(fs::read_to_string(folder.path("mine/main.wo")).unwrap(), "-- mine");
}

#[test]
fn run_passes_arguments_in_and_the_status_out() {
    let folder =
        Folder::program("fn main(args: multi Text) -> Int { print(join(args, \"|\")); return len(args) }");
    for (command, printed) in
        [(&["run", "--", "--help", "", "--"][..], "--help||--\n"), (&["run", ".", "a", "b", "c"], "a|b|c\n")]
    {
        let ran = folder.woc(command);
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(3), printed));
    }
}

#[test]
fn a_trap_and_a_compile_error_exit_1() {
    Folder::program("fn main() {\n  abort(\"why\")\n}").woc(&["run"]).fails(1, &["in main at line 2: why"]);
    Folder::program("fn helper() {}").woc(&["check"]).fails(1, &["main.wo:1:1: error WO-E405"]);
}

#[test]
fn one_run_reports_each_phase_in_source_order() {
    let main = "fn a() { let x = [1]; let y = x; print_int(len(x)) }\nfn b() { let = 1 }\nfn main() { print(nothing) }";
    let expected =
        ["main.wo:1:48: error WO-E301", "main.wo:2:14: error WO-E101", "main.wo:3:19: error WO-E204"];
    for command in ["check", "run"] {
        let ran = Folder::program(main).woc(&[command]);
        assert_eq!(ran.headlines(), expected);
        assert!(ran.stdout.is_empty() && !ran.stderr.contains('\u{1b}'));
    }
}

#[test]
fn flags_may_come_before_or_after_the_command() {
    let folder = Folder::program("fn main() {\n#if run\nprint(\"set\")\n#else\nprint(\"unset\")\n#end\n}");
    assert_eq!(folder.woc(&["run"]).output(), "unset\n");
    assert_eq!(folder.woc(&["run", "-D", "run"]).output(), "set\n");
    assert_eq!(folder.woc(&["-D", "run", "--no-optimise", "run"]).output(), "set\n");
    folder.woc(&["run", "-D", "A=1"]).fails(2, &["no value"]);
}

#[test]
fn an_emitted_image_runs_and_disassembles_like_its_source() {
    let folder = Folder::program(HELLO);
    folder.woc(&["--emit", ".", "-o", "out/hello.wob"]).output();
    assert_eq!(folder.woc(&["run", "out/hello.wob"]).output(), "hello\n");
    folder.woc(&["run", "out/hello.wob", "--target", "wasi"]).fails(2, &["sources"]);
    folder.woc(&["extract", "out/hello.wob", "-o", "parts"]).fails(2, &["image, not an app"]);
    let listing = folder.woc(&["--dump-bc", "out/hello.wob"]).output();
    assert!(listing.contains("main"), "{listing}");
    assert_eq!(folder.woc(&["--dump-bc", "."]).output(), listing);

    let mut image = fs::read(folder.path("out/hello.wob")).unwrap();
    *image.last_mut().unwrap() ^= 1;
    folder.write("out/hello.wob", image);
    folder.woc(&["--dump-bc", "out/hello.wob"]).fails(2, &["hello.wob", "damaged"]);
}

#[test]
fn emit_needs_no_main_and_harms_nothing() {
    let source = "pub fn one() -> Int { return 1 }";
    let folder = Folder::program(source);
    folder.woc(&["-o", "lib.wob", "--emit", "main.wo"]).output();
    folder.woc(&["--emit", "main.wo", "-o", "main.wo"]).fails(2, &["main.wo"]);
    assert_eq!(fs::read_to_string(folder.path("main.wo")).unwrap(), source);
    folder.woc(&["--emit", "main.wo", "-o", "another.wo"]).fails(2, &["source", "-o"]);
    folder.write("main.wo", "~");
    folder.woc(&["--emit", "main.wo", "-o", "broken.wob"]).fails(1, &["WO-E001"]);
    assert_eq!(folder.names_in(""), ["lib.wob", "main.wo"]);
}

#[test]
fn dumps_go_as_far_as_the_phases_got() {
    let folder = Folder::program(HELLO);
    folder.woc(&["check", "--dump-dir", "dumps"]).output();
    let all = ["ast.txt", "bytecode.txt", "ir.opt.txt", "ir.txt", "resolved.txt", "typed.txt"];
    assert_eq!(folder.names_in("dumps"), all);
    folder.write("main.wo", "fn main(");
    folder.woc(&["check", "--dump-dir", "dumps"]).fails(1, &["WO-E101"]);
    assert_eq!(folder.names_in("dumps"), ["ast.txt"]);
}

#[test]
fn json_messages_are_one_object_to_a_line() {
    let folder = Folder::program("fn main() {\n  print(\"é\" 1)\n}");
    let message: Value =
        serde_json::from_str(&folder.woc(&["check", "--message-format", "json"]).stderr).unwrap();
    let expected = json!({ "severity": "error", "code": "WO-E101", "file": "main.wo", "line": 2, "column": 13, "end_column": 14 });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&message[key], value, "{key}");
    }
    assert_eq!(message["related"][0]["column"], 8);

    let failure: Value =
        serde_json::from_str(&folder.woc(&["check", "absent", "--message-format=json"]).stderr).unwrap();
    assert!(failure["message"].as_str().unwrap().contains("`absent`"));
}

#[test]
fn help_and_completions_know_the_commands() {
    let folder = Folder::with(&[]);
    for args in [&["--help"][..], &["completions", "bash"], &["completions", "zsh"], &["completions", "fish"]]
    {
        let text = folder.woc(args).output();
        for command in ["new", "run", "check", "test", "explain", "emit", "dump-bc"] {
            assert!(text.contains(command), "{args:?} lacks {command}");
        }
    }
    folder.woc(&[]).fails(2, &["woc new hello"]);
    folder.woc(&["chek"]).fails(2, &["'check'"]);
}
