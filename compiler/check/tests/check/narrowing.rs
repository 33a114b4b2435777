use wo_check::typed::{ExprKind, NilCheck, Node};

use crate::expect_marks;

const CLASSES: &str = "
class Config {
  port: ?Int
  name: ?Text
  inner: ?Config
  fn reset() { self.forget() }
  fn forget() { self.port = nil }
  fn rename() { self.name = nil }
  fn default_port() { self.port = 80 }
}
@gc class Link { next: ?Link, value: Int }
fn maybe() -> ?Int { return nil }
fn clear_int(mut n: ?Int) { n = nil }
fn cut(link: Link) { link.next = nil }
fn other() {}
";

#[track_caller]
fn marks(body: &str) {
    expect_marks(&format!("{body}\n{CLASSES}"));
}

/// The check of each unwrap in the first function, in source order.
#[track_caller]
fn checks(body: &str) -> Vec<NilCheck> {
    let checked = expect_marks(&format!("{body}\n{CLASSES}"));
    let mut found = Vec::new();
    Node::Block(&checked.program.functions[0].body).for_each_expr(&mut |expr| {
        if let ExprKind::Unwrap { check, .. } = expr.kind {
            found.push(check);
        }
    });
    found
}

#[test]
fn a_test_narrows_through_every_form_of_control() {
    marks(
        "fn f(a: ?Int, b: ?Int, c: ?Int, d: ?Int) -> Int {
           if a != nil and a > 0 { return a }
           if a == nil or a < 0 { return 0 } else if not (b == nil) { return a + b }
           while c != nil { return c }
           assert nil != d
           if c == nil { c = 1 }
           return a + c + d + b -- E211
         }",
    );
}

#[test]
fn a_let_with_an_optional_type_is_not_narrowed() {
    marks("fn f() -> Int { let x: ?Int = 1\n return x } -- E211");
}

#[test]
fn a_later_turn_of_a_loop_sees_the_writes_of_an_earlier_one() {
    marks(
        "fn f(a: ?Int, b: ?Int, c: ?Int, kept: ?Int) {
           if a == nil or b == nil or c == nil or kept == nil { return }
           for i in range(0, 3) {
             print_int(a + kept) -- E211
             a = b
             b = c
             kept = i
             while i > 1 { if i == 2 { c = nil; continue }; break }
           }
           print_int(kept + 1)
         }",
    );
}

#[test]
fn a_break_carries_what_it_knows_out_of_the_loop() {
    marks(
        "fn f() -> Int {
           let x = maybe()
           let y = maybe()
           while true { x = maybe(); if x != nil { break } }
           while y == nil { if x > 0 { break }; y = maybe() }
           return x + y -- E211
         }",
    );
}

#[test]
fn a_catch_arm_sees_a_write_that_the_body_went_on_to_undo() {
    marks(
        "fn f(a: ?Int, b: ?Int) -> Int {
           if a == nil or b == nil { return 0 }
           try { try { a = nil; other(); a = 1 } catch (e) { a = 2 } } catch (e) {
             return b +
               a -- E211
           }
           return a
         }",
    );
}

#[test]
fn a_mut_argument_ends_a_narrowing_and_so_does_writing_what_holds_it() {
    marks(
        "fn f(n: ?Int, mut c: Config) {
           if n == nil or c.inner == nil or c.inner.port == nil { return }
           clear_int(n)
           print_int(n + 1) -- E211
           c.inner = Config {}
           print_int(c.inner.port + 1) -- E211
           replace(c.inner, nil)
           c.inner.port = 1 -- E213
         }",
    );
}

#[test]
fn a_call_ends_only_the_narrowings_that_it_may_write() {
    marks(
        "fn f(mut c: Config, link: Link) {
           if c.port == nil or link.next == nil { return }
           c.rename()
           c.default_port()
           print_int(c.port + link.next.value)
           c.reset()
           print_int(c.port + 1) -- E211
           let after = c.port
           if after != nil { print_int(after + 1) }
           cut(link)
           print_int(link.next.value) -- E213
         }",
    );
}

#[test]
fn nil_stored_through_another_reference_ends_a_narrowing() {
    marks(
        "fn f(a: Link, b: Link, mut c: Config, mut unrelated: Config) {
           let alias = c
           if a.next == nil or c.port == nil { return }
           b.next = nil
           print_int(a.next.value) -- E213
           unrelated.port = nil
           print_int(c.port + 1)
           alias.port = nil
           print_int(c.port + 1) -- E211
         }",
    );
}

#[test]
fn a_path_is_checked_once_another_reference_could_have_written_it() {
    let found = checks(
        "fn f(a: Link, b: Link, c: Config, n: ?Int) {
           if a.next == nil or c.port == nil or n == nil { return }
           print_int(a.next.value)
           b.next = b.next
           print_int(a.next.value)
           other()
           print_int(c.port + n)
         }",
    );
    assert_eq!(found, [NilCheck::Proved, NilCheck::Bounds, NilCheck::Proved, NilCheck::Proved]);
}

#[test]
fn a_local_is_checked_once_an_alias_of_it_could_have_been_replaced() {
    let found = checks(
        "fn f(mut c: ?Config) {
           if c == nil { return }
           let alias: ?Config = c
           replace(alias, nil)
           c.rename()
         }",
    );
    assert_eq!(found, [NilCheck::Bounds]);
}

#[test]
fn a_place_is_checked_if_a_later_operand_could_have_written_it() {
    let found =
        checks("fn f(a: Link) { if a.next != nil { a.next.value = g() } }\nfn g() -> Int { return 1 }");
    assert_eq!(found, [NilCheck::Bounds]);
}

#[test]
fn a_use_before_a_call_in_a_loop_is_checked() {
    let found =
        checks("fn f(a: Link) { if a.next != nil { while true { print_int(a.next.value); other() } } }");
    assert_eq!(found, [NilCheck::Bounds]);
}

#[test]
fn a_copy_of_a_checked_path_is_checked_too() {
    let found = checks(
        "fn f(a: Link, b: ?Link) {
           if a.next == nil { return }
           other()
           let c = a.next
           b = a.next
           print_int(b.value + c.value)
         }",
    );
    assert_eq!(found, [NilCheck::Bounds, NilCheck::Bounds]);
}

#[test]
fn a_copy_of_a_narrowed_value_can_still_walk_to_nil() {
    marks(
        "fn f(head: ?Link) {
           if head == nil { return }
           let first = head
           let cur = head
           while cur != nil { cur = cur.next }
           print_int(first.value)
           print_int(cur.value) -- E213
         }",
    );
}

#[test]
fn a_lookup_traps_key_and_an_untested_argument_traps_bounds() {
    let found = checks(
        "fn f(m: map<Text, Int>) {
           let v = m['a']
           print_int(v + 1)
           if v != nil { print_int(v) }
           print_int(maybe()) -- W211
         }",
    );
    assert_eq!(found, [NilCheck::Key, NilCheck::Proved, NilCheck::Bounds]);
}
