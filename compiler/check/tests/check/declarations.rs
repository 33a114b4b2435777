use wo_check::typed::{ExprKind, StmtKind};

use crate::expect_marks;

#[test]
fn records_with_the_same_fields_are_one_type() {
    expect_marks(
        "typedef A = { p: P, ?next: A }
         typedef B = { p: Q, next: ?B }
         typedef P = { x: Money, y: Int }
         typedef Q = { x: Int, y: Int }
         typedef Swapped = { y: Int, x: Int }
         fn same(take a: A) -> B { return a }
         fn other(take p: P) -> Swapped { return p } -- E201",
    );
}

#[test]
fn a_declaration_wins_over_a_predeclared_name() {
    expect_marks(
        "class Money { cents: Int }
         class Error { why: Text }
         fn get(m: Money) -> Int { return m.cents }
         fn range(n: Int) -> multi Text { return [] }
         fn assert(n: Int) {}
         fn f(get: Money) -> Int {
           for t in range(1) { print(t) }
           assert(1)
           return try get(get) catch (e) e.code + Error.IO
         }",
    );
}

#[test]
fn an_interface_needs_the_same_modes_and_types() {
    expect_marks(
        "interface Sink { fn put(take t: Text) -> Int }
         interface Any {}
         class Good { fn put(take text: SKU) -> Money { return 1 } }
         class Borrows { fn put(t: Text) -> Int { return 1 } }
         class Static { static fn put(take t: Text) -> Int { return 1 } }
         fn f() {
           let sinks: multi ?Sink = [Good {}, nil]
           push(sinks, Borrows {}) -- E205
           let s: Sink = Static {} -- E205
           let any: Any = s
           let goods = [Good {}]
           let all: multi Sink = goods -- E201
         }",
    );
}

#[test]
fn implementers_follow_conversions_between_interfaces() {
    let checked = expect_marks(
        "interface Wide { fn a()\n fn b() }
         interface Narrow { fn b() }
         class Used { fn a() {}\n fn b() {} }
         class Unused { fn b() {} }
         fn f() -> Narrow { let w: Wide = Used {}\n return w }",
    );
    let narrow = &checked.program.method_tables[1].implementations;
    let methods: Vec<_> =
        narrow.iter().map(|class| checked.program.qualified_name(class.methods[0])).collect();
    assert_eq!(methods, ["Used.b"]);
}

#[test]
fn a_place_that_may_be_replaced_has_exactly_the_parameters_type() {
    expect_marks(
        "interface Pet { fn feed() }
         class Dog { n: Int = 0\n fn feed() { self.n += 1 } }
         fn feed(mut p: Pet) { p.feed() }
         fn adopt(mut p: Pet) { p = Dog {} }
         fn forward(mut p: Pet) { adopt(p) }
         fn sneak(mut p: Pet, mut q: Pet) { let alias = p\n swap(alias, q) }
         fn lose(mut d: ?Dog) { d = nil }
         fn bump(mut n: Int) { n += 1 }
         fn f(mut dog: Dog, mut pet: Pet, mut n: ?Int, mut m: map<Int, Dog>) {
           feed(dog)
           forward(pet)
           forward(dog) -- E201
           sneak(dog, pet) -- E201
           lose(dog) -- E201
           lose(m[1]) -- E201
           swap(dog, pet) -- E201
           if n != nil { bump(n) } -- E201
           let view: Pet = dog -- E201
           adopt(view)
         }",
    );
}

#[test]
fn constants_fold_in_any_order() {
    let checked = expect_marks(
        r#"const TEXT = "${SUM} ${Limits.HALF} ${1.5e-7} ${1e21} ${2.0 * 21.0} ${SUM > 1 and not false}" .. "!"
           const SUM = (1 << 4) + -7 / 2 + 0x7FFFFFFFFFFFFFFF * 2
           class Limits { const HALF = float(WHOLE) / 2.0
             static const WHOLE = 3 }
           fn f() -> Text { return TEXT }"#,
    );
    let StmtKind::Return(Some(value)) = &checked.program.functions[0].body.stmts[0].kind else { panic!() };
    let ExprKind::Text(text) = &value.kind else { panic!("{value:?}") };
    assert_eq!(String::from_utf8_lossy(text), "11 1.5 1.5e-07 1e+21 42.0 true!");
}

#[test]
fn a_constant_that_has_no_value_is_reported_once() {
    expect_marks(
        "const A = B + 1
         const B = A -- E403
         const C = 1 / 0 -- E403
         const D = now() -- E403
         const WIDE = 64
         fn f() -> Int { return A + B + C + D }
         fn g() -> Int { return 1 << WIDE } -- E223",
    );
}

#[test]
fn an_unknown_type_is_reported_only_where_it_is_written() {
    let checked = expect_marks(
        "class C { items: multi Thing } -- E225
         fn make(x: ?Thing) -> Thing { return x } -- E225 E225
         fn f(c: C) -> Int {
           for item in c.items { item.anything(1 + item, []) }
           let made = C { items: [] }
           return make(3).size
         }
         fn sound() {}",
    );
    let broken: Vec<_> = checked.program.functions.iter().map(|function| function.has_errors).collect();
    assert_eq!(broken, [true, true, false]);
}

#[test]
fn names_are_declared_once() {
    expect_marks(
        "class C { a: Int, a: Int = 1 } -- E215
         type C = X | Y -- E215
         type U = A | A -- E215
         fn f(a: Int, a: Int, _: Int, _: Int) {} -- E215
         fn g(u: U) { switch u { case A: C { a: 1, a: 2 } } } -- E215
         fn main(n: Int) {} -- E405
         fn h(m: map<Float, Int>) {} -- E201",
    );
}
