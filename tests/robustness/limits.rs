//! The rows of `docs/limits.md`: each works at its limit, and is refused by name just past it.

use std::fs::File;

use crate::folder::{ENGINES, Folder, HELLO, each};

const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// Pads a file with zeros that take no room on the disk.
fn stretch(folder: &Folder, name: &str, size: u64) {
    File::options().append(true).create(true).open(folder.path(name)).unwrap().set_len(size).unwrap();
}

#[test]
fn the_size_of_a_source_file() {
    let folder = Folder::program(&format!("{HELLO}-- the rest is a comment"));
    stretch(&folder, "main.wo", 256 * MIB);
    folder.woc(&["run"]).prints("hello\n");
    stretch(&folder, "main.wo", 256 * MIB + 1);
    folder.woc(&["run"]).fails(2, &["main.wo", "256 MiB"]);
}

#[test]
fn the_size_of_a_manifest() {
    let folder = Folder::program(HELLO);
    stretch(&folder, "wo.toml", 256 * MIB + 1);
    folder.woc(&["run"]).fails(2, &["wo.toml", "256 MiB"]);
}

#[test]
fn the_text_that_constants_join() {
    // The doublings make 2 + 4 + … + 2^27 bytes, which is two short of the limit.
    let doublings = each(27, |n| format!("const C{n} = C{0} .. C{0}\n", n - 1));
    let joining = |last: &str| {
        let main = "fn main() { print_int(SIZE) }";
        Folder::program(&format!("const C0 = \"x\"\n{doublings}const SIZE = len(C27) + len({last})\n{main}"))
    };
    joining("C0 .. C0").woc(&["run"]).prints(&format!("{}\n", 128 * MIB + 2));
    joining("C0 .. C1").woc(&["run"]).fails(1, &["WO-E402", "`SIZE`", "256 MiB"]);
    joining(&format!("C27{}", " .. C27".repeat(1000))).woc(&["run"]).fails(1, &["WO-E402", "256 MiB"]);
}

/// `nest` gives a program that prints 1, with so many levels inside the `around` that it has in any case.
#[track_caller]
fn nests_to_the_limit(around: usize, nest: impl Fn(usize) -> String) {
    Folder::program(&nest(1000 - around)).prints_on_both_engines("1\n");
    Folder::program(&nest(1001 - around)).woc(&["run"]).fails(1, &["WO-E402", "1000 deep"]);
}

#[test]
fn the_nesting_of_expressions() {
    nests_to_the_limit(2, |depth| {
        let (open, close) = ("(".repeat(depth), " * one)".repeat(depth));
        format!(
            "fn main(args: multi Text) {{\nlet one = len(args) + 1\nlet n = {open}one{close}\nprint_int(n)\n}}"
        )
    });
}

#[test]
fn the_nesting_of_blocks() {
    nests_to_the_limit(2, |depth| {
        let (open, close) = ("while n == 0 {\n".repeat(depth), "}\n".repeat(depth));
        format!("fn main(args: multi Text) {{\nlet n = len(args)\n{open}n = 1\n{close}print_int(n)\n}}")
    });
}

#[test]
fn the_nesting_of_types() {
    nests_to_the_limit(2, |depth| {
        format!(
            "fn main() {{\nlet deep: {}Int = [[]]\nprint_int(len(clone(deep)))\n}}",
            "multi ".repeat(depth)
        )
    });
}

#[test]
fn the_registers_of_a_function() {
    // A call takes two registers besides its arguments, and one for its result. Unoptimised, it is not inlined.
    let calling = |count: usize| {
        let (params, args) = (each(count, |n| format!("p{n}: Int, ")), each(count, |n| format!("{n}, ")));
        Folder::program(&format!(
            "fn last({params}) -> Int {{ return p{count} }}\nfn main() {{ print_int(last({args})) }}"
        ))
    };
    for engine in ENGINES {
        let run = ["run", "--no-optimise", "--engine", engine];
        calling(65_533).woc(&run).prints("65533\n");
        calling(65_534).woc(&run).fails(1, &["WO-E401", "65536 registers"]);
    }
}

#[test]
fn more_arguments_than_a_return_instruction_can_pop() {
    let (params, args) = (each(9000, |n| format!("p{n}: Int, ")), each(9000, |n| format!("{n}, ")));
    let folder = Folder::program(&format!(
        "interface Wide {{ fn last({params}) -> Int }}\n\
         class One {{ n: Int, fn last({params}) -> Int {{ return p9000 / self.n }} }}\n\
         fn main() {{\nlet all: multi Wide = [One {{ n: 1 }}, One {{ n: 0 }}]\n\
         for wide in all {{ try {{ print_int(wide.last({args})) }} catch (e) {{ print_int(e.code) }} }}\n}}"
    ));
    for engine in ENGINES {
        folder.woc(&["run", "--no-optimise", "--engine", engine]).prints("9000\n1\n");
    }
}

#[test]
fn the_size_of_an_asset() {
    let folder = Folder::program("use assets\nfn main() { print(assets.list()[0]) }");
    let build = ["build", "--asset", "vast", "-o", "app"];
    stretch(&folder, "vast", 2 * GIB);
    folder.woc(&build).succeeds();
    folder.run(folder.path("app"), &[]).prints("vast\n");
    stretch(&folder, "vast", 2 * GIB + 1);
    folder.woc(&build).fails(2, &["vast", "2 GiB"]);
}

#[test]
fn the_size_of_a_file_that_is_read_whole() {
    let folder = Folder::program(HELLO);
    stretch(&folder, "vast", 5 * GIB + 1);
    let commands: [&[&str]; 4] = [
        &["inspect", "vast"],
        &["verify", "vast"],
        &["extract", "vast", "-o", "out"],
        &["build", "--runtime", "vast"],
    ];
    for command in commands {
        folder.woc(command).fails(2, &["vast", "5 GiB"]);
    }
}

#[test]
fn the_nesting_of_json() {
    let folder = Folder::program(
        r#"use json
class Link { next: ?Link }
fn main() {
  for depth in [1000, 1001] {
    let text = repeat("{\"next\":", depth) .. "null" .. repeat("}", depth)
    print("${(json.decode(text) as Link) != nil}")
    let chain = Link {}
    for level in range(1, depth) { chain = Link { next: chain } }
    try { print("${json.encode(chain) == text}") } catch (e) { print("${e.code == Error.STACK}: too deep") }
  }
}"#,
    );
    folder.prints_on_both_engines("true\ntrue\nfalse\ntrue: too deep\n");
}
