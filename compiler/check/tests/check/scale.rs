//! Long chains must not recurse, and nested loops must not multiply the work.

use crate::expect_marks;

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn chains_of_ten_thousand_links() {
    let branches = repeated(10_000, |i| format!("if n == {i} {{ return {i} }} else "));
    let (sum, text, all) = (" + n".repeat(10_000), " .. 't'".repeat(10_000), " and n > 0".repeat(10_000));
    expect_marks(&format!(
        "fn f(n: Int) -> Int {{ print(''{text})\n assert true{all}\n {branches} {{ return n{sum} }} }}"
    ));
}

#[test]
fn declarations_that_each_need_the_next() {
    let link = |i| {
        let next = i + 1;
        format!(
            "const C{i} = C{next} + 1\ntypedef R{i} = {{ r: R{next} }}\nfn f{i}(mut n: ?Int) {{ f{next}(n) }}\n"
        )
    };
    let last = "const C10000 = 0\ntypedef R10000 = { n: Int }\nfn f10000(mut n: ?Int) { n = nil }\n";
    expect_marks(&format!("{}{last}fn g(n: Int) {{ f0(n) }} -- E201", repeated(10_000, link)));
}

#[test]
fn nested_loops_that_each_undo_a_narrowing() {
    let open = repeated(60, |i| {
        format!("let x{i} = parse_int('')\nif x{i} == nil {{ return }}\nwhile now() > 0 {{\n")
    });
    let close = repeated(60, |i| format!("x{} = nil\n}}\n", 59 - i));
    expect_marks(&format!("fn f() {{\n{open}print_int(x0 + 1) -- E211\n{close}}}"));
}
