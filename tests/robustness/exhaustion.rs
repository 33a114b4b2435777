//! Running out of memory or stack is a trap like any other, and never a crash.

use crate::folder::{ENGINES, Folder};

const PROGRAM: &str = include_str!("exhaustion.wo");

#[test]
fn running_out_of_memory_traps_and_can_be_caught() {
    let folder = Folder::program(PROGRAM);
    for app in ENGINES.map(|engine| folder.build(engine)) {
        let capped = |what, catches| folder.shell("ulimit -v 102400; exec \"$@\"", &app, &[what, catches]);
        for what in ["multi", "map", "text", "chain", "shared"] {
            capped(what, "0").fails(1, &[&format!("trap 4 in grow_{what}"), "out of memory"]);
            capped(what, "2").prints("caught 4\ncaught 4\n500000\n");
        }
        // The trap does not free cycles, so the handler runs while memory is still full.
        capped("cycles", "0").fails(1, &["trap 4 in grow_shared", "out of memory"]);
        capped("cycles", "1").prints("caught 4\n");
    }
}

#[test]
fn endless_recursion_traps_whatever_the_system_allows() {
    let folder = Folder::program(PROGRAM);
    for app in ENGINES.map(|engine| folder.build(engine)) {
        for cap in ["true", "ulimit -s 128", "ulimit -v 102400"] {
            let capped = |what, catches| folder.shell(&format!("{cap}; exec \"$@\""), &app, &[what, catches]);
            capped("deep", "0").prints("100000\n");
            capped("endless", "0").fails(1, &["trap 3 in descend", "nested too deeply"]);
            capped("endless", "2").prints("caught 3\ncaught 3\n500000\n");
        }
    }
}

#[test]
fn a_huge_name_or_message_needs_no_copy_for_the_system() {
    let folder = Folder::program(
        "use fs
fn main() {
  if not fs.exists(repeat(\"x\", 200_000_000)) { print(\"absent\") }
  abort(repeat(\"x\", 105_000_000))
}",
    );
    for app in ENGINES.map(|engine| folder.build(engine)) {
        let script = "ulimit -v 307200; \"$@\" 2> report || echo $?; head -c 30 report";
        folder.shell(script, &app, &[]).prints("absent\n1\ntrap 8 in main at line 4: xxxx");
    }
}
