//! What common code must not cost, even before it is optimised.

use crate::lower;

/// How often each word occurs in the program's listing.
fn count<const N: usize>(text: &str, words: [&str; N]) -> [usize; N] {
    let listing = lower(text).to_string();
    words.map(|word| listing.matches(word).count())
}

#[test]
fn appending_to_a_text_never_shares_it() {
    let text = "class Log { buffer: Text
                  fn add(x: Text) { self.buffer = self.buffer .. x } }
                fn local(x: Text, n: Int) { let s = \"\"; s = s .. x; s = \"${s}${n}\" }
                fn entry(mut m: map<Int, Text>, x: Text) { m[1] = m[1] .. x }";
    assert_eq!(count(text, ["retain", "$append_at", "$append(move", "$append_int(move"]), [0, 2, 1, 1]);
}

#[test]
fn looking_at_a_text_takes_no_count() {
    let text = "class P { name: Text }
                fn show(t: Text) {}
                fn f(p: P, mut q: P, names: multi Text) {
                  show(p.name)
                  print_int(len(q.name))
                  for name in names { show(name) }
                }";
    assert_eq!(count(text, ["retain"]), [0]);
    let held = "class P { name: Text }\nfn show(t: Text, mut p: P) {}\nfn f(mut p: P) { show(p.name, p) }";
    assert_eq!(count(held, ["retain"]), [1]);
}

#[test]
fn counting_in_a_map_is_one_lookup_and_no_box() {
    let text = "fn f(mut m: map<Text, Int>, k: Text) -> Int { m[k] += 1; return m[k] ?? 0 }";
    assert_eq!(count(text, ["$map_entry", "$map_find", "wrap_int"]), [1, 1, 0]);
}

#[test]
fn short_texts_are_compared_as_words() {
    let text = "fn f(t: Text) -> Bool {
                  switch t { case \"add\", \"subtraction\": return true  default: return t == \"seven!!\" }
                }";
    assert_eq!(count(text, ["$text_equal", "switch"]), [1, 1]);
}

#[test]
fn only_what_main_reaches_is_lowered() {
    let names = |text| lower(text).origins.into_iter().map(|origin| origin.name).collect::<Vec<_>>();
    assert_eq!(names("fn unused() {}\nfn used() {}\nfn main() { used() }"), ["main", "used"]);
    assert_eq!(names("fn unused() {}\nfn used() {}"), ["unused", "used"]);
}

#[test]
fn returns_share_their_drops() {
    let size = |locals: usize| {
        let body: String =
            (0..locals).map(|n| format!("let t{n} = repeat(\"a\", n)\nif n == {n} {{ return }}\n")).collect();
        lower(&format!("fn f(n: Int) {{\n{body}}}")).functions[0].insts().count()
    };
    assert!(size(400) < 5 * size(100));
}
