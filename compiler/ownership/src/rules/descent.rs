//! Proves that one alias is always at or below another, as `cur` is below `prev` in a walk down a list.
//!
//! Both may be anywhere in the list, yet writing a field of `cur` cannot free `prev`. The proof runs backwards from the
//! write, rewriting the claim at each loan until it is plainly true.

use rustc_hash::FxHashSet;
use wo_check::typed::LocalId;

use super::Subject;
use super::access::Access;
use crate::aliases::alias_of;
use crate::flow::{Place, within};

/// How many blocks and loans a proof may visit before it gives up.
const PATIENCE: usize = 4096;

/// A claim is a pair of terms, of which the first is said to be at or below the second.
const UPPER: usize = 1;

/// One side of the claim.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Term {
    Alias(LocalId),
    /// The place of this loan, which starts at no alias.
    Place(usize),
}

enum Outcome {
    Holds,
    Fails,
    Depends([Term; 2]),
}

impl Subject<'_, '_> {
    /// Whether what is written lies strictly below the target of `upper`.
    pub(super) fn is_below(&self, written: &Access, upper: LocalId) -> bool {
        let place = &written.operand.place;
        let is_inside = written.whereabouts.relative.first().is_some_and(|path| !path.steps.is_empty());
        let Some(lower) = alias_of(self.facts, place).filter(|_| is_inside) else { return false };

        let graph = &self.flow.graph;
        let mut pending =
            vec![(graph.block_at(place.at), place.at, [Term::Alias(lower), Term::Alias(upper)])];
        let mut seen = FxHashSet::default();
        let mut effort = 0;
        'paths: while let Some((block, end, mut claim)) = pending.pop() {
            let loans = within(&self.flow.loans, &(graph.range(block).start..end), |loan| loan.at);
            effort += 1 + loans.len();
            if effort > PATIENCE {
                return false;
            }
            for loan in loans.rev() {
                match self.before(loan, claim) {
                    Outcome::Holds => continue 'paths,
                    Outcome::Fails => return false,
                    Outcome::Depends(earlier) => claim = earlier,
                }
            }
            let unseen = graph.predecessors(block).filter(|&before| seen.insert((before, claim)));
            pending.extend(unseen.map(|before| (before, graph.range(before).end, claim)));
        }
        true
    }

    /// What has to hold before a loan for the claim to hold after it.
    fn before(&self, index: usize, mut claim: [Term; 2]) -> Outcome {
        let loan = &self.flow.loans[index];
        let Some(side) = claim.iter().position(|&term| term == Term::Alias(loan.alias)) else {
            return Outcome::Depends(claim);
        };
        // Nothing is written through nil, and nil cannot be freed.
        let Some(place) = &loan.place else { return Outcome::Holds };
        claim[side] = match alias_of(self.facts, place) {
            Some(_) if side == UPPER && !place.steps.is_empty() => return Outcome::Fails,
            Some(source) => Term::Alias(source),
            None => Term::Place(index),
        };
        match claim {
            [lower, upper] if lower == upper => Outcome::Holds,
            [Term::Place(lower), Term::Place(upper)] => {
                match [lower, upper].map(|loan| self.flow.loans[loan].place.as_ref()) {
                    [Some(lower), Some(upper)] if extends(lower, upper) => Outcome::Holds,
                    _ => Outcome::Fails,
                }
            }
            _ => Outcome::Depends(claim),
        }
    }
}

/// Index steps of different sites never compare equal, so this holds only of fields.
fn extends(lower: &Place, upper: &Place) -> bool {
    lower.base.is_some() && lower.base == upper.base && lower.steps.starts_with(&upper.steps)
}
