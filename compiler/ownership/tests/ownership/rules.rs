//! Where each rule starts and stops applying.

use crate::expect_marks;

#[test]
fn one_move_is_reported_once() {
    expect_marks(
        "fn f(c: Bool) {
           let b = box()
           if c { eat(b) } else { eat(b) }
           eat(b) -- E301
           eat(b)
           b = box()
           eat(b)
           look(b) -- E301
         }",
    );
}

#[test]
fn a_handler_sees_a_move_that_the_body_goes_on_to_undo() {
    expect_marks(
        "fn f() {
           let b = box()
           try {
             eat(b)
             b = box()
           } catch (e) {
             look(b) -- E301
           }
         }",
    );
}

#[test]
fn a_move_that_always_exits_is_not_seen_afterwards() {
    expect_marks(
        "fn f(c: Bool) {
           let b = box()
           while true {
             if c { eat(b); abort(\"no\") }
             if c { eat(b); return }
             if c { eat(b); break }
           }
         }",
    );
}

#[test]
fn an_alias_holds_only_what_it_points_at_now() {
    expect_marks(
        "fn f(mut xs: multi Box, mut ys: multi Box) {
           let b = xs[0]
           look(b)
           b = ys[0]
           clear(xs)
           clear(ys) -- E303
           look(b)
         }",
    );
}

#[test]
fn a_write_inside_a_target_frees_only_what_lies_below_it() {
    expect_marks(
        "fn f(mut xs: multi Box) {
           let b = xs[0]
           let tags = xs[0].tags
           xs[0].v = 2
           xs[0].tags = [] -- E303
           print_int(len(tags))
           xs[0].tags = []
           look(b)
         }",
    );
}

#[test]
fn a_write_through_a_derived_alias_spares_its_source() {
    expect_marks(
        "fn f(mut rows: multi multi Box) {
           let row = rows[0]
           let same = row
           let twin = row
           push(same, box()) -- E303
           print_int(len(twin))
           push(same, box())
           print_int(len(row))
         }",
    );
}

#[test]
fn unrelated_cursors_in_one_list_may_free_each_other() {
    expect_marks(
        "fn f(mut head: Link) {
           let a = head
           let b = head
           while a.next != nil and a.v > 0 { a = a.next }
           while b.next != nil and b.v > 1 { b = b.next }
           a.v = 0
           a.next = nil -- E303
           print_int(b.v)
         }",
    );
}

#[test]
fn a_shared_operand_is_held_while_later_ones_run() {
    expect_marks(
        "fn with(b: Box, n: Int) {}
         fn f(mut xs: multi Box, mut ns: multi Int) {
           push(xs, pop(xs))
           push(xs[0].tags, \"${pop(xs).v}\")
           print(\"${contains(ns, pop(ns))}\")
           with(xs[0], pop(xs).v) -- E303
         }",
    );
}

#[test]
fn a_method_borrows_the_fields_that_its_callees_touch() {
    expect_marks(
        "class Desk {
           boxes: multi Box, count: Int
           fn tally() { self.count += 1 }
           fn total() -> Int { return len(self.boxes) }
           fn stamp() { for b in self.boxes { b.v = 1 } }
           fn weigh(mut b: Box) { b.v = self.total() }
           fn run() {
             for b in self.boxes { self.tally(); self.total() }
             for b in self.boxes { self.stamp() } -- E303
             self.weigh(self.boxes[0]) -- E303
           }
         }
         fn f(d: Desk) {
           d.total()
           d.stamp() -- E306
         }",
    );
}

#[test]
fn what_escapes_decides_the_code() {
    expect_marks(
        "fn f(b: Box, s: Shelf, take own: multi Box) {
           eat(b) -- E304
           eat(s.items[0]) -- E304
           eat(own[0]) -- E305
           let alias = own[0]
           eat(alias) -- E304
           alias = box() -- E307
           eat([box()][0])
         }",
    );
}
