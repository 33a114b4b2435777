//! An app runs wherever it is put, and however it is started.

use std::ffi::OsStr;
use std::fs;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;
use wo_format::Os;

use crate::harness::*;

const SHOWN: &str = "started\nfiles/note=kept\n";

pub fn add(suite: &mut Suite) {
    suite.each(&runnable(), moved_renamed_and_linked);
    suite.each(&direct(), found_through_path);
    suite.each(&loaded(), stripped);
    suite.each(&ARM64, stripped_for_another_processor);
    suite.each(&DYNAMIC, rewritten_by_patchelf);
    suite.each(&DYNAMIC, started_through_the_loader);
    suite.each(&STATIC, in_an_empty_read_only_root_at_mode_111);
    suite.each(&STATIC, opens_no_file);
    suite.each(&direct(), rebuilt_and_deleted_while_running);
    suite.each(&runnable(), arguments_arrive_untouched);
    suite.each(&direct(), the_environment_changes_nothing);
    suite.each(&runnable(), the_reader_goes_away);
    suite.each(&direct(), terminated_as_process_one);
    suite.each(&direct(), a_closed_stdout_is_not_a_success);
}

fn moved_renamed_and_linked(flavour: Flavour) -> Attempt {
    let project = Project::with_asset(SHOW_ASSETS, "kept");
    let app = project.build(flavour)?;
    fs::remove_dir_all(project.path("demo")).unwrap();
    let [moved, hard, soft] = ["wovm", "hard link", "söft"]
        .map(|name| project.path(&format!("{name}{}", flavour.target().suffix())));
    fs::rename(app, &moved).unwrap();
    fs::hard_link(&moved, &hard).unwrap();
    symlink(&moved, &soft).unwrap();
    for app in [moved, hard, soft] {
        flavour.start(&app)?.current_dir(project.path("out")).env("LC_ALL", "C.UTF-8").run().prints(SHOWN);
    }
    Ok(())
}

fn found_through_path(flavour: Flavour) -> Attempt {
    let project = Project::with_asset(SHOW_ASSETS, "kept");
    project.build(flavour)?;
    // A file of the same name in the current directory is not the app.
    project.write("app", "a decoy");
    shell("exec app").env("PATH", project.path("out")).current_dir(project.path("")).run().prints(SHOWN);
    Ok(())
}

fn survives(flavour: Flavour, tools: &[&[&str]]) -> Attempt {
    let project = Project::with_asset(SHOW_ASSETS, "kept");
    for command in tools {
        let app = project.build(flavour)?;
        tool(command[0])?.args(&command[1..]).arg(&app).succeeds();
        flavour.start(&app)?.run().prints(SHOWN);
        woc("verify").arg(&app).succeeds();
    }
    Ok(())
}

fn stripped(flavour: Flavour) -> Attempt {
    survives(
        flavour,
        &[&["strip"], &["llvm-strip"], &["eu-strip"], &["objcopy"], &["llvm-objcopy", "--strip-sections"]],
    )
}

fn stripped_for_another_processor(flavour: Flavour) -> Attempt {
    survives(flavour, &[&["llvm-strip"], &["eu-strip"]])
}

fn rewritten_by_patchelf(flavour: Flavour) -> Attempt {
    let long_path = "/nowhere".repeat(200);
    survives(flavour, &[&["patchelf", "--set-rpath", &long_path], &["patchelf", "--add-needed", "libm.so.6"]])
}

fn started_through_the_loader(flavour: Flavour) -> Attempt {
    let project = Project::with_asset(SHOW_ASSETS, "kept");
    let app = project.build(flavour)?;
    let bytes = fs::read(&app).unwrap();
    let loader = goblin::elf::Elf::parse(&bytes).unwrap().interpreter;
    Command::new(loader.ok_or(Missing("a dynamically linked wovm".into()))?).arg(app).run().prints(SHOWN);
    Ok(())
}

fn in_an_empty_read_only_root_at_mode_111(flavour: Flavour) -> Attempt {
    let project = Project::with_asset(SHOW_ASSETS, "kept");
    let app = project.build(flavour)?;
    fs::set_permissions(&app, fs::Permissions::from_mode(0o111)).unwrap();
    // The inner namespace has an ordinary user, who cannot read the file.
    let script = r#"
        mount --bind "$1" "$1"
        mount -o remount,bind,ro "$1"
        if unshare --map-user=1 --map-group=1 cat "$1/app" >/dev/null 2>&1; then exit 99; fi
        exec env -i "$(command -v unshare)" --map-user=1 --map-group=1 --root="$1" /app
    "#;
    in_namespace(&["--mount"])?.then(&shell(script)).arg(project.path("out")).run().prints(SHOWN);
    Ok(())
}

fn opens_no_file(flavour: Flavour) -> Attempt {
    let project = Project::with_asset(SHOW_ASSETS, "kept");
    let (app, log) = (project.build(flavour)?, project.path("calls"));
    tool("strace")?
        .args(["-fqq", "-e", "trace=%file,memfd_create", "-o"])
        .arg(&log)
        .arg(app)
        .run()
        .prints(SHOWN);
    let calls = fs::read_to_string(log).unwrap();
    assert!(calls.lines().count() == 1 && calls.contains("execve("), "{calls}");
    Ok(())
}

