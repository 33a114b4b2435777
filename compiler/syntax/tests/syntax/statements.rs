use crate::{body, expr, file, parse_with};

#[test]
fn statements_end_at_a_newline_a_semicolon_or_a_brace() {
    body("let a = 1; let b: ?Int = nil;;\nif a { return }", "let a = 1; let b: ?Int = nil; if a { return }");
    body("return\na", "return; a");
    body("a.b[0] %= 2; a /= 1", "a.b[0] %= 2; a /= 1");
    body("{ a }", "{ a }");
}

#[test]
fn branches_and_loops() {
    body("if a {}\nelse if b {}\n\nelse { c }", "if a {} else if b {} else { c }");
    body("if a {} else {}\nif b {}", "if a {} else {}; if b {}");
    body("do { break }\nwhile a\nwhile b { continue }", "do { break } while a; while b { continue }");
    body("for k, v in take m {}", "for k, v in take m {}");
    body("while a\n{\n}", "while a {}");
}

#[test]
fn assertions() {
    body("assert a == b", "assert (a == b)");
    body("assert (a) or b otherwise abort \"why\"", "assert (a or b) otherwise abort \"why\"");
    body("assert(a) otherwise abort(why)", "assert a otherwise abort why");
    body(
        "assert -a < 0; assert [1] == b; assert not c",
        "assert ((-a) < 0); assert ([1] == b); assert (not c)",
    );
    body("assert(a, \"a user's function\")", r#"assert(a, "a user\'s function")"#);
    body("abort \"a\" .. b", "abort((\"a\" .. b))");
}

#[test]
fn switches() {
    body(
        "switch take e { case A, B: a()  case C(x, y): b(); c()\n default: return case U.D(_): case -1, 'x', U.E: }",
        "switch take e { case A, B: a(); case C(x, y): b(); c(); default: return; case U.D(_): case -1, \"x\", U.E: }",
    );
    expr("f(switch a {\ncase 1:\n b\n -c\n})", "f(switch a { case 1: b; (-c) })");
    body("switch a {\ncase 1: if b {}\nelse: { c }\n}", "switch a { case 1: if b {}; default: c }");
}

#[test]
fn try_and_catch() {
    expr("try a + 1 catch (e) nil", "try { (a + 1) } catch (e) { nil }");
    body("try {}\ncatch (e) {}", "try {} catch (e) {}");
    expr("try C {} catch (e) return -1", "try { C { } } catch (e) { return -1 }");
    expr("try try a catch (e) b catch (f) (c)", "try { try { a } catch (e) { b } } catch (f) { c }");
    body("if try a catch (e) b { c }", "if try { a } catch (e) { b } { c }");
}

#[test]
fn directives_filter_tokens_and_nest() {
    let text = "const X =\n#if A\n#if B\n1\n#else\n2\n#end\n#else\n#if B\n3\n#else 4 #end\n#end";
    for (flags, value) in [(&["A", "B"][..], 1), (&["A"], 2), (&["B"], 3), (&[], 4)] {
        let outcome = parse_with(text, flags);
        assert_eq!((outcome.codes(), outcome.flat()), (String::new(), format!("const X = {value}")));
    }
    file("const X = `\n#if A\n`\n-- #end", r##"const X = "#if A\n""##);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let plain = "-- note\nfn f() {\n  let a = `\n    x\n      y\n  `\n  g(a)\n}\n";
    let saved = [
        format!("\u{feff}#!/usr/bin/env woc\n{plain}"),
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.trim_end().to_owned(),
    ];
    for text in saved {
        file(&text, r#"fn f() { let a = "x\n  y\n"; g(a) }"#);
    }
}
