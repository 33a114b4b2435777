//! `woc dist`: its archives, its smoke test, and its installers under `dash` and PowerShell.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use wo_format::Target;

use crate::harness::*;

const HERE: &str = Target::HOST.name();

pub fn add(suite: &mut Suite) {
    suite.once(every_target_with_no_configuration);
    suite.once(the_same_bytes_from_anywhere);
    suite.once(a_new_version_replaces_the_old);
    suite.once(an_archive_is_not_called_damaged);
    suite.once(a_users_own_script_is_kept);
    suite.once(a_build_and_a_release_keep_apart);
    suite.once(outputs_among_the_assets);
    suite.once(a_failed_smoke_test_writes_nothing);
    suite.once(awkward_text_under_dash);
    suite.once(awkward_text_under_powershell);
}

fn dist(project: &Project, targets: &str) -> Attempt<Command> {
    require_every_stub()?;
    let mut dist = project.woc("dist");
    dist.args(["-o", "out", "--target", targets]);
    Ok(dist)
}

fn names_in(project: &Project, directory: &str) -> Vec<String> {
    let listing = shell(r#"LC_ALL=C ls -A "$1""#).arg(project.path(directory)).succeeds();
    listing.lines().map(String::from).collect()
}

fn every_target_with_no_configuration() -> Attempt {
    require_every_stub()?;
    let project = Project::new(HELLO);
    project.write("demo/README.md", "read me");
    project.write("demo/LICENSE", "yours");
    project.write("demo/notes.txt", "private");
    symlink(project.write("secret", "private"), project.path("demo/NOTICE")).unwrap();
    project.woc("dist").succeeds();

    let expected = "SHA256SUMS demo-js.tar.gz demo-linux-arm64.tar.gz demo-linux-x64.tar.gz \
        demo-macos-arm64.tar.gz demo-macos-x64.tar.gz demo-wasi.tar.gz demo-windows-x64.zip \
        install.ps1 install.sh manifest.json";
    assert_eq!(names_in(&project, "demo/target/dist").join(" "), expected);
    let inside = |script| shell(script).arg(HERE).current_dir(project.path("demo/target/dist")).succeeds();
    assert_eq!(inside("sha256sum --check SHA256SUMS").matches(": OK").count(), 9);
    assert_eq!(
        inside(r#"tar -xzf "demo-$1.tar.gz"; cd "demo-$1"; ./demo; echo *E*; ls | wc -l"#),
        "hello\nLICENSE README.md\n3\n"
    );

    let mut unzip = tool("python3")?;
    unzip.args(["-m", "zipfile", "--extract", "demo/target/dist/demo-windows-x64.zip", "."]);
    unzip.current_dir(project.path("")).succeeds();
    assert_eq!(names_in(&project, "demo-windows-x64"), ["LICENSE", "README.md", "demo.exe"]);
    woc("verify").arg(project.path("demo-windows-x64/demo.exe")).succeeds();
    Ok(())
}

fn the_same_bytes_from_anywhere() -> Attempt {
    let settings = ["umask 022", "umask 077; export TZ=Asia/Tokyo; touch -d 2001-01-01 demo/*"];
    let checksums = settings.into_iter().map(|setting| {
        let project = Project::new(HELLO);
        project.write("demo/README", "read me");
        let mut dist_after = shell(&format!(r#"{setting}; exec "$@""#));
        dist_after.then(&dist(&project, "all")?).current_dir(project.path("")).succeeds();
        Ok(fs::read_to_string(project.path("out/SHA256SUMS")).unwrap())
    });
    let checksums = checksums.collect::<Attempt<Vec<_>>>()?;
    assert_eq!(checksums[0], checksums[1]);
    Ok(())
}

fn a_new_version_replaces_the_old() -> Attempt {
    let project = Project::new(HELLO);
    for version in ["1.0", "1.1"] {
        project.write("demo/wo.toml", format!("version = \"{version}\""));
        dist(&project, "wasi")?.succeeds();
    }
    let expected = ["SHA256SUMS", "demo-1.1-wasi.tar.gz", "install.ps1", "install.sh", "manifest.json"];
    assert_eq!(names_in(&project, "out"), expected);
    Ok(())
}

fn an_archive_is_not_called_damaged() -> Attempt {
    let project = Project::new(HELLO);
    dist(&project, "wasi,windows-x64")?.succeeds();
    for archive in ["out/demo-wasi.tar.gz", "out/demo-windows-x64.zip"] {
        for command in ["inspect", "verify"] {
            woc(command).arg(project.path(archive)).run().fails(2, &["archive; unpack it"]);
        }
    }
    Ok(())
}

fn a_users_own_script_is_kept() -> Attempt {
    let project = Project::new(HELLO);
    project.write("out/install.sh", "mine");
    let before = project.snapshot();
    dist(&project, "wasi")?.run().fails(2, &["install.sh", "not written by woc"]);
    assert!(project.snapshot() == before);
    Ok(())
}

fn a_build_and_a_release_keep_apart() -> Attempt {
    let project = Project::new(HELLO);
    dist(&project, "wasi")?.succeeds();
    let before = project.snapshot();
    project.woc("build").args(["--target", "wasi,js", "-o", "out"]).run().fails(2, &["`woc dist` wrote"]);
    assert!(project.snapshot() == before);
    Ok(())
}

fn outputs_among_the_assets() -> Attempt {
    require_every_stub()?;
    let project = Project::with_asset(HELLO, "precious");
    project.woc("build").args(["-o", "demo/files/note"]).run().fails(2, &["is an input"]);
    assert_eq!(fs::read_to_string(project.path("demo/files/note")).unwrap(), "precious");

    // A bare `--smoke` leaves the option after it alone.
    let release = || {
        project.woc("dist").args(["--smoke", "--target", HERE, "-o", "demo/files"]).succeeds();
        fs::read_to_string(project.path("demo/files/SHA256SUMS")).unwrap()
    };
    assert_eq!(release(), release());
    Ok(())
}

fn a_failed_smoke_test_writes_nothing() -> Attempt {
    let project = Project::new(
        r#"fn main(args: multi Text) { if join(args, "|") != "--ok|a b" { abort("unexpected") } }"#,
    );
    let targets = format!("{HERE},macos-x64");
    let before = project.snapshot();
    dist(&project, &targets)?.args(["--smoke", "--wrong"]).run().fails(1, &[HERE, "unexpected"]);
    assert!(project.snapshot() == before);

    let report = dist(&project, &targets)?.args(["--smoke", "--ok 'a b'"]).succeeds();
    let outcomes: Vec<&str> =
        report.lines().filter_map(|line| Some(line.split_once("verified, ")?.1)).collect();
    assert!(outcomes[0] == "ran" && outcomes[1].starts_with("not run"), "{report}");
    Ok(())
}

const NAME: &str = "it's $(touch pwned) `touch pwned`;[é]’ #";
const VERSION: &str = "1/../'\"’;touch pwned;$(touch pwned)\nEND\ntouch pwned\n\\";
const MIRROR: &str = "m'\"’ $(touch pwned) [x]";

/// Releases an app with names that would run as code if they could, and installs it twice: intact and altered.
fn install_awkward_release(installer: impl Fn() -> Attempt<Command>) -> Attempt<Project> {
    let project = Project::new(HELLO);
    let quoted = |text| serde_json::to_string(text).unwrap();
    project.write("demo/wo.toml", format!("name = {}\nversion = {}", quoted(NAME), quoted(VERSION)));
    dist(&project, HERE)?.arg("--base-url").arg(project.path(MIRROR)).succeeds();
    let archive = names_in(&project, "out").into_iter().find(|name| name.ends_with(".tar.gz")).unwrap();
    let mut bytes = fs::read(project.path("out").join(&archive)).unwrap();
    fs::remove_file(project.path("out").join(&archive)).unwrap();
    let install = |bytes: &[u8], home| {
        project.write(&format!("{MIRROR}/{archive}"), bytes);
        project.write(&format!("{home}/.profile"), "");
        Ok(installer()?.env("HOME", project.path(home)).current_dir(project.path("")).run())
    };

    let installed = install(&bytes, "home")?;
    assert!(installed.stdout.contains(&format!("{NAME} {VERSION} is ready")), "{}", installed.describe());
    Command::new(project.path("home/.local/bin").join(NAME)).run().prints("hello\n");

    bytes[4] ^= 1;
    install(&bytes, "other")?.fails(1, &["checksum"]);
    assert!(!project.path("other/.local/bin").exists());
    assert!(project.snapshot().iter().all(|(path, _)| !path.ends_with("pwned")));
    Ok(project)
}

fn awkward_text_under_dash() -> Attempt {
    let project = install_awkward_release(|| {
        let mut dash = tool("dash")?;
        dash.arg("out/install.sh");
        Ok(dash)
    })?;
    tool("shellcheck")?.arg(project.path("out/install.sh")).run().prints("");
    Ok(())
}

fn awkward_text_under_powershell() -> Attempt {
    let project = install_awkward_release(|| {
        let mut pwsh = tool("pwsh")?;
        pwsh.args(["-NoProfile", "-File", "out/install.ps1"]);
        pwsh.env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1").env("POWERSHELL_TELEMETRY_OPTOUT", "1");
        Ok(pwsh)
    })?;
    assert!(fs::read(project.path("out/install.ps1")).unwrap().is_ascii());
    Ok(())
}
