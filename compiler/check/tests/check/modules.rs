use wo_check::typed::Builtin;

use crate::expect_marks;

#[test]
fn only_pub_functions_of_imported_modules_are_in_sight() {
    expect_marks(
        "use shared/a
use b
use missing -- E216
use time -- W202
fn f() -> Int {
  a.open(); open(); sibling(); missing.anything()
  hidden() -- E217
  b.hidden() -- E217
  both() -- E218
  a.both()
  c.far() -- E210
  fs.exists('') -- E210
  a.nothing() -- E204
  return len('') + Far { n: LIMIT }.n
}
=== other.wo
fn sibling() { far() } -- E210
fn f() {} -- E214
=== shared/a/a.wo
pub fn open() {}
pub fn both() {}
fn len() {}
=== b/b.wo
fn hidden() {}
pub fn both() {}
=== c/c.wo
const LIMIT = 1
class Far { n: Int }
pub fn far() {}",
    );
}

#[test]
fn using_makes_a_function_a_method_of_its_first_parameter() {
    expect_marks(
        "using ext
class Box { fn size() -> Int { return 1 }\n fn twice() {} }
fn f(b: Box) -> Int {
  b.twice()
  'a'.twice() -- E202
  return 2.twice() + b.size() -- E220
}
=== ext/ext.wo
pub fn twice(n: Int) -> Int { return n * 2 }
pub fn size(b: Box) -> Int { return 2 }",
    );
}

#[test]
fn a_local_does_not_hide_a_module_from_a_call() {
    expect_marks("use time\nfn f() -> Int { let time = time.now()\n return time.now() - time }");
}

#[test]
fn only_what_main_can_call_is_reachable() {
    let checked = expect_marks(
        "use net
         use fs
         interface Job { fn run() }
         class Held { fn run() { fs.remove('a') } }
         class Idle { fn run() { net.close(1) } }
         fn unused() { net.accept(1) }
         fn main() { let job: Job = Held {}\n job.run() }",
    );
    let reached = wo_check::reachable_builtins(&checked.program);
    let reached: Vec<_> =
        reached.iter().map(|&(builtin, span)| (builtin, checked.sources.text(span))).collect();
    assert_eq!(reached, [(Builtin::FsRemove, "fs.remove('a')")]);
}
