//! What each pass removes, and what it has to leave. The verifier runs after every pass.

use wo_ir::{Cfg, Loops, Program};
use wo_optimise::{Options, optimise, optimise_for_native};
use wo_syntax::{Arena, Sources};

const OPTIONS: Options = Options { optimise: true, verify: true };

struct Optimised(Program);

impl Optimised {
    fn new(text: &str) -> Self {
        let sources = Sources::single(text);
        let (arena, mut diagnostics) = (Arena::new(), Vec::new());
        let files = wo_syntax::parse_all(&sources, &arena, &[], &mut diagnostics);
        let typed = wo_check::check(&sources, &files, wo_check::Options::default(), &mut diagnostics);
        let ownership = wo_ownership::analyse(&sources, &typed, &mut diagnostics);
        assert_eq!(diagnostics, []);
        let mut program = wo_lower::lower(&sources, &typed, &ownership);
        optimise(&mut program, OPTIONS);
        Self(program)
    }

    fn for_native(mut self) -> Self {
        optimise_for_native(&mut self.0, OPTIONS);
        self
    }

    fn f(&self) -> &wo_ir::Function {
        let is_f = |function: &&wo_ir::Function| self.0.origins[function.origin.index()].name == "f";
        self.0.functions.iter().find(is_f).expect("the program has a function `f`")
    }

    fn listing(&self) -> String {
        self.0.show(self.f()).to_string()
    }

    /// How often each word occurs in `f`.
    fn count<const N: usize>(&self, words: [&str; N]) -> [usize; N] {
        words.map(|word| self.listing().matches(word).count())
    }

    /// How often each word occurs in the loops of `f`.
    fn count_in_loops<const N: usize>(&self, words: [&str; N]) -> [usize; N] {
        let mut function = self.f().clone();
        let loops = Loops::new(&function, &Cfg::new(&function));
        assert!(!loops.all.is_empty());
        function
            .block_ids()
            .filter(|&block| loops.depth(block) == 0)
            .for_each(|block| function[block].insts.clear());
        words.map(|word| self.0.show(&function).to_string().matches(word).count())
    }
}

#[test]
fn constants_fold_through_calls_and_branches() {
    let text = "fn twice(n: Int) -> Int { return n * 2 }
                fn f() -> Int { if twice(3) > 5 { return twice(21) }; return 0 }";
    assert_eq!(Optimised::new(text).listing(), "fn f() -> Int\n  return 42\n");
}

#[test]
fn an_unused_result_goes_unless_it_may_trap() {
    let text =
        "fn f(a: Int, b: Int) { let sum = a + b; let half = a / 2; let ratio = a / b; let none = 1 / 0 }";
    assert_eq!(Optimised::new(text).count(["add", "div"]), [0, 2]);
}

#[test]
fn an_object_that_does_not_escape_is_never_allocated() {
    let class = "class P { x: Int\n fn bump() { self.x += 1 } }\n";
    let local = format!(
        "{class}fn f(n: Int) -> Int {{ let p = P {{ x: 0 }}; for _ in range(0, n) {{ p.bump() }}; return p.x }}"
    );
    assert_eq!(Optimised::new(&local).count(["new", "load", "store"]), [0, 0, 0]);
    let returned = format!("{class}fn f() -> P {{ let p = P {{ x: 0 }}; p.bump(); return p }}");
    assert_eq!(Optimised::new(&returned).count(["new"]), [1]);
}

#[test]
fn an_optional_int_from_an_inlined_call_is_never_wrapped() {
    let text = "fn half(n: Int) -> ?Int { if n < 0 { return nil }; return n >> 1 }
                fn f(xs: multi Int) -> Int { let sum = 0; for x in xs { sum += half(x) ?? 7 }; return sum }";
    assert_eq!(Optimised::new(text).count(["wrap_int", "drop", "call"]), [0, 0, 0]);
}

#[test]
fn few_implementers_are_called_directly() {
    let program = |classes: usize| {
        let classes: String = (0..classes).map(|n| format!("class C{n} {{ fn size() -> Int {{ return {n} }} }}\nfn make{n}() -> I {{ return C{n} {{}} }}\n")).collect();
        Optimised::new(&format!(
            "interface I {{ fn size() -> Int }}\n{classes}fn f(item: I) -> Int {{ return item.size() }}"
        ))
    };
    assert_eq!(program(3).count(["call", "type_of"]), [0, 1]);
    assert_eq!(program(9).count(["call_method"]), [1]);
}

