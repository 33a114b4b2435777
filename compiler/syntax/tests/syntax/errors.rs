//! Each mistake gives one diagnostic, in the right place.

use crate::parse;

/// The line stands in a function, before another mistake that must also be found.
#[track_caller]
fn in_body(line: &str, code: &str, column: u32, mention: &str) {
    let outcome = parse(&format!("fn f() {{\n{line}\nlet fine = 1\nlet = 2\n}}\nfn g() {{}}"));
    assert_eq!(outcome.codes(), format!("{code}@2:{column} E101@{}:5", 3 + line.lines().count()), "{line}");
    let report = outcome.diagnostics[0].render(&outcome.sources, wo_syntax::diagnostic::Colour::Plain);
    assert!(report.contains(mention), "{report}");
    assert!(!outcome.damaged && outcome.flat().ends_with("fn g() {}"), "{line}");
}

#[track_caller]
fn in_file(text: &str, codes: &str) {
    assert_eq!(parse(text).codes(), codes, "{text}");
}

#[test]
fn stray_characters() {
    in_body("let a = 1 ~ 2", "E001", 11, "`~`");
    in_body("let a = $$$b", "E001", 9, "`$`");
    in_body("if !a {}", "E001", 4, "write `not`");
    in_body("let café = 1", "E001", 8, "ASCII");
    in_body("let\u{a0}a = 1", "E001", 4, "U+00A0");
    in_body("print(“a”)", "E001", 7, "straight quotes");
    in_body("# a note's end", "E001", 1, "`--`");
    in_body("// a note's end", "E101", 1, "`--`");
    in_body("if a && b {}", "E101", 6, "write `and`");
}

#[test]
fn broken_literals() {
    for escape in [r"\q", r"\x4", r"\x+1", r"\u41", r"\u{}", r"\u{D800}", r"\u{110000}", r"\é"] {
        in_body(&format!("f(\"{escape}\")"), "E002", 4, "bad escape");
    }
    in_body("print(\"abc)", "E005", 7, "not closed");
    in_body("print(\"abc\ndef\")", "E005", 7, "backticks");
    in_body("print(\"${a\")", "E101", 8, "never closed");
    in_body("print(\"${}\")", "E101", 8, "empty");
    in_body("print(\"${a +}\")", "E101", 13, "expected an expression");
    in_body("print(\"${a b}\")", "E101", 12, "expected `}`");
    for number in ["0x", "0b2", "1e", "12ab", "1e999", "18446744073709551616"] {
        in_body(&format!("f({number})"), "E101", 3, number);
    }
    in_file("fn f() {\n  g(`a\n}\n", "E004@2:5");
    in_file("class C { fn f() { g(\"a) } }", "E005@1:22");
}

#[test]
fn misused_directives() {
    in_file("#if A\nfn f() {}", "E003@1:1");
    in_file("#end", "E003@1:1");
    in_file("#else", "E003@1:1");
    in_file("#if\n#end", "E003@1:1");
    in_file("#if A or B\n#end", "E003@1:1");
    in_file("#if A\n#else\n#else\n#end", "E003@3:1");
    in_file("#if A\n#endif", "E003@2:1");
}

#[test]
fn broken_statements() {
    in_body("print(a", "E101", 8, "to close this `(`");
    in_body("let a = 1 +", "E101", 12, "the end of the line");
    in_body("let a", "E101", 6, "gives it a value");
    in_body("let default = 1", "E101", 5, "keyword");
    in_body("let mut a = 1", "E101", 5, "any local");
    in_body("a b", "E101", 3, "the end of the line");
    in_body("f() = 1", "E101", 1, "cannot be assigned");
    in_body("+ b", "E101", 1, "end the line before");
    in_body("if a = 1 {\n  b()\n} else {\n}", "E101", 6, "`==`");
    in_body("if a == C { b: 1 } {}", "E101", 9, "parentheses");
    in_body("f(mut a)", "E101", 3, "the parameter says");
    in_body("let m = { \"a\": 1 }", "E101", 9, "m[k] = v");
    in_body("let c = C { a: 1 2,\n  b: 3\n}", "E101", 18, "`,` or `}`");
    in_body("switch a { case 1 b\n  case 2: c\n}", "E101", 19, "case A, B");
    in_body("switch a { default: b default: c }", "E101", 23, "the first is here");
    in_body("for (i = 0; i < 1; i++) {\n}", "E101", 5, "range(from, to)");
    in_body("if a return", "E101", 6, "between braces");
    in_body("a--", "W208", 2, "-= 1");
    in_body("a++", "E101", 3, "+= 1");
}

#[test]
fn words_from_other_languages() {
    in_body("var a = 1", "E101", 1, "`let`");
    in_body("if a {} elif (b) {}", "E101", 9, "else if");
    in_body("let a = new C()", "E105", 9, "Name {");
    in_body("let a = cast<Int>(b)", "E105", 9, "trunc");
    in_body("if a instanceof B {}", "E105", 6, "switch");
    in_file("inline fn f() {}\nclass C { inline fn g() {} }", "E103@1:1 E103@2:11");
    in_file("class A extends B {\n  fn f() {}\n}\nclass C implements I {}", "E105@1:9 E105@4:9");
    in_file("class A: B {}", "E105@1:8");
    in_file("class A {\n  override fn f() {\n  }\n  fn g() {}\n}", "E105@2:3");
    in_file("abstract class A {}", "E105@1:1");
}

#[test]
fn an_unbalanced_brace_is_blamed_by_indentation() {
    in_file("fn f() {\n  if a {\n    b()\n  c()\n}\nfn g() { 1 1 }", "E101@2:8 E101@6:12");
    in_file("class C {\n  fn f() {\n    a()\n  fn g() {}\n}", "E101@2:10");
    in_file("class C {\n  a: Int\nclass D {}", "E101@1:9");
    in_file("fn f() {\n  a()\n  }\n  b()\n  c()\n}\nfn g() {}", "E101@4:3");
}

#[test]
fn a_lost_declaration_damages_the_file() {
    for text in
        ["fn f(a) {}", "class C { a Int }", "let x = 1", "fn f() {\n  fn g() {}\n}", "type U = A(Int)"]
    {
        let outcome = parse(text);
        assert!(outcome.damaged && outcome.diagnostics.len() == 1, "{text}: {}", outcome.codes());
    }
}
