//! No input makes the parser panic, hang or overflow its stack.

use wo_syntax::ast::MAX_NESTING;
use wo_syntax::diagnostic::Colour;

use crate::parse;

fn on_stack(size: usize, test: fn()) {
    std::thread::Builder::new().stack_size(size).spawn(test).unwrap().join().unwrap();
}

#[test]
fn long_chains_need_no_stack() {
    on_stack(256 << 10, || {
        for link in [" + a * b", " .. a", " and a == b", " or a.b(c)", " ?? a"] {
            assert_eq!(parse(&format!("const X = a{}", link.repeat(10_000))).codes(), "");
        }
        assert_eq!(parse(&format!("fn f() {{ if a {{}}{} }}", " else if a {}".repeat(10_000))).codes(), "");
    });
}

#[test]
fn nesting_past_the_limit_is_refused_once() {
    on_stack(wo_syntax::STACK_SIZE, || {
        let shapes = [
            ("(", ")"),
            ("[", "]"),
            ("f(", ")"),
            ("not ", ""),
            ("", ".b"),
            ("", " == b"),
            ("\"${", "}\""),
            ("if a {\n", "\n}"),
            ("try ", " catch (e) b"),
            ("C { a: ", "}"),
        ];
        for (before, after) in shapes {
            let nest =
                |depth| parse(&format!("fn f() {{\n{}a{}\n}}", before.repeat(depth), after.repeat(depth)));
            assert_eq!(nest(MAX_NESTING - 5).codes(), "", "{before}{after}");
            let codes = nest(20 * MAX_NESTING).codes();
            assert!(codes.starts_with("E402") && !codes.contains(' '), "{before}{after}: {codes:.99}");
        }
        let wrapped =
            format!("const X = {}a{}", "(".repeat(100), format!("{})", ".b".repeat(100)).repeat(100));
        assert!(parse(&wrapped).codes().starts_with("E402"));
        assert!(
            parse(&format!("fn f(a: {}Int) {{}}", "multi ".repeat(20 * MAX_NESTING)))
                .codes()
                .starts_with("E402")
        );
    });
}

#[test]
fn mangled_programs_are_reported_and_rendered() {
    const PROGRAM: &str = include_str!("../../../../tests/bench/pricing/main.wo");
    let pieces = "{ } ( ) [ ] \" ' ` ${ {{ }} \\ \n \r \t #if #else #end é 😀 \u{200b} \0 -- , : ; . = ? @ < >> 0x 1e /* \
                  fn class type case default switch try catch else if assert select insert on pub use test";
    let pieces: Vec<&str> = pieces.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1_500 {
        let mut text = PROGRAM[..random.usize(1..PROGRAM.len())].to_owned();
        for _ in 0..random.usize(1..12) {
            let start = text.floor_char_boundary(random.usize(0..=text.len()));
            let end = text.floor_char_boundary(start + random.usize(0..8));
            text.replace_range(start..end, &format!("{} ", pieces[random.usize(..pieces.len())])[..]);
        }
        let outcome = parse(&text);
        assert!(
            !outcome.dump.contains("<error>") && !outcome.damaged || !outcome.diagnostics.is_empty(),
            "{text}"
        );
        for diagnostic in &outcome.diagnostics {
            assert!(diagnostic.render(&outcome.sources, Colour::Plain).starts_with("main.wo:"));
        }
    }
}