#[test]
fn a_write_to_one_multi_leaves_another_alone() {
    let text = "fn f(xs: multi Int, mut out: multi Int) { let i = 0; while i < len(xs) { push(out, xs[i]); i += 1 } }";
    assert_eq!(Optimised::new(text).count_in_loops(["length", "check_index"]), [0, 0]);
    let growing = "fn f(mut xs: multi Int) { let i = 0; while i < len(xs) { if xs[i] > 0 { push(xs, xs[i] - 1) }; i += 1 } }";
    assert_eq!(Optimised::new(growing).count_in_loops(["length"]), [1]);
}

#[test]
fn two_references_may_be_one_object() {
    let text = "@gc class G { v: Int }\nfn f(a: G, b: G) -> Int { a.v = 1; b.v = 2; return a.v }";
    assert_eq!(Optimised::new(text).count(["load"]), [1]);
}

#[test]
fn a_row_is_found_once_for_the_whole_loop() {
    let text = "fn f(rows: multi multi Int, i: Int, n: Int) -> Int { let sum = 0; for j in range(0, n) { sum += rows[i][j] }; return sum }";
    assert_eq!(
        Optimised::new(text).for_native().count_in_loops(["load", "check_below", "length", "items"]),
        [1, 1, 0, 0]
    );
}

#[test]
fn a_count_stays_only_while_its_object_is_in_danger() {
    let class = "@gc class G { v: Int }\n";
    let safe = format!("{class}fn f(xs: multi G) -> Int {{ let g = xs[0]; g.v += 1; return g.v }}");
    assert_eq!(Optimised::new(&safe).count(["retain", "drop"]), [0, 0]);
    let cleared = format!("{class}fn f(mut xs: multi G) -> Int {{ let g = xs[0]; clear(xs); return g.v }}");
    assert_eq!(Optimised::new(&cleared).count(["retain", "drop"]), [1, 1]);
}

#[test]
fn a_last_use_moves_unless_it_closes_a_cycle() {
    let text = "fn f(mut xs: multi Text, n: Int) { let name = int_to_text(n); push(xs, name) }";
    assert_eq!(Optimised::new(text).count(["retain", "drop"]), [0, 0]);
    let cycle = "@gc class G { next: ?G }\nfn f() { let g = G {}; g.next = g }";
    assert_eq!(Optimised::new(cycle).count(["retain"]), [1]);
}

#[test]
fn a_claim_stays_only_if_something_can_meet_it() {
    let class = "@gc class G { items: multi Int }\n";
    let reading =
        format!("{class}fn f(g: G) -> Int {{ let sum = 0; for x in g.items {{ sum += x }}; return sum }}");
    assert_eq!(Optimised::new(&reading).count(["claim", "probe"]), [0, 0]);
    let writing = format!("{class}fn f(g: G, other: G) {{ for x in g.items {{ push(other.items, x) }} }}");
    assert_eq!(Optimised::new(&writing).count(["claim shared"]), [1]);
    assert_ne!(Optimised::new(&writing).count(["probe exclusive"]), [0]);
}

#[test]
fn a_small_if_becomes_a_select_only_in_machine_code() {
    let text = "fn f(a: Int, b: Int) -> Int { let cost = 1; if a == b { cost = a + 2 }; return cost }";
    assert_eq!(Optimised::new(text).count(["select", "branch"]), [0, 1]);
    assert_eq!(Optimised::new(text).for_native().count(["select", "branch"]), [1, 0]);
}

#[test]
fn an_early_exit_abandons_no_owned_value() {
    let text = "type Tree = Leaf | Stump | Fork(left: Tree, right: Tree)
        fn f(n: Int) -> Tree {
          let end: Tree = Leaf
          if n > 5 { end = Stump }
          if n == 0 { return end }
          return Fork(f(n - 1), end)
        }";
    assert_eq!(Optimised::new(text).count(["call f"]), [1]);
}
