//! What `woc --dump-bc` shows for source programs: the code that the optimiser and the emitter should arrive at together.

use crate::Folder;

/// The part of the disassembly whose heading has `name` in it, without that heading or any alignment.
fn section(source: &str, name: &str) -> String {
    let listing = Folder::program(source).woc(&["--dump-bc"]).output();
    let heads_it = |section: &&str| section.lines().next().is_some_and(|heading| heading.contains(name));
    let section = listing.split("\n\n").find(heads_it).unwrap_or_else(|| panic!("no {name} in\n{listing}"));
    unaligned(section.split_once('\n').unwrap().1)
}

fn unaligned(text: &str) -> String {
    text.trim().lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

#[track_caller]
fn assert_shows(source: &str, name: &str, expected: &str) -> String {
    let shown = section(source, name);
    assert!(shown == unaligned(expected), "the disassembly of {name} is now:\n{shown}");
    shown
}

fn borrows_or_counts(code: &str) -> bool {
    ["BORROW", "RETAIN", "DROP", "TOUCH"].iter().any(|mnemonic| code.contains(mnemonic))
}

#[test]
fn arithmetic_has_immediates_and_only_what_can_trap_has_a_line() {
    let source = "fn mix(a: Int, b: Int) -> Int {
                    let scaled = a * 3 + b
                    return scaled % 8 - a / b
                  }";
    let expected = "0 MULTIPLY_CONSTANT_ADD r2, r0, #3, r1
                    1 REMAINDER_POWER r2, r2, 3
                    2 DIVIDE r0, r0, r1
                    3 SUBTRACT r0, r2, r0
                    4 RETURN r0
                    line table
                    2 line 3 of mix";
    assert_shows(source, "mix:", expected);
}

#[test]
fn what_is_owned_is_dropped_and_is_in_the_drop_map_until_then() {
    let source = "fn share(take names: multi Text, n: Int) -> Int {
                    let label = int_to_text(n)
                    return len(names) / len(label)
                  }";
    let expected = "0 BUILTIN1 r1, int_to_text, r1
                    1 LENGTH r2, r0
                    2 TEXT_LENGTH r3, r1
                    3 DIVIDE r2, r2, r3
                    4 DROP r1
                    5 DROP r0
                    6 RETURN r2
                    drop map
                    0-3 r0
                    3 r1
                    line table
                    0 line 2 of share
                    3 line 3 of share";
    assert_shows(source, "share:", expected);
}

#[test]
fn a_function_that_is_fully_proved_neither_borrows_nor_counts() {
    let source = "class Item { name: Text, price: Int }
                  fn raise(mut items: multi Item) {
                    for item in items { item.price += len(item.name) }
                  }";
    let expected = "0 LENGTH r1, r0
                    1 JUMP_IF_LESS_CONSTANT r1, #1, @8
                    2 CONSTANT r2, #0
                    3 GET_ELEMENT r3, r0, r2
                    4 GET r4, r3, 1
                    5 TEXT_LENGTH r4, r4
                    6 ADD_TO_SLOT r3, 2, r4
                    7 LOOP r2, r1, @3
                    8 RETURN_NOTHING";
    assert!(!borrows_or_counts(&assert_shows(source, "raise:", expected)));
}

#[test]
fn two_mut_elements_of_one_multi_are_checked_at_run_time() {
    let source = "class Account { balance: Int }
                  fn pay(mut from: Account, mut to: Account) { to.balance += replace(from.balance, 0) }
                  fn settle(mut accounts: multi Account, i: Int, j: Int) { pay(accounts[i], accounts[j]) }";
    let expected = "0 GET_ELEMENT r3, r0, r1
                    1 GET_ELEMENT r0, r0, r2
                    2 BORROW_CONFLICT r1, r2
                    3 GET r1, r3, 1
                    4 SET_CONSTANT r3, 1, #0
                    5 ADD_TO_SLOT r0, 1, r1
                    6 RETURN_NOTHING
                    line table
                    0 line 3 of settle";
    assert!(borrows_or_counts(&assert_shows(source, "settle:", expected)));
}

#[test]
fn a_loop_over_a_shared_field_claims_it_and_counts_its_object() {
    let source = "@gc class Node { edges: multi Node, next: ?Node }
                  fn visit(node: Node) {
                    let next = node.next
                    if next == nil { return }
                    for edge in next.edges { push(edge.edges, replace(node.next, nil) ?? edge) }
                  }";
    let expected = "0 GET r1, r0, 3
                    1 RETAIN r1
                    2 JUMP_UNLESS_EQUAL_CONSTANT r1, #0, @5
                    3 DROP r1
                    4 RETURN_NOTHING
                    5 BORROW_SHARED r2, r1, 4
                    6 GET r3, r1, 2
                    7 LENGTH r4, r3
                    8 JUMP_IF_LESS_CONSTANT r4, #1, @23
                    9 CONSTANT r5, #0
                    10 GET_ELEMENT r6, r3, r5
                    11 TOUCH r0
                    12 GET r7, r0, 3
                    13 SET_CONSTANT r0, 3, #0
                    14 JUMP_UNLESS_EQUAL_CONSTANT r7, #0, @18
                    15 DROP r7
                    16 RETAIN r6
                    17 MOVE r7, r6
                    18 BORROW_CHECK_WRITE r6, 4
                    19 TOUCH r6
                    20 GET r6, r6, 2
                    21 PUSH r6, r7
                    22 LOOP r5, r4, @10
                    23 BORROW_END r2
                    24 DROP r1
                    25 RETURN_NOTHING
                    drop map
                    5-21 r1
                    10-21 r2
                    18 r7
                    line table
                    5 line 5 of visit";
    assert!(borrows_or_counts(&assert_shows(source, "visit:", expected)));
}

#[test]
fn an_interface_is_called_through_a_vtable() {
    // With fewer classes the optimiser would test for each in turn.
    let class = |name| format!("class {name} {{ fn area() -> Int {{ return 1 }} }}\n");
    let source = &format!(
        "interface Shape {{ fn area() -> Int }}
         fn total(shape: Shape) -> Int {{ return shape.area() }}
         fn all() -> multi Shape {{ return [A {{}}, B {{}}, C {{}}, D {{}}, E {{}}] }}
         {}",
        ["A", "B", "C", "D", "E"].map(class).concat()
    );
    let expected = "0 E -> f6 E.area
                    4 A -> f2 A.area
                    5 B -> f3 B.area
                    6 C -> f4 C.area
                    7 D -> f5 D.area";
    assert_shows(source, "vtable", expected);
    let expected = "0 MOVE r3, r0
                    1 CALL_METHOD v0 Shape.area, r3.., r0
                    2 RETURN r0
                    line table
                    1 line 2 of total";
    assert_shows(source, "total:", expected);
}

#[test]
fn a_database_form_is_a_stub() {
    let source = "class Row { n: Int }
                  fn store() { insert Row { n: 1 } }";
    let listing = Folder::program(source).woc(&["--dump-bc"]).stdout;
    assert!(listing.contains("DB_STUB"), "{listing}");
}
