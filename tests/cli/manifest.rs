//! `wo.toml`.

use crate::{Folder, HELLO};

fn with_manifest(manifest: &str) -> Folder {
    Folder::with(&[("main.wo", HELLO), ("wo.toml", manifest)])
}

#[test]
fn the_program_sees_its_name_and_version_however_the_file_was_saved() {
    let plain = "name = \"café tool\"\nversion = \"1.2.3\"\n[runtime]\nwo = \">= 0.1\"\n";
    for manifest in [plain.to_owned(), format!("\u{feff}{}", plain.replace('\n', "\r\n").trim_end())] {
        let folder = with_manifest(&manifest);
        folder.write("main.wo", "use env\nfn main() { print(\"${env.name()} ${env.version()}\") }");
        assert_eq!(folder.woc(&["run"]).output(), "café tool 1.2.3\n");
    }
}

#[test]
fn an_unknown_key_names_the_nearest() {
    with_manifest("name = \"a\"\nverison = \"1\"")
        .woc(&["check"])
        .fails(2, &["wo.toml:2:1", "`verison`", "`version`"]);
    with_manifest("[biuld]").woc(&["check"]).fails(2, &["did you mean `build`"]);
    with_manifest("[build]\nasset = []").woc(&["check"]).fails(2, &["did you mean `assets`"]);
    with_manifest("assets = []").woc(&["check"]).fails(2, &["under `[build]`"]);
    with_manifest("[windows]\nname = \"a\"").woc(&["check"]).fails(2, &["at the top"]);
}

#[test]
fn a_bad_value_names_its_key_and_place() {
    let faults = [
        ("version = 1.0", "wo.toml:1:11: `version` must be text"),
        ("name = \"../up\"", "`name` must be usable as a file name"),
        ("name = \"open", "wo.toml:1:"),
        ("name =\u{a0}\"a\"", r#"name =\u{a0}"a""#),
        ("build = 1", "must be a table"),
        ("[build]\nassets = [1]", "must be a list"),
        ("[build]\ntargets = [\"amiga\"]", "unknown target `amiga`"),
        ("[windows]\nconsole = \"no\"", "`true` or `false`"),
        ("[runtime]\nwo = \">= 99\"", "asks for version >= 99"),
        ("[runtime]\nwo = \"new\"", "such as"),
    ];
    for (manifest, message) in faults {
        with_manifest(manifest).woc(&["check"]).fails(2, &[message]);
    }
}

#[test]
fn excluded_sources_are_not_compiled() {
    let folder = with_manifest("[build]\nexclude = [\"drafts\", \"*.old.wo\"]");
    folder.write("drafts/a.wo", "?");
    folder.write("lib/b.old.wo", "?");
    assert_eq!(folder.woc(&["run"]).output(), "hello\n");
}
