//! Finding the right stub, and refusing the wrong one.

use std::fs;
use std::process::Command;

use wo_format::Target;
use wo_format::payload::Marker;

use crate::harness::*;
use crate::support::mode::{program, stub_directory};

pub fn add(suite: &mut Suite) {
    suite.once(a_missing_one_names_its_command);
    suite.once(a_wrong_one_is_refused_with_both_sides_named);
    suite.each(&formats(), an_app_loses_its_old_payload);
    suite.each(&STATIC[..1], a_stripped_app_in_either_layout_will_do);
    suite.once(a_released_woc_carries_them_all);
}

fn a_missing_one_names_its_command() -> Attempt {
    let project = Project::new(HELLO);
    // The wovm beside woc is never used for a target that was named.
    for target in [Target::HOST, Target::Js] {
        let mut build = project.woc("build");
        build.args(["--target", target.name()]).env("WO_STUBS", project.path("none"));
        build.run().fails(2, &[target.name(), "cargo xtask stubs"]);
    }
    let alone = project.write_executable("alone/woc", &fs::read(program("woc")).unwrap());
    Command::new(alone)
        .arg("build")
        .arg(project.path("demo"))
        .env_remove("WO_STUBS")
        .run()
        .fails(2, &["alone/wovm", "cargo build"]);
    project.woc("build").args(["--runtime", "absent"]).run().fails(2, &["absent", "--runtime"]);
    project.woc("build").args(["--target", "linux-x46"]).run().fails(2, &["linux-x64"]);
    assert!(!project.path("demo/target").exists());
    Ok(())
}

fn a_wrong_one_is_refused_with_both_sides_named() -> Attempt {
    require_every_stub()?;
    let project = Project::new(HELLO);
    let build = |stub: &std::path::Path, target: Target| {
        project.woc("build").args(["--target", target.name(), "--runtime"]).arg(stub).run()
    };
    for pair in Target::ALL[..6].windows(2) {
        build(&stub_for(pair[0])?, pair[1]).fails(2, &[pair[0].name(), pair[1].name()]);
    }
    build(&project.path("demo/main.wo"), Target::HOST).fails(2, &["not an executable"]);
    build(&program("woc"), Target::HOST).fails(2, &["not wovm"]);
    build("/bin/sh".as_ref(), Target::HOST).fails(2, &["not wovm"]);

    let stub = fs::read(stub_for(Target::HOST)?).unwrap();
    let marker = stub.windows(16).position(|window| window == Marker::magic()).unwrap();
    let altered = |offset: usize, field: &[u8]| {
        let mut bytes = stub.clone();
        bytes[marker + offset..][..field.len()].copy_from_slice(field);
        build(&project.write("altered", bytes), Target::HOST)
    };
    altered(16, &[77]).fails(2, &["version 77", &format!("version {}", wo_format::payload::VERSION)]);
    altered(24, &[0xab; 8])
        .fails(2, &["abababababababab", &format!("{:016x}", wo_format::abi_fingerprint())]);
    Ok(())
}

fn an_app_loses_its_old_payload(flavour: Flavour) -> Attempt {
    let (old, new) = (Project::with_asset(SHOW_ASSETS, noise(100_000)), Project::new(HELLO));
    let again = new.path("again");
    new.build_command(flavour, &again)?.arg("--runtime").arg(old.build(flavour)?).succeeds();
    assert!(
        fs::read(again).unwrap() == fs::read(new.build(flavour)?).unwrap(),
        "it differs from one on the bare stub"
    );
    Ok(())
}

fn a_stripped_app_in_either_layout_will_do(flavour: Flavour) -> Attempt {
    let (old, new) = (Project::with_asset(SHOW_ASSETS, noise(100_000)), Project::new(HELLO));
    let mut stub = old.build(flavour)?;
    tool("strip")?.arg(&stub).succeeds();
    let old_size = fs::metadata(&stub).unwrap().len();
    for (step, flavour) in [flavour, APPENDED[1], flavour].into_iter().enumerate() {
        let app = new.path(&format!("app{step}"));
        new.build_command(flavour, &app)?.arg("--runtime").arg(&stub).succeeds();
        flavour.start(&app)?.run().prints("hello\n");
        assert!(fs::metadata(&app).unwrap().len() < old_size - 90_000);
        stub = app;
    }
    Ok(())
}

fn a_released_woc_carries_them_all() -> Attempt {
    require_every_stub()?;
    let project = Project::new(HELLO);
    let released = project.path("released/woc");
    wo_packager::carry_stubs(&program("woc"), Target::HOST, &stub_directory(), &Target::ALL, &released)
        .unwrap();
    let alone = |args: &[&str]| {
        Command::new(&released).args(args).env_clear().current_dir(project.path("")).succeeds()
    };
    assert_eq!(alone(&["targets"]).matches("inside woc").count(), 8);
    alone(&["build", "demo", "--target", "all", "-o", "carried"]);
    project.woc("build").args(["--target", "all", "-o", "found"]).succeeds();
    let manifest =
        |directory: &str| fs::read_to_string(project.path(directory).join("manifest.json")).unwrap();
    assert_eq!(manifest("carried"), manifest("found"));
    Ok(())
}