/// Starts a program, and waits for its first line.
fn started(command: &mut Command) -> Child {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = [0; 8];
    child.stdout.as_mut().unwrap().read_exact(&mut line).unwrap();
    assert_eq!(&line, b"started\n");
    child
}

/// The status of a program that must end soon, and say nothing on stderr.
fn ends_quietly(mut child: Child) -> std::process::ExitStatus {
    let Some(status) = child.wait_timeout(Duration::from_secs(30)).unwrap() else {
        child.kill().and_then(|()| child.wait()).unwrap();
        panic!("it is still running");
    };
    let mut errors = String::new();
    child.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
    assert_eq!(errors, "");
    status
}

const WAITS: &str = r#"
use assets
use io

fn main() {
  print("started")
  print(io.read_line() ?? "")
  print(assets.read("files/note"))
}
"#;

fn rebuilt_and_deleted_while_running(flavour: Flavour) -> Attempt {
    let project = Project::with_asset(WAITS, "old");
    let app = project.build(flavour)?;
    let mut old = started(&mut flavour.start(&app)?);
    project.write("demo/files/note", "a new one");
    let rebuilt = project.build(flavour).and_then(|app| Ok(flavour.start(&app)?.run()));
    fs::remove_file(app).unwrap();
    old.stdin.take().unwrap().write_all(b"go\n").unwrap();
    assert_eq!(old.wait_with_output().unwrap().stdout, b"go\nold\n");
    rebuilt?.prints("started\n\na new one\n");
    Ok(())
}

fn arguments_arrive_untouched(flavour: Flavour) -> Attempt {
    let project =
        Project::new("fn main(args: multi Text) {\n  for arg in args { print(hex(bytes_of_text(arg))) }\n}");
    let app = project.build(flavour)?;
    let mut args: Vec<&[u8]> =
        vec![b"--help", b"--version", b"--", b"", b"a \"b\" *", "é".as_bytes(), b"x.wob"];
    // Elsewhere the host decodes arguments before the program can see them.
    if flavour.target().os() == Os::Linux {
        args.push(b"\xff\xfe");
    }
    for first in 0..3 {
        let args = &args[first..];
        let in_hex = |arg: &&[u8]| arg.iter().map(|byte| format!("{byte:02x}")).collect::<String>() + "\n";
        let mut command = flavour.start(&app)?;
        command.args(args.iter().map(|arg| OsStr::from_bytes(arg))).env("LC_ALL", "C.UTF-8");
        command.run().prints(&args.iter().map(in_hex).collect::<String>());
    }
    Ok(())
}

fn the_environment_changes_nothing(flavour: Flavour) -> Attempt {
    let project = Project::new(r#"fn main() { print("other code") }"#);
    project.woc("--emit").args(["-o", "out/app.wob"]).succeeds();
    let other = project.path("out/app.wob");
    for name in ["out/wo.toml", "out/main.wob", "out/.env"] {
        fs::copy(&other, project.path(name)).unwrap();
    }
    project.write("demo/main.wo", HELLO);
    let app = project.build(flavour)?;

    // Every word in the stub that could be the name of a variable is set.
    let stub = fs::read(flavour.stub()?).unwrap();
    let is_name = |byte: &u8| byte.is_ascii_uppercase() || *byte == b'_';
    let mut names: Vec<&str> =
        stub.split(|byte| !is_name(byte)).filter_map(|word| str::from_utf8(word).ok()).collect();
    names.retain(|name| name.len() > 3 && !name.starts_with("LD_") && !name.starts_with("WO_GC_"));
    names.extend(["WO_IMAGE", "WO_STUBS", "_"]);
    let mut command = flavour.start(&app)?;
    command.envs(names.iter().map(|name| (name, &other))).current_dir(project.path("out")).arg(&other);
    command.run().prints("hello\n");
    Ok(())
}

const ENDLESS: &str = "fn main() {\n  while true { print(\"started\") }\n}";

fn the_reader_goes_away(flavour: Flavour) -> Attempt {
    let project = Project::new(ENDLESS);
    let mut child = started(&mut flavour.start(&project.build(flavour)?)?);
    drop(child.stdout.take());
    ends_quietly(child);
    Ok(())
}

fn terminated_as_process_one(flavour: Flavour) -> Attempt {
    let project = Project::with_asset(WAITS, "");
    let mut unshare =
        started(in_namespace(&["--pid", "--fork", "--kill-child"])?.arg(project.build(flavour)?));
    let _keeps_it_waiting = unshare.stdin.take();
    let app = fs::read_to_string(format!("/proc/{0}/task/{0}/children", unshare.id())).unwrap();
    shell(r#"kill -TERM "$1""#).arg(app.trim()).succeeds();
    assert_eq!(ends_quietly(unshare).code(), Some(128 + 15));
    Ok(())
}

fn a_closed_stdout_is_not_a_success(flavour: Flavour) -> Attempt {
    let project = Project::new(HELLO);
    let app = project.build(flavour)?;
    for script in [r#"exec "$1" >&-"#, r#"exec "$1" >/dev/full"#] {
        let outcome = shell(script).arg(&app).run();
        assert!(outcome.status.code().is_some_and(|code| code != 0), "{}", outcome.describe());
    }
    Ok(())
}
