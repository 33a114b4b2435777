//! Removes the statements that the compiler refuses.

use std::collections::BTreeSet;

use wo_syntax::{Diagnostic, Sources};

use super::outline;

/// A statement that used a name from a removed one is refused in its turn, so this is applied until nothing is.
pub fn without_refused(source: &str, errors: &[Diagnostic]) -> String {
    let sources = Sources::single(source);
    let lines: Vec<&str> = source.lines().collect();
    let refused = errors.iter().flat_map(|error| {
        let at = (sources.line(error.span) as usize).min(lines.len()) - 1;
        let at = if outline::is_pinned(lines[at]) { outline::parent(&lines, at) } else { at };
        outline::statement(&lines, at)
    });
    let refused: BTreeSet<usize> = refused.collect();
    outline::join((0..lines.len()).filter(|at| !refused.contains(at)).map(|at| lines[at]))
}
