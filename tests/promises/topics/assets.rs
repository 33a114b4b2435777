//! What is embedded, and what it costs.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::harness::*;

pub fn add(suite: &mut Suite) {
    suite.once(secrets_stay_out_unless_named);
    suite.each(&runnable(), none_one_and_an_empty_one);
    suite.each(&[HOST, WINDOWS[0], JS], ten_thousand);
    suite.each(&STATIC[..1], one_of_a_gibibyte);
    suite.each(&[WINDOWS[0], MACOS[3], WASI, JS], a_large_one_is_streamed);
    suite.once(past_the_limits);
    suite.each(&formats(), compressed_and_extracted);
    suite.once(extract_stays_inside);
}

fn secrets_stay_out_unless_named() -> Attempt {
    let project = Project::with_asset(SHOW_ASSETS, "kept");
    project.write("demo/wo.toml", "[build]\nassets = [\"files\"]\nexclude = [\"*.tmp\", \"files/drafts\"]\n");
    for name in ["files/.env", "files/.git/config", "files/a.tmp", "files/drafts/b", ".hidden"] {
        project.write(&format!("demo/{name}"), "secret");
    }
    project.write("outside/key", "secret");
    let links = [
        ("../../outside/key", "key"),
        ("../../outside", "folder"),
        ("../.hidden", "alias"),
        ("note", "same"),
        (".", "loop"),
        ("absent", "broken"),
    ];
    for (original, name) in links {
        symlink(original, project.path("demo/files").join(name)).unwrap();
    }
    let app = project.path("demo/files/app");
    project.build_command(HOST, &app)?.succeeds();
    let summary = project.build_command(HOST, &app)?.succeeds();
    for line in [
        "embedded 2 assets",
        "  files/note\n",
        "files/.env (hidden)",
        "files/app (build output)",
        "files/key (a link that leaves",
    ] {
        assert!(summary.contains(line), "{summary}");
    }
    let expected = "started\nfiles/note=kept\nfiles/same=kept\n";
    Command::new(&app).run().prints(expected);
    fs::remove_file(&app).unwrap();
    project.woc("run").run().prints(expected);

    let named = ["--asset", "demo/files/.env", "--asset", "files/key"];
    let expected = "started\nfiles/.env=secret\nfiles/key=secret\nfiles/note=kept\nfiles/same=kept\n";
    project.woc("run").args(named).run().prints(expected);
    project.build_command(HOST, &app)?.args(named).succeeds();
    Command::new(&app).run().prints(expected);
    project.build_command(HOST, &app)?.args(["--asset", "outside"]).run().fails(2, &["outside the project"]);
    Ok(())
}

const ASKS: &str = r#"
use assets

fn main() {
  print("${len(assets.list())} ${assets.exists("files/note")} ${assets.exists("files")} ${assets.exists("main.wo")}")
  print("[${assets.read("files/note")}]")
}
"#;

fn none_one_and_an_empty_one(flavour: Flavour) -> Attempt {
    for contents in ["", "one"] {
        let project = Project::with_asset(ASKS, contents);
        flavour.start(&project.build(flavour)?)?.run().prints(&format!("1 true false false\n[{contents}]\n"));
    }
    let project = Project::new(ASKS);
    let (built, direct) = (flavour.start(&project.build(flavour)?)?.run(), project.woc("run").run());
    built.fails(1, &["trap 9", "files/note"]);
    assert_eq!(built.stdout, "0 false false false\n");
    assert_eq!((built.stdout, built.stderr), (direct.stdout, direct.stderr));
    Ok(())
}

fn ten_thousand(flavour: Flavour) -> Attempt {
    let project = Project::with_asset(SHOW_ASSETS, "last");
    let mut expected = String::from("started\n");
    for number in 0..9999 {
        let name = format!("files/{:02}/{number:04}", number / 100);
        project.write(&format!("demo/{name}"), number.to_string());
        expected += &format!("{name}={number}\n");
    }
    flavour.start(&project.build(flavour)?)?.run().prints(&(expected + "files/note=last\n"));
    Ok(())
}

const MEASURES: &str = r#"
use assets

fn main(args: multi Text) {
  if len(args) == 0 { return }
  let contents = assets.read("files/note")
  print("${len(contents)} ${byte_at(contents, len(contents) - 1)}")
}
"#;

/// A project whose asset is so many MiB that do not compress, and what reading it prints.
fn large_project(mebibytes: usize) -> (Project, String) {
    let (project, block) = (Project::with_asset(MEASURES, ""), noise(1 << 20));
    let mut file = File::create(project.path("demo/files/note")).unwrap();
    (0..mebibytes).for_each(|_| file.write_all(&block).unwrap());
    (project, format!("{} {}\n", mebibytes << 20, block[block.len() - 1]))
}

/// The most memory, in KiB, that a command has resident.
fn peak_of(command: &Command) -> Attempt<u64> {
    let outcome = tool("time")?.args(["-f", "%M"]).then(command).run();
    outcome.fails(0, &[]);
    Ok(outcome.stderr.trim().parse().unwrap())
}

