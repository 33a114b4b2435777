//! Programs that are large in ordinary ways build, and give the right answer. `cargo xtask fuzz growth` times them.

use crate::folder::{Folder, each};

const LINES: usize = 5_000;

/// `zero` is 0, which the optimiser cannot know.
fn program(declarations: &str, body: &str) -> Folder {
    Folder::program(&format!(
        "{declarations}\nfn main(args: multi Text) {{\nlet zero = len(args)\n{body}\n}}\n"
    ))
}

fn sum_to(count: usize) -> usize {
    count * (count + 1) / 2
}

#[test]
fn a_chain_of_else_ifs() {
    let arms = each(LINES, |n| format!(" else if n == {n} {{ return {} }}", 3 * n));
    let triple = format!("fn triple(n: Int) -> Int {{\nif n == 0 {{ return 0 }}{arms}\nreturn -1\n}}");
    program(&triple, &format!("for n in [1, 2500, {LINES}, {LINES} + 1] {{ print_int(triple(n + zero)) }}"))
        .prints_on_both_engines(&format!("3\n7500\n{}\n-1\n", 3 * LINES));
}

#[test]
fn a_switch_over_many_variants() {
    let variants = each(2_000, |n| format!(" | Op{n}(n: Int)"));
    let arms = each(2_000, |n| format!("case Op{n}(n): n + {n}\n"));
    let value = format!("fn value(op: Op) -> Int {{\nreturn switch op {{\n{arms}default: -1\n}}\n}}");
    let body = "for op in [Op0, Op1(zero), Op2000(zero + 1)] { print_int(value(op)) }";
    program(&format!("type Op = Op0{variants}\n{value}"), body).prints_on_both_engines("-1\n1\n2001\n");
}

#[test]
fn a_chain_of_additions() {
    let terms = each(10_000, |n| format!(" + one * {n}"));
    program("", &format!("let one = zero + 1\nprint_int(zero{terms})"))
        .prints_on_both_engines(&format!("{}\n", sum_to(10_000)));
}

#[test]
fn a_chain_of_joins() {
    let pieces = each(LINES, |n| format!(" .. digit .. \"<{n}>\""));
    program("", &format!("let digit = \"${{zero}}\"\nprint(\"\"{pieces})"))
        .prints_on_both_engines(&(each(LINES, |n| format!("0<{n}>")) + "\n"));
}

#[test]
fn a_literal_of_ten_thousand_elements() {
    let elements = each(10_000, |n| format!("\"the text number {n}\", "));
    program("", &format!("for text in [{elements}] {{ print(text) }}"))
        .prints_on_both_engines(&each(10_000, |n| format!("the text number {n}\n")));
}

#[test]
fn a_long_function_whose_locals_own_memory() {
    let lines = each(LINES / 2, |n| format!("let x{n} = \"${{zero}} and then {n}\"\nprint(x{n})\n"));
    program("", &lines).prints_on_both_engines(&each(LINES / 2, |n| format!("0 and then {n}\n")));
}

#[test]
fn a_long_function_with_many_ways_out() {
    let lines = each(LINES / 2, |n| format!("let x{n} = [wanted]\nif x{n}[0] == {n} {{ return -{n} }}\n"));
    let find = format!("fn find(wanted: Int) -> Int {{\n{lines}return 0\n}}");
    program(&find, "for n in [1, 2000, 9999] { print_int(find(n + zero)) }")
        .prints_on_both_engines("-1\n-2000\n0\n");
}

/// So many that bytecode estimates their lifetimes, and machine code keeps them in the frame.
#[test]
fn values_that_live_round_a_loop_and_into_a_handler() {
    const COUNT: usize = 400;
    let lets = each(COUNT, |n| {
        format!("let i{n} = zero + {n}\nlet f{n} = float(i{n})\nlet t{n} = repeat(\"x\", i{n})\n")
    });
    let turns = each(COUNT, |n| {
        format!("let u{n} = [i{n}]\nif i{n} > turn - 1 {{ sum += u{n}[0] + trunc(f{n}) + len(t{n}) }}\n")
    });
    let totals = each(COUNT, |n| format!("sum += i{n} + len(t{n})\n"));
    let body = format!(
        "let sum = 0\n{lets}try {{\nfor turn in range(0, 3) {{\n{turns}print_int(sum / (1 - turn))\n}}\n\
         }} catch (e) {{\n{totals}print_int(sum)\n}}"
    );
    let (folder, expected) = (program("", &body), format!("{}\n{}\n", 3 * sum_to(COUNT), 8 * sum_to(COUNT)));
    for engine in crate::folder::ENGINES {
        folder.woc(&["run", "--audit", "--engine", engine]).prints(&expected);
    }
}

/// Each trap loses a different set of them, so machine code keeps a ledger.
#[test]
fn values_that_move_one_by_one_between_traps() {
    const COUNT: usize = 1_000;
    let lets = each(COUNT, |n| format!("let x{n} = [{n}]\n"));
    let moves = each(COUNT, |n| format!("push(all, x{n})\nsum += 0 / (stop - {n})\n"));
    let body = format!(
        "for stop in [1, 500, {COUNT}, zero] {{\nlet all: multi multi Int = []\nlet sum = 0\n\
         try {{\n{lets}{moves}}} catch {{ sum = -1 }}\nprint(\"${{len(all)}} ${{sum}}\")\n}}"
    );
    let (folder, expected) = (program("", &body), format!("1 -1\n500 -1\n{COUNT} -1\n{COUNT} 0\n"));
    for engine in crate::folder::ENGINES {
        folder.woc(&["run", "--audit", "--engine", engine]).prints(&expected);
    }
}

#[test]
fn many_narrowed_fields_across_many_calls() {
    const COUNT: usize = 3_000;
    let fields = each(COUNT, |n| format!("f{n}: ?Int = {n}\n"));
    let class = format!("class Wide {{\n{fields}sum: Int = 0\nfn add(n: Int) {{ self.sum += n }}\n}}");
    let tests = each(COUNT, |n| format!("if wide.f{n} == nil {{ return }}\n"));
    let calls = each(COUNT, |n| format!("wide.add(wide.f{n})\n"));
    program(&class, &format!("let wide = Wide {{}}\n{tests}{calls}print_int(wide.sum + zero)"))
        .prints_on_both_engines(&format!("{}\n", sum_to(COUNT)));
}

#[test]
fn five_thousand_files() {
    let folder = program("fn step0(n: Int) -> Int { return n }", "print_int(step5000(zero))");
    for n in 1..=5_000 {
        let step = format!("fn step{n}(n: Int) -> Int {{ return step{}(n + {n}) }}\n", n - 1);
        folder.write(&format!("step{n}.wo"), step);
    }
    folder.prints_on_both_engines(&format!("{}\n", sum_to(5_000)));
}
