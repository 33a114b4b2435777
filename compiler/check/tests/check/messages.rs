//! A message shows every place involved, and the fix.

use crate::check;

/// The one diagnostic of a program: the code at its other places, and its help.
#[track_caller]
fn places_and_help(text: &str) -> (Vec<String>, String) {
    let checked = check(text);
    let [diagnostic] = &checked.diagnostics[..] else { panic!("{}", crate::rendered(&checked)) };
    let places = diagnostic.related.iter().map(|related| checked.sources.text(related.span).to_owned());
    (places.collect(), diagnostic.help.join("\n"))
}

#[test]
fn a_misspelling_gets_the_nearest_name() {
    for (text, nearest) in [
        ("fn f(total: Int) { print_int(totl) }", "total"),
        ("fn f() { prnt('') }", "print"),
        ("class C { amount: Int }\nfn f() { C { amonut: 1 } }", "amount"),
        ("class C { fn close() {} }\nfn f(c: C) { c.clsoe() }", "close"),
        ("class Price {}\nfn f(p: Pirce) {}", "Price"),
        ("use fs\nfn f() { fs.read_al('') }", "read_all"),
        ("type U = Circle | Dot\nfn f(u: U) { switch u { case Dot, Circel: {} } }", "Circle"),
    ] {
        assert_eq!(places_and_help(text).1, format!("did you mean `{nearest}`?"));
    }
}

#[test]
fn a_lost_narrowing_shows_the_write_even_in_a_callee() {
    let (places, help) = places_and_help(
        "class C {
           n: ?Int
           fn drop() { self.n = nil }
           fn f() -> Int { if self.n == nil { return 0 }\n self.drop()\n return self.n }
         }",
    );
    assert_eq!(places, ["self.n = nil"]);
    assert!(help.contains("if self.n != nil"), "{help}");
}

#[test]
fn an_unsatisfied_interface_shows_both_signatures() {
    let (places, help) = places_and_help(
        "interface I { fn size() -> Int }
         class C { fn size() -> Float { return 1.0 } }
         fn f() -> I { return C {} }",
    );
    assert_eq!(places, ["fn size() -> Int", "fn size() -> Float"]);
    assert_eq!(help, "declare it as `fn size() -> Int`");
}

#[test]
fn a_mismatch_shows_the_declaration_and_the_conversion() {
    let (places, help) = places_and_help("fn half(x: Float) {}\nfn f(n: Int) { half(n) }");
    assert_eq!(places, ["x"]);
    assert!(help.contains("`float(n)`"), "{help}");
}
