//! Long functions and long chains, on a test thread's small stack.

use crate::analyse;

fn codes(text: &str) -> Vec<&'static str> {
    analyse(text).diagnostics.iter().map(|diagnostic| diagnostic.code.number()).collect()
}

#[test]
fn a_chain_of_aliases_still_holds_its_root() {
    let links: String = (1..=10_000).map(|n| format!("let a{n} = a{}[0].kids\n", n - 1)).collect();
    let text =
        format!("class N {{ kids: multi N }}\nfn f(mut a0: multi N) {{\n{links}clear(a0)\nlen(a10000)\n}}");
    assert_eq!(codes(&text), ["E303"]);
}

#[test]
fn a_chain_of_methods_still_shows_its_write() {
    let methods: String = (0..10_000).map(|n| format!("fn m{n}() {{ self.m{}() }}\n", n + 1)).collect();
    let last = "fn m10000() { clear(self.xs) }\nfn run() { for x in self.xs { self.m0() } }";
    let analysed = analyse(&format!("class C {{ xs: multi Int\n{methods}{last}\n}}"));
    let [conflict] = &analysed.diagnostics[..] else { panic!("{}", analysed.rendered()) };
    assert!(conflict.notes[0].ends_with("`C.m7` -> … -> `C.m10000`"), "{}", conflict.notes[0]);
}

#[test]
fn thousands_of_moves_and_loans_in_one_function() {
    let turn = |n| format!("let b{n} = box()\nif c {{ eat(b{n}) }}\nif c {{ cur = xs[{n}] }}\nlook(cur)\n");
    let body: String = (0..1_250).map(turn).collect();
    assert_eq!(
        codes(&format!("fn f(c: Bool, xs: multi Box) {{\nlet cur = xs[0]\n{body}look(b0)\n}}")),
        ["E301"]
    );
}
