//! `woc test`.

use crate::Folder;

const TESTS: &str = r#"use env
fn double(n: Int) -> Int { return n * 2 }
test "doubles" { print("quiet"); assert double(2) == 4 }
test "triples" {
  print("a clue")
  assert double(21) == 63
}
test "exits" { env.exit(3) }
test "doubles zero" { assert double(0) == 0 }
"#;

#[test]
fn every_test_runs_and_a_failure_shows_its_output_and_both_values() {
    let ran = Folder::program(TESTS).woc(&["test"]);
    assert_eq!(ran.status, Some(1), "{ran:#?}");
    let results: Vec<&str> = ran.stdout.lines().take(4).collect();
    assert_eq!(results, ["ok    doubles", "FAIL  triples", "FAIL  exits", "ok    doubles zero"]);
    for mention in ["a clue", "42", "63", "main.wo:6", "2 passed, 2 failed"] {
        assert!(ran.stdout.contains(mention), "no `{mention}` in:\n{}", ran.stdout);
    }
    assert!(!ran.stdout.contains("quiet"));
}

#[test]
fn a_filter_picks_tests_by_part_of_their_name() {
    let folder = Folder::program(TESTS);
    assert!(
        folder
            .woc(&["test", ".", "doubles", "--audit"])
            .output()
            .contains("2 passed, 0 failed, 2 filtered out")
    );
    folder.woc(&["test", ".", "halves"]).fails(2, &["`halves`"]);
}

#[test]
fn tests_are_left_out_of_a_build() {
    let folder = Folder::program("fn main() {}\ntest \"secret\" { print(\"a long secret text\") }");
    assert!(!folder.woc(&["--dump-bc"]).output().contains("secret"));
}
