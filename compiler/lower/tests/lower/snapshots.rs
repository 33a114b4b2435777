//! The sequences that the language's accesses become.

use crate::lower;

fn listing(text: &str) -> String {
    format!("{text}\n\n{}", lower(text))
}

#[test]
fn peek_borrow_and_mutate() {
    insta::assert_snapshot!(listing(
        "\
class Price { amount: Int }
class Product { sku: Text, price: Price }
fn show(price: Price) {}
fn peek(p: Product) -> Text { return p.sku }
fn borrow(p: Product) { show(p.price) }
fn mutate(mut p: Product) { p.price = Price { amount: 1 } }"
    ));
}

#[test]
fn allocations_and_moves() {
    insta::assert_snapshot!(listing(
        "\
class Point { x: Int, y: Int = 2, label: ?Text }
type Shape = Nothing | Dot(at: Point) | Line(from: Point, to: Point)
fn shape(keep: Bool) -> Shape {
  let p = Point { x: 1 }
  if keep { return Dot(p) }
  return Nothing
}"
    ));
}

#[test]
fn a_claim_lasts_until_the_last_use() {
    insta::assert_snapshot!(listing(
        "\
class Item { v: Int }
@gc class Shelf { items: multi Item }
fn copy_first(s: Shelf) {
  let first = s.items[0]
  push(s.items, Item { v: first.v })
}"
    ));
}

#[test]
fn a_residual_site() {
    insta::assert_snapshot!(listing(
        "\
fn add(mut a: Int, mut b: Int) { a += b }
fn pair(mut xs: multi Int, i: Int, j: Int) { add(xs[i], xs[j]) }"
    ));
}

#[test]
fn a_try_keeps_what_it_changes_in_a_cell() {
    insta::assert_snapshot!(listing(
        "\
fn ratio(a: Int, b: Int) -> Int {
  let step = 0
  try {
    step = 1
    return a / b
  } catch (e) {}
  return step
}"
    ));
}
