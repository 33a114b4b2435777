//! Each diagnostic as a user reads it: both places, and the fix.

use crate::analyse;

fn report(text: &str) -> String {
    format!("{text}\n\n{}", analyse(text).rendered())
}

#[test]
fn moves() {
    insta::assert_snapshot!(report(
        "\
fn twice(take b: Box) {
  eat(b)
  look(b)
}
fn in_loop(take b: Box) {
  while true { eat(b) }
}
fn under_alias(take xs: multi Box) {
  let first = xs[0]
  let ys = xs
  look(first)
}
fn out_of_scope(xs: multi Box) {
  let b = xs[0]
  {
    let inner = [box()]
    b = inner[0]
  }
  look(b)
}"
    ));
}

#[test]
fn conflicts() {
    insta::assert_snapshot!(report(
        "\
class Desk {
  boxes: multi Box
  fn add() { push(self.boxes, box()) }
  fn note() { self.add() }
  fn run() {
    for b in self.boxes { self.note() }
  }
}
fn twice(mut xs: multi Box, i: Int) { both(xs[i], xs[i]) }
fn insert(mut m: map<Int, Box>) {
  let b = m[1]
  m[2] = box()
  look(b)
}"
    ));
}

#[test]
fn borrows() {
    insta::assert_snapshot!(report(
        "\
fn returned(b: Box) -> Box { return b }
fn element(take xs: multi Box) -> Box { return xs[0] }
fn read_only(b: Box) { b.v = 2 }
fn assigned(mut xs: multi Box) {
  let b = xs[0]
  b = box()
}"
    ));
}
