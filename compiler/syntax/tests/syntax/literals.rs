use wo_syntax::FileId;

use crate::{expr, parse};

#[test]
fn numbers() {
    expr("[42, 1_000, 0xFF, 0b101, 0x1e, 007]", "[42, 1000, 255, 5, 30, 7]");
    expr("[0xFFFF_FFFF_FFFF_FFFF, -9223372036854775808]", "[-1, -9223372036854775808]");
    expr("[1.5, 2e9, 1.0e-3, 1e+3, -0.0, 1_0.2_5]", "[1.5, 2000000000.0, 0.001, 1000.0, -0.0, 10.25]");
    expr("0x1e+3", "(30 + 3)");
    expr("1.f()", "1.f()");
}

#[test]
fn a_decimal_above_the_greatest_int_wraps_with_a_warning() {
    let outcome = parse("const X = 18446744073709551615");
    assert_eq!((outcome.codes().as_str(), outcome.flat().as_str()), ("W207@1:11", "const X = -1"));
}

#[test]
fn escapes() {
    expr(r#""\n\t\r\0\\\"\'\$\x41\xff\u{e9}""#, r#""\n\t\r\x00\\\"\'$A\xff\xc3\xa9""#);
    expr(r#"'a"b -- $c \${d} {{e}}'"#, r#""a\"b -- $c \${d} {{e}}""#);
    expr(r#""a\\""#, r#""a\\""#);
}

#[test]
fn holes_hold_braces_and_quotes() {
    expr(r#""a${b + 1}${C { d: "}" }.d}e""#, r#""a${(b + 1)}${C { d: "}" }.d}e""#);
    expr(r#""${f("${g('x')}")}""#, r#""${f("${g("x")}")}""#);
    expr(r#""${m[\"k\"]}""#, r#""${m["k"]}""#);
}

#[test]
fn backtick_literals_are_raw_and_lose_their_margin() {
    expr(r"`  a\n $ }} `", r#""  a\\n $ }} ""#);
    expr("`\n    a\n\n      b\n  \n    `", r#""a\n\n  b\n\n""#);
    expr("`a\n  b`", r#""a\n  b""#);
    expr("`\n\n  a`", r#""\na""#);
    expr("`\n    a\n  ${b} c\n`", r#""  a\n${b} c\n""#);
    expr("`<p>{{ C { a: D {}}.a }}</p>`", r#""<p>${esc("${C { a: D { } }.a}")}</p>""#);
    expr("`\n  ${f(\n`\n    x`)}`", r#""${f("x")}""#);
}

#[test]
fn the_lexer_keeps_comments() {
    let text = "#!woc\na -- one\n\"-- none\"\n--two";
    let lexed = wo_syntax::lexer::lex(FileId(0), text, &[], &mut Vec::new());
    let comments: Vec<&str> = lexed.comments.iter().map(|comment| &text[comment.range()]).collect();
    assert_eq!(comments, ["#!woc", "-- one", "--two"]);
}
