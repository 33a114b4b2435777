//! A build gives the same bytes every time, and one that fails harms nothing.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use sha2::{Digest, Sha256};
use wo_format::Target;

use crate::harness::*;

pub fn add(suite: &mut Suite) {
    suite.each(&formats(), reproducible);
    suite.each(&formats(), an_app_is_not_taken_for_a_source);
    suite.once(names_that_windows_reserves);
    suite.once(refuses_to_overwrite_an_input);
    suite.once(a_failed_build_changes_nothing);
    suite.once(a_killed_build_changes_nothing);
    suite.once(a_full_disk_changes_nothing);
    suite.once(every_target_at_once);
    suite.once(several_targets_or_none);
    suite.once(all_leaves_out_what_cannot_work);
    suite.once(the_same_diagnostics_for_every_target);
}

fn reproducible(flavour: Flavour) -> Attempt {
    let mut files = [
        ("demo/main.wo", "-- a remark in the source\nfn main() { print(first() .. second()) }"),
        ("demo/a.wo", r#"fn first() -> Text { return "a" }"#),
        ("demo/B.wo", r#"fn second() -> Text { return "b" }"#),
        ("demo/wo.toml", "[build]\nassets = [\"files\"]\n"),
        ("demo/files/a", "1"),
        ("demo/files/B", "2"),
        ("demo/files/é/c", "3"),
    ];
    let (first, second) = (Project::new(""), Project::new(""));
    files.iter().for_each(|(name, contents)| drop(first.write(name, contents)));
    files.reverse();
    for (name, contents) in files {
        File::open(second.write(name, contents)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    let ours = fs::read(first.build(flavour)?).unwrap();

    let mut otherwise = in_namespace(&[])?;
    otherwise.then(tool("unshare")?.args(["--map-user=4242", "--map-group=4242"]));
    otherwise
        .then(tool("taskset")?.args(["--cpu-list", "0"]))
        .then(tool("faketime")?.arg("2001-02-03 04:05:06"));
    otherwise
        .then(&shell(r#"umask 077; exec "$@""#))
        .then(&second.build_command(flavour, &second.path("other"))?);
    let variables =
        [("USER", "somebody"), ("HOME", "/nowhere"), ("LC_ALL", "tr_TR.UTF-8"), ("TZ", "Asia/Tokyo")];
    otherwise.envs(variables).current_dir("/").succeeds();
    assert!(ours == fs::read(second.path("other")).unwrap(), "the two builds differ");

    // The wovm beside woc is a development build, with paths of its own.
    let searched = if flavour == HOST { &ours[fs::read(flavour.stub()?).unwrap().len()..] } else { &ours };
    let text = String::from_utf8_lossy(searched);
    for secret in
        [env!("CARGO_MANIFEST_DIR"), env!("CARGO_HOME"), "/home/", "/root/", "a remark", "first() .."]
    {
        assert!(!text.contains(secret), "the app contains {secret}");
    }
    Ok(())
}

fn an_app_is_not_taken_for_a_source(flavour: Flavour) -> Attempt {
    let project = Project::new(HELLO);
    let app = project.build(flavour)?;
    woc("run").arg(&app).run().fails(2, &["is a built app"]);
    // Larger than any source.
    File::options().write(true).open(&app).unwrap().set_len(257 << 20).unwrap();
    woc("run").arg(&app).run().fails(2, &["is a built app"]);
    Ok(())
}

fn names_that_windows_reserves() -> Attempt {
    require_every_stub()?;
    let project = Project::new(HELLO);
    project.write("demo/wo.toml", "name = \"con\"");
    let before = project.snapshot();
    for command in ["build", "dist"] {
        project.woc(command).args(["--target", "windows-x64"]).run().fails(2, &["Windows reserves", "`con"]);
    }
    assert!(before == project.snapshot());

    // The name does no harm where no file for Windows gets it.
    project.build(WINDOWS[0])?;
    project.woc("build").succeeds();
    project.woc("run").args(["--target", "host"]).run().prints("hello\n");
    let summary = project.woc("dist").succeeds();
    assert!(summary.contains("left out windows-x64: Windows reserves"), "{summary}");
    assert!(summary.contains("con-linux-x64.tar.gz") && !summary.contains(".zip"), "{summary}");
    Ok(())
}

fn refuses_to_overwrite_an_input() -> Attempt {
    let project = Project::with_asset(HELLO, "kept");
    fs::copy(HOST.stub()?, project.path("stub")).unwrap();
    std::os::unix::fs::symlink("demo/main.wo", project.path("link")).unwrap();
    project.write("another.wo", HELLO);
    let before = project.snapshot();
    let cases = [
        ("demo/main.wo", "source"),
        ("another.wo", "source"),
        ("link", "input"),
        ("demo/files/../wo.toml", "input"),
        ("absent/../demo/wo.toml", "does not exist"),
        ("demo/files/note", "input"),
        ("stub", "input"),
        ("demo", "directory"),
        ("new/", "directory"),
        ("stub/below", "cannot write"),
    ];
    for (output, word) in cases {
        let mut build = project.woc("build");
        build
            .args(["--runtime", "stub", "--asset", "files/note", "-o", output])
            .run()
            .fails(2, &[word, "-o"]);
        assert!(before == project.snapshot(), "-o {output} changed something");
    }
    Ok(())
}

fn a_failed_build_changes_nothing() -> Attempt {
    let project = Project::new(HELLO);
    let app = project.build(HOST)?;
    for (source, option, status) in
        [("fn main() { print(1 + ) }", "-DX", 1), ("fn other() {}", "-DX", 1), (HELLO, "--asset=absent", 2)]
    {
        project.write("demo/main.wo", source);
        let before = project.snapshot();
        for output in [app.clone(), project.path("new/directory/app")] {
            project.build_command(HOST, &output)?.arg(option).run().fails(status, &[]);
        }
        assert!(before == project.snapshot());
    }
    Ok(())
}

fn a_killed_build_changes_nothing() -> Attempt {
    let project = Project::with_asset(HELLO, "small");
    let app = project.build(HOST)?;
    project.write("demo/files/note", noise(1 << 20).repeat(64));
    let before = project.snapshot();
    // The first unnamed file is the packed assets, and the second is the app.
    for unnamed_files in [1, 2] {
        let mut build = project.build_command(HOST, &app)?.stdout(Stdio::null()).spawn().unwrap();
        let count = |process: u32| {
            let descriptors = fs::read_dir(format!("/proc/{process}/fd")).into_iter().flatten().flatten();
            let files = descriptors.filter_map(|descriptor| fs::read_link(descriptor.path()).ok());
            files.filter(|file| file.starts_with(project.path("out"))).count()
        };
        while count(build.id()) < unnamed_files {
            assert!(build.try_wait().unwrap().is_none(), "the build ended before it could be killed");
        }
        build.kill().unwrap();
        build.wait().unwrap();
        assert!(before == project.snapshot());
    }
    Ok(())
}

fn a_full_disk_changes_nothing() -> Attempt {
    let script = r#"
        disk=$1; shift
        mount -t tmpfs -o size=64k tmpfs "$disk"
        echo earlier >"$disk/app"
        "$@" || echo "status $?"
        ls -A "$disk"; cat "$disk/app"
    "#;
    let project = Project::new(HELLO);
    fs::create_dir(project.path("disk")).unwrap();
    let build = project.build_command(HOST, &project.path("disk/app"))?;
    let outcome =
        in_namespace(&["--mount"])?.then(&shell(script)).arg(project.path("disk")).then(&build).run();
    outcome.fails(0, &["No space left", "disk/app"]);
    assert_eq!(outcome.stdout, "status 2\napp\nearlier\n");
    Ok(())
}

fn build_for(project: &Project, targets: &str) -> Command {
    let mut build = project.woc("build");
    build.args(["--target", targets, "-o", "out"]);
    build
}

fn names_in_output(project: &Project) -> BTreeSet<String> {
    fs::read_dir(project.path("out"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect()
}

fn every_target_at_once() -> Attempt {
    require_every_stub()?;
    let project = Project::with_asset(HELLO, "kept");
    build_for(&project, "all").succeeds();
    let manifest: serde_json::Value =
        serde_json::from_slice(&fs::read(project.path("out/manifest.json")).unwrap()).unwrap();
    let artifacts = manifest["artifacts"].as_array().unwrap();
    assert_eq!((artifacts.len(), names_in_output(&project).len()), (7, 8));

    let mut images = BTreeSet::new();
    for (artifact, target) in artifacts.iter().zip(Target::ALL) {
        let path = project.path("out").join(artifact["name"].as_str().unwrap());
        let bytes = fs::read(&path).unwrap();
        assert_eq!(artifact["size"], bytes.len());
        assert_eq!(artifact["sha256"], wo_packager::hex(&Sha256::digest(&bytes).into()));
        let facts = inspect(&path);
        assert_eq!([&facts["target"], &artifact["target"]], [target.name(); 2]);
        let is_native = target.name().starts_with("linux") || target == Target::WindowsX64;
        assert_eq!(facts["engine"], if is_native { "native" } else { "bytecode" });
        images.insert(facts["parts"][0]["sha256"].to_string());
    }
    assert_eq!(images.len(), 1, "the image is the same for every target");

    // A narrower build removes what it no longer makes, and nothing else.
    project.write("out/notes.txt", "the user's own");
    build_for(&project, "js,aarch64-unknown-linux-musl").succeeds();
    assert!(names_in_output(&project).iter().eq([
        "demo-js.mjs",
        "demo-linux-arm64",
        "manifest.json",
        "notes.txt"
    ]));
    project.write("out/manifest.json", r#"{"name": "a web app"}"#);
    build_for(&project, "js,wasi").run().fails(2, &["manifest.json", "not written by woc"]);
    Ok(())
}

fn several_targets_or_none() -> Attempt {
    require_every_stub()?;
    let project = Project::new(HELLO);
    build_for(&project, "linux-x64,windows-x64").succeeds();
    // Only the last target fails.
    project.write("demo/main.wo", r#"fn main() { print("changed") }"#);
    project.write("demo/wo.toml", "[windows]\nicon = \"main.wo\"\n");
    let before = project.snapshot();
    build_for(&project, "linux-x64,wasi,windows-x64").run().fails(2, &["icon"]);
    assert!(before == project.snapshot());
    Ok(())
}

fn all_leaves_out_what_cannot_work() -> Attempt {
    require_every_stub()?;
    let project = Project::new("use net\nfn main() { net.close(net.listen(\"127.0.0.1\", 0)) }");
    build_for(&project, "linux-x64,wasi").run().fails(1, &["WO-E406", "wasi"]);
    assert!(!project.path("out").exists());
    let summary = build_for(&project, "all").succeeds();
    assert!(summary.contains("left out wasi") && summary.contains("left out js"), "{summary}");
    assert_eq!(names_in_output(&project).len(), 6);
    assert_eq!(inspect(&project.path("out/demo-linux-x64"))["modules"], serde_json::json!(["net"]));
    Ok(())
}

fn the_same_diagnostics_for_every_target() -> Attempt {
    let project = Project::new("fn main() {\n  print(1 + \"one\")\n  missing()\n}");
    let expected = project.woc("check").run();
    expected.fails(1, &["main.wo"]);
    for target in Target::ALL.map(Target::name).into_iter().chain(["all"]) {
        let outcome = build_for(&project, target).run();
        assert_eq!((outcome.status, &outcome.stderr), (expected.status, &expected.stderr));
        assert!(!project.path("out").exists());
    }
    Ok(())
}
