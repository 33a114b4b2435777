//! Finding and reading sources.

use crate::{Folder, HELLO};

#[test]
fn discovery_is_sorted_and_skips_what_is_not_source() {
    let skipped =
        [".hidden.wo", ".git/a.wo", "target/a.wo", "data/a.wo", "lib/node_modules/a.wo", "notes.txt"];
    let folder = Folder::program(HELLO);
    for name in skipped.into_iter().chain(["z.wo", "lib/b.wo", "data.wo"]) {
        folder.write(name, "~");
    }
    let found = ["data.wo:1:1: error WO-E001", "lib/b.wo:1:1: error WO-E001", "z.wo:1:1: error WO-E001"];
    assert_eq!(folder.woc(&["check"]).headlines(), found);
}

#[test]
fn one_file_is_compiled_alone() {
    let folder = Folder::with(&[("data/a.wo", HELLO), ("data/b.wo", "~")]);
    assert_eq!(folder.woc(&["run", "data/a.wo"]).output(), "hello\n");
    folder.woc(&["run", "data"]).fails(1, &["b.wo:1:1"]);
}

#[test]
fn a_file_of_any_name_is_a_source_unless_it_is_too_large() {
    let folder = Folder::with(&[("script", &format!("#!/usr/bin/env -S woc run\n{HELLO}"))]);
    assert_eq!(folder.woc(&["run", "script"]).output(), "hello\n");
    std::fs::File::create(folder.path("huge")).unwrap().set_len(257 << 20).unwrap();
    folder.woc(&["run", "huge"]).fails(2, &["larger than 256 MiB"]);
}

#[test]
fn a_project_may_be_named_like_a_source() {
    let folder = Folder::with(&[("lib.wo/main.wo", "test \"passes\" { assert true }")]);
    assert!(folder.woc(&["test", "lib.wo"]).output().contains("1 passed"));
}

#[test]
fn paths_may_hold_spaces_and_accents() {
    let folder = Folder::with(&[(
        "mes outils/été 1.wo",
        "\u{feff}#!/usr/bin/env woc\r\nfn main() {\r\n\tprint(\"é\")\r\n}",
    )]);
    assert_eq!(folder.woc(&["run", "mes outils"]).output(), "é\n");
}

#[test]
fn another_encoding_is_named() {
    let folder = Folder::with(&[]);
    let wide =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for text in [HELLO.to_owned(), format!("\u{feff}{HELLO}")] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            folder.write("main.wo", wide(&text, order));
            folder.woc(&["check"]).fails(1, &["main.wo:1:1", "UTF-16, not UTF-8"]);
        }
    }
    folder.write("main.wo", b"fn main() {\n  print(\"caf\xe9\")\n}");
    folder.woc(&["check"]).fails(1, &["main.wo:2:13", "not UTF-8", "0xE9"]);
    folder.write("wo.toml", b"name = \"caf\xe9\"");
    folder.woc(&["check"]).fails(2, &["wo.toml", "not UTF-8"]);
}

#[test]
fn a_path_without_a_program_says_what_to_do() {
    let folder = Folder::with(&[]);
    folder.woc(&["check"]).fails(2, &["no `.wo` file", "woc new"]);
    folder.woc(&["run", "absent.wo"]).fails(2, &["cannot read `absent.wo`", "woc new"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_only_a_broken_source_matters() {
    use std::os::unix::fs::symlink;
    let folder = Folder::with(&[("app/main.wo", "use lib\nfn main() { hello() }")]);
    folder.write("shared/lib.wo", HELLO.replace("fn main", "pub fn hello"));
    for (link, target) in
        [("lib", "../shared"), ("loop", "."), ("result", "nowhere"), (".#main.wo", "nowhere")]
    {
        symlink(target, folder.path("app").join(link)).unwrap();
    }
    assert_eq!(folder.woc(&["run", "app"]).output(), "hello\n");
    symlink("nowhere", folder.path("app/gone.wo")).unwrap();
    folder.woc(&["run", "app"]).fails(2, &["gone.wo"]);
}

#[test]
fn the_deepest_nesting_compiles_and_deeper_is_refused() {
    let nested = |depth: usize| {
        let (open, close) = ("if n > 0 {\n".repeat(depth / 2), "}\n".repeat(depth / 2));
        let sum = format!("{}n{}", "(1 + ".repeat(depth / 2), ")".repeat(depth / 2));
        Folder::program(&format!(
            "fn main(args: multi Text) {{\nlet n = 1 + len(args)\n{open}print_int({sum})\n{close}}}"
        ))
    };
    assert_eq!(nested(990).woc(&["run"]).output(), "496\n");
    nested(100_000).woc(&["run"]).fails(1, &["WO-E402", "1000 deep"]);
}
