use crate::{body, expr};

#[test]
fn precedence_runs_from_or_to_postfix() {
    expr("a or b and c == d ?? e .. f + g * -h.i", "(a or (b and (c == (d ?? (e .. (f + (g * (-h.i))))))))");
    expr("a * b + c .. d ?? e == f and g or h", "(((((((a * b) + c) .. d) ?? e) == f) and g) or h)");
    expr("a | b & c ^ d << e", "(a | (b & c) ^ (d << e))");
    expr("not a == b", "((not a) == b)");
    expr("-a as T", "(-(a as T))");
    expr("json.decode(t) as multi ?T ?? d", "((json.decode(t) as multi ?T) ?? d)");
}

#[test]
fn chains_are_flat_and_parentheses_are_kept_apart() {
    expr("a - b + c - d", "(a - b + c - d)");
    expr("a - (b + c)", "(a - (b + c))");
    expr("a .. b .. c", "(a .. b .. c)");
    expr("a ?? b ?? c", "(a ?? b ?? c)");
    expr("a < b == c", "((a < b) == c)");
    expr("a-b", "(a - b)");
    expr("1..2", "(1 .. 2)");
}

#[test]
fn newlines_continue_after_an_operator_and_inside_brackets() {
    expr("a +\n b", "(a + b)");
    expr("\n a", "a");
    expr("(a\n + b\n)", "(a + b)");
    expr("f(\n a,\n b\n ,\n)", "f(a, b)");
    expr("[\n1,\n2,\n]", "[1, 2]");
    expr("a\n .b()\n -- why\n .c", "a.b().c");
    body("a\n-b\n(c)\n[d]", "a; (-b); c; [d]");
}

#[test]
fn constructors_take_commas_newlines_and_keywords() {
    expr("C {}", "C { }");
    expr("m.C { a: 1, b: 2, }", "m.C { a: 1, b: 2 }");
    expr(
        "C {\n a: 1\n + 2\n b: x\n or: y\n as: z\n else: 1\n catch: 2 }",
        "C { a: (1 + 2), b: x, or: y, as: z, else: 1, catch: 2 }",
    );
    expr("a.default.if", "a.default.if");
}

#[test]
fn a_header_has_no_constructor_except_inside_brackets() {
    body("if a == B { c() }", "if (a == B) { c() }");
    body("while U.A == U.B {}", "while (U.A == U.B) {}");
    body("if (C { a: 1 }).b {}", "if C { a: 1 }.b {}");
    body("for x in [C {}] {}", "for x in [C { }] {}");
    body("if f(C {}) == \"${C {}.a}\" {}", "if (f(C { }) == \"${C { }.a}\") {}");
    body("switch X { default: C {} }", "switch X { default: C { } }");
}

#[test]
fn database_forms() {
    body("insert C { a: 1 }\ndelete self.row", "insert C { a: 1 }; delete self.row");
    expr("select C { a == { 1 }, b in [2] }", "select C {}");
    body("for row in select C { a > 1 } { f() }", "for row in select C {} { f() }");
}

#[test]
fn contextual_words_are_ordinary_names() {
    let words = "self type static multi map ref on from range value test assert insert select delete abort otherwise \
                 inline service policy txn super cast new loop match";
    for word in words.split(' ') {
        let uses = format!(
            "let {word} = 1; {word} = {word}.a; {word}[0] += {word}; {word}.b({word}); {word}(); {word}"
        );
        body(&uses.replace("; ", "\n"), &uses);
        body(
            &format!("if {word} {{}}\nfor {word} in {word} {{}}"),
            &format!("if {word} {{}}; for {word} in {word} {{}}"),
        );
    }
}
