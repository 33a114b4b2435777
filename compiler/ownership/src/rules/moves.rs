//! WO-E301: a local is not used between its move and its next assignment.

use rustc_hash::FxHashSet;
use wo_syntax::{Code, Diagnostic, Sources};

use crate::Facts;
use crate::excerpt::excerpt;
use crate::flow::{Flow, Mention, MentionKind};
use crate::liveness::Liveness;

pub fn check_moves(
    sources: &Sources,
    flow: &Flow,
    facts: &Facts,
    liveness: &mut Liveness,
    diagnostics: &mut Vec<Diagnostic>,
) {
    // The uses that a reported move already accounts for, by position.
    let mut explained = FxHashSet::default();
    for mentions in flow.mentions.chunk_by(|one, other| one.variable == other.variable) {
        let mut moves = mentions.iter().filter(|mention| mention.kind == MentionKind::Move).peekable();
        if moves.peek().is_some() {
            liveness.focus(mentions[0].variable);
        }
        for moved in moves {
            if explained.contains(&moved.at) {
                continue;
            }
            let region = liveness.region(moved.at);
            let uses = || region.iter().flat_map(|range| liveness.mentions_in(range));
            let first = uses().min_by_key(|used| (used.at <= moved.at, used.at));
            if let Some(used) = first.filter(|used| !explained.contains(&used.at)) {
                diagnostics.push(report(sources, facts, moved, used));
            }
            explained.extend(uses().map(|used| used.at));
        }
    }
}

fn report(sources: &Sources, facts: &Facts, moved: &Mention, used: &Mention) -> Diagnostic {
    let name = excerpt(sources, facts[moved.variable].span);
    let copy = format!("to keep `{name}`, give away a copy: `clone({name})`");
    // Only a place that is waiting for its operation is found after something that stands to its right.
    if moved.at < used.at && used.span < moved.span {
        return Diagnostic::new(
            Code::MoveWhileBorrowed,
            moved.span,
            format!("`{name}` is moved while it is borrowed"),
        )
        .label("moved here")
        .related(used.span, "borrowed here, until the operation ends")
        .help(copy);
    }
    let diagnostic =
        Diagnostic::new(Code::UseAfterMove, used.span, format!("`{name}` is used after it was moved"));
    let earlier_turn = "moved here, in an earlier turn of the loop";
    let diagnostic = match used.at.cmp(&moved.at) {
        std::cmp::Ordering::Equal => diagnostic.label(earlier_turn),
        std::cmp::Ordering::Less => diagnostic.label("used here").related(moved.span, earlier_turn),
        std::cmp::Ordering::Greater => diagnostic.label("used here").related(moved.span, "moved here"),
    };
    diagnostic.help(format!("{copy}; or assign `{name}` a new value before it is used again"))
}
