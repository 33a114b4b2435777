//! What is handed to lowering, and above all what is not left to run time.

use wo_check::typed::Callee;

use crate::expect_marks;

#[test]
fn only_unknown_indexes_of_a_real_hazard_are_checked() {
    let analysed = expect_marks(
        "fn scalars(mut xs: multi Box, i: Int, j: Int) {
           let a = xs[i]
           let b = xs[j]
           a.v += b.v
           b.v = 0
         }
         fn constants(mut xs: multi Box) { both(xs[0], xs[1]) }
         fn swapped(mut xs: multi Box, i: Int, j: Int) { swap(xs[i], xs[j]) }
         fn dead(mut xs: multi Box, i: Int, j: Int) {
           let a = xs[i]
           xs[j] = Box { v: a.v }
         }
         fn residual(mut rows: multi multi Box, i: Int, j: Int) { both(rows[i][0], rows[j][i]) }",
    );
    for proved in ["scalars", "constants", "swapped", "dead"] {
        assert!(analysed.facts(proved).checks.is_empty(), "{proved}");
    }
    let checks = analysed.facts("residual").checks.values().flatten();
    assert_eq!(checks.map(Vec::len).collect::<Vec<_>>(), [2]);
}

#[test]
fn an_argument_is_an_address_only_if_it_copies_or_may_be_replaced() {
    let analysed = expect_marks(
        "interface Maker { fn make(mut b: Box) }
         class Idle { fn make(mut b: Box) {} }
         class Busy { fn make(mut b: Box) { renew(b) } }
         fn makers() -> multi Maker { return [Idle {}, Busy {}] }
         fn renew(mut b: Box) { b = box() }
         fn through_alias(mut b: Box) { let same = b; replace(same, box()) }
         fn field(mut b: Box) { b.tags = [] }
         fn number(mut n: Int) {}
         fn shared(mut s: Shelf) { s.items = [] }",
    );
    let by_address =
        |name, position| analysed.ownership.by_address(Callee::Function(analysed.id(name)), position);
    assert!(["renew", "through_alias", "number"].iter().all(|name| by_address(name, 0)));
    assert!(!by_address("field", 0) && !by_address("shared", 0));
    assert!(by_address("make", 1), "the first implementer follows the second");
}

#[test]
fn a_claim_is_exclusive_only_if_something_is_written_under_it() {
    let analysed = expect_marks(
        "fn reads(s: Shelf) { for b in s.items { look(b) } }
         fn writes(s: Shelf) { for b in s.items { let tags = b.tags; push(tags, \"x\") } }",
    );
    assert_eq!([analysed.facts("reads").exclusive.len(), analysed.facts("writes").exclusive.len()], [0, 1]);
}

#[test]
fn claims_change_hands_only_if_an_alias_outlives_its_source() {
    let analysed = expect_marks(
        "@gc class List { head: ?Link }
         fn walk(list: List) {
           let cur = list.head
           while cur != nil {
             let next = cur.next
             print(\"${next == nil}\")
             cur = cur.next
           }
         }
         fn pick(a: Shelf, b: Shelf) {
           let best = a.items[0]
           for item in b.items { best = item }
           look(best)
         }",
    );
    assert!(analysed.facts("walk").families.is_empty());
    assert_eq!(analysed.variable("walk", "next").keeper, analysed.variable("walk", "cur").keeper);
    assert!(analysed.variable("pick", "best").family.is_some());
}

#[test]
fn only_what_a_try_changes_from_outside_leaves_its_register() {
    let analysed = expect_marks(
        "fn f() {
           let changed = 0
           let read = 1
           let grown = [1]
           try { let inner = read; inner += 1; changed = inner; push(grown, 2) } catch (e) {}
         }",
    );
    let in_memory =
        ["changed", "read", "grown", "inner"].map(|name| analysed.variable("f", name).changes_in_try);
    assert_eq!(in_memory, [true, false, false, false]);
}
