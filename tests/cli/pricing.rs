//! The example that `cargo xtask demo` shows.

use crate::Folder;

#[test]
fn the_pricing_example_prints_what_it_should_and_leaks_nothing() {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/pricing");
    let printed = Folder::with(&[]).woc(&["run", "--audit", example]).output();
    assert_eq!(printed, include_str!("../../examples/pricing/expected"));
}