/// Builds a large project in little more memory than a small one takes, and runs it if it can.
fn streamed(flavour: Flavour, mebibytes: usize) -> Attempt<(Project, Project)> {
    flavour.stub()?;
    let ((small, _), (large, output)) = (large_project(0), large_project(mebibytes));
    let app = |project: &Project| project.path(&format!("app{}", flavour.target().suffix()));
    let peak = |project| peak_of(&Project::build_command(project, flavour, &app(project))?);
    let (small_peak, large_peak) = (peak(&small)?, peak(&large)?);
    assert!(
        large_peak < small_peak + (16 << 10),
        "the build took {large_peak} KiB, and a small one {small_peak}"
    );
    if !MACOS.contains(&flavour) {
        flavour.start(&app(&large))?.arg("read").run().prints(&output);
    }
    Ok((small, large))
}

fn one_of_a_gibibyte(flavour: Flavour) -> Attempt {
    let (small, large) = streamed(flavour, 1024)?;
    let peak = |project: &Project| peak_of(&Command::new(project.path("app")));
    let (small_peak, large_peak) = (peak(&small)?, peak(&large)?);
    // The kernel may map a whole 2 MiB of its cache around the trailer.
    assert!(
        large_peak < small_peak + (4 << 10),
        "the app took {large_peak} KiB, and a small one {small_peak}"
    );
    Ok(())
}

fn a_large_one_is_streamed(flavour: Flavour) -> Attempt {
    streamed(flavour, 32).map(drop)
}

fn past_the_limits() -> Attempt {
    JS.stub()?;
    let (project, _) = large_project(257);
    let app = project.path("app");
    project.build_command(JS, &app)?.run().fails(2, &["limit for js is 256 MiB"]);
    File::create(project.path("demo/files/note")).unwrap().set_len((2 << 30) + 1).unwrap();
    project.build_command(HOST, &app)?.run().fails(2, &["files/note", "limit of 2 GiB"]);
    assert!(!app.exists());
    Ok(())
}

fn compressed_and_extracted(flavour: Flavour) -> Attempt {
    let text = "a line that comes again and again\n".repeat(100_000);
    let project = Project::with_asset(HELLO, &text);
    project.write("demo/files/deep/noise", noise(5000));
    let app = project.build(flavour)?;
    let facts = inspect(&app);
    assert_eq!(
        [&facts["target"], &facts["engine"], &facts["layout"]],
        [flavour.target().name(), flavour.engine(), flavour.layout()]
    );
    assert_eq!(facts["assets"][1]["size"], text.len());
    assert!(facts["assets"][1]["stored_size"].as_u64().unwrap() < 50_000);
    let summed = tool("sha256sum")?.arg(project.path("demo/files/note")).succeeds();
    assert_eq!(facts["assets"][1]["sha256"], summed[..64]);

    woc("extract").arg(&app).arg("-o").arg(project.path("x")).succeeds();
    assert!(fs::read_to_string(project.path("x/assets/files/note")).unwrap() == text);
    assert!(fs::read(project.path("x/assets/files/deep/noise")).unwrap() == noise(5000));
    Command::new(HOST.stub()?).arg(project.path("x/app.wob")).run().prints("hello\n");
    Ok(())
}

fn extract_stays_inside() -> Attempt {
    use wo_packager::assets::{AssetFile, PackedAssets};
    let project = Project::with_asset(HELLO, "kept");
    let extract = |app: &str| woc("extract").args([app, "-o", "x"]).current_dir(project.path("")).run();

    // Links that are already in the directory are not followed.
    project.build(HOST)?;
    project.write("elsewhere/note", "untouched");
    fs::create_dir_all(project.path("x/assets")).unwrap();
    symlink("../../elsewhere", project.path("x/assets/files")).unwrap();
    symlink("../elsewhere/note", project.path("x/app.wob")).unwrap();
    extract("out/app").fails(2, &["in the way"]);
    assert_eq!(fs::read_to_string(project.path("elsewhere/note")).unwrap(), "untouched");

    // woc makes no such name, so the packager is asked for it directly.
    for name in ["../../escaped".into(), project.path("escaped").display().to_string()] {
        let files = [AssetFile { name, path: project.path("demo/files/note") }];
        let app = wo_packager::App {
            name: "forged",
            target: HOST.target(),
            layout: wo_packager::Layout::Section,
            image: b"",
            native: None,
            assets: &PackedAssets::pack(&files, &project.path("")).unwrap(),
            windows: &Default::default(),
        };
        let mut outputs = wo_packager::Outputs::default();
        app.write(
            &wo_packager::Stub::read(&HOST.stub()?, HOST.target()).unwrap(),
            &project.path("forged"),
            &mut outputs,
        )
        .unwrap();
        outputs.commit().unwrap();
        extract("forged").fails(2, &["leads outside"]);
        assert!(!project.path("escaped").exists());
    }
    Ok(())
}
