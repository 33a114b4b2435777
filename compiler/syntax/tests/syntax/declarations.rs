use crate::{file, parse};

#[test]
fn functions_and_types() {
    file(
        "pub fn f(a: ??Int, mut b: multi multi ?net.Conn,\n take c: map<Text, map<Int, ref C>>,\n) -> ?multi Int {}",
        "pub fn f(a: ?Int, mut b: multi multi ?net.Conn, take c: map<Text, map<Int, ref C>>) -> ?multi Int {}",
    );
    file("fn f() { let m: map<Int, map<Int, Int>>= {} }", "fn f() { let m: map<Int, map<Int, Int>> = {} }");
    file("fn f() { let m: map<Int, Int>= {} }", "fn f() { let m: map<Int, Int> = {} }");
}

#[test]
fn classes() {
    file(
        "@table(name: \"c\", index: [a, b])\n@gc\npub class C {\n  a: Int @unique = 1, pub(read) b: Text\n  static const K = 2\n  static fn f() {} fn g() {}\n}",
        "@gc class C { const K = 2; a: Int = 1; pub(read) b: Text; static fn f() {}; fn g() {} }",
    );
    file("type C { a: Int }", "class C { a: Int }");
    file("interface I { fn a() -> Int\n fn b(), fn c() }", "interface I { fn a() -> Int; fn b(); fn c() }");
}

#[test]
fn any_word_names_a_field() {
    for word in [
        "fn", "pub", "const", "static", "on", "policy", "class", "else", "catch", "or", "as", "in", "type",
        "multi",
    ] {
        let members = format!("a: Int = b\n{word}: Int\nc: multi\n{word}: Int");
        file(
            &format!("class C {{\n{members}\n}}"),
            &format!("class C {{ {} }}", members.replace('\n', "; ")),
        );
    }
}

#[test]
fn records_and_unions() {
    file("typedef R = { a: Int, ?b: Text\n ?c: ?Int = 1 }", "typedef R = { a: Int; b: ?Text; c: ?Int = 1 }");
    file(
        "type U =\n | A\n | B(x: Int, y: U,) |\n C\ntype V = D",
        "type U = A | B(x: Int, y: U) | C; type V = D",
    );
}

#[test]
fn imports_constants_and_tests() {
    file(
        "use fs; using shared/my-util -- why\nconst A: Int = 1\ntest \"a\\tb\" { f() }",
        r#"use fs; using shared/my-util; const A: Int = 1; test "a\tb" { f() }"#,
    );
}

#[test]
fn database_declarations_are_skipped_with_a_warning() {
    let outcome = parse(
        "class C {
  service rest \"/c\" { expose: [list, get] }
  a: Int
  policy read anyone
  on update when old.a != new.a
    do set self.b = now()
  b: Int @indexed
  fn f() -> Int in txn { return 1 }
}",
    );
    assert_eq!(outcome.codes(), "W206@2:3 W206@4:3 W206@5:3 W204@7:10 W206@8:17");
    assert_eq!(outcome.flat(), "class C { a: Int; b: Int; fn f() -> Int { return 1 } }");
}
