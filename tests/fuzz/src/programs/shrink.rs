//! Makes a failing program small.

use super::generate::PRELUDE;
use super::outline;

/// `fails` is given a candidate. If that still fails the same way, it answers with the source that did, repaired.
pub fn shrink(mut source: String, mut fails: impl FnMut(&str) -> Option<String>) -> String {
    source = with_fewer_programs(source, &mut fails);
    let mut apply = |source: &mut String, candidates: &dyn Fn(&[&str], usize) -> Vec<String>| {
        // From the end, since a statement is needed only by those after it.
        for at in (0..source.lines().count()).rev() {
            while let lines = source.lines().collect::<Vec<_>>()
                && at < lines.len()
                && let Some(smaller) = candidates(&lines, at).iter().find_map(|candidate| fails(candidate))
            {
                *source = smaller;
            }
        }
    };
    let declarations = |lines: &[&str], at: usize| {
        if lines[at].starts_with(' ') { Vec::new() } else { without_statement(lines, at) }
    };
    loop {
        let size = source.len();
        apply(&mut source, &declarations);
        apply(&mut source, &without_statement);
        apply(&mut source, &unwrapped);
        apply(&mut source, &with_simpler_expression);
        if source.len() == size {
            return source;
        }
    }
}

/// Halves the batch for as long as one half fails alone.
fn with_fewer_programs(source: String, fails: &mut impl FnMut(&str) -> Option<String>) -> String {
    let lines: Vec<&str> = source.lines().collect();
    let ends = (0..lines.len()).filter(|&at| lines[at].starts_with("fn program_"));
    let ends: Vec<usize> = ends.map(|at| outline::statement(&lines, at).end).collect();
    let [.., _, last] = ends[..] else { return source };
    let (first, middle) = (PRELUDE.lines().count(), ends[ends.len() / 2 - 1]);
    let mut halves = [middle..last, first.min(middle)..middle].into_iter();
    match halves.find_map(|half| fails(&replacing(&lines, half, &[]))) {
        Some(smaller) => with_fewer_programs(smaller, fails),
        None => source,
    }
}

fn replacing(lines: &[&str], range: std::ops::Range<usize>, new: &[&str]) -> String {
    outline::join([&lines[..range.start], new, &lines[range.end..]].concat())
}

fn without_statement(lines: &[&str], at: usize) -> Vec<String> {
    let range = outline::statement(lines, at);
    let may_go = range.start == at && !outline::is_pinned(lines[at]);
    may_go.then(|| replacing(lines, range, &[])).into_iter().collect()
}

/// A compound statement, replaced by its first block.
fn unwrapped(lines: &[&str], at: usize) -> Vec<String> {
    let range = outline::statement(lines, at);
    if range.start != at || range.len() < 3 || !lines[at].starts_with(' ') {
        return Vec::new();
    }
    let is_inside = |line: &&&str| outline::indent(line) > outline::indent(lines[at]);
    let block: Vec<&str> = lines[at + 1..].iter().take_while(is_inside).map(|line| &line[2..]).collect();
    vec![replacing(lines, range, &block)]
}

/// Each thing in parentheses, with the name before it, replaced by a literal.
fn with_simpler_expression(lines: &[&str], at: usize) -> Vec<String> {
    let line = lines[at];
    if line.trim_start().starts_with("fn ") || outline::is_pinned(line) {
        return Vec::new();
    }
    let (mut open, mut groups) = (Vec::new(), Vec::new());
    for (position, bracket) in line.match_indices(['(', ')']) {
        if bracket == "(" {
            open.push(line[..position].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len());
        } else if let Some(start) = open.pop() {
            groups.push(start..position + 1);
        }
    }
    let simpler = groups.into_iter().rev().flat_map(|group| {
        let literals = ["1", "true", "\"a\"", "1.0"].into_iter();
        let shorter = literals.filter(move |literal| literal.len() < group.end - group.start);
        shorter.map(move |literal| [&line[..group.start], literal, &line[group.end..]].concat())
    });
    simpler.map(|edited| replacing(lines, at..at + 1, &[&edited])).collect()
}
