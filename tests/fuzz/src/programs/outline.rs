//! The statements of generated source, found by their indentation alone.

use std::ops::Range;

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn closes_a_block(line: &str) -> bool {
    line.trim_start().starts_with('}')
}

/// Without this line the program might never end.
pub fn is_pinned(line: &str) -> bool {
    line.contains("-- ends the")
}

/// The lines of the statement or declaration that the line `at` belongs to.
pub fn statement(lines: &[&str], at: usize) -> Range<usize> {
    let depth = indent(lines[at]);
    let is_inside = |line: &&str| indent(line) > depth || (indent(line) == depth && closes_a_block(line));
    let start = lines[..=at].iter().rposition(|line| !is_inside(line)).unwrap_or(0);
    start..at + 1 + lines[at + 1..].iter().take_while(|line| is_inside(line)).count()
}

/// The line that opens the block which the line `at` is in.
pub fn parent(lines: &[&str], at: usize) -> usize {
    lines[..at].iter().rposition(|line| indent(line) < indent(lines[at])).unwrap_or(at)
}

pub fn join<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    lines.into_iter().flat_map(|line| [line, "\n"]).collect()
}
