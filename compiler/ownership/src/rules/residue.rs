//! What the rules leave to run time.

use wo_check::typed::{ExprId, LocalId};

use crate::aliases::alias_of;
use crate::flow::{Flow, Loan};
use crate::path::{Step, Unknowns};
use crate::{Check, Facts, IndexValue, Site};

#[derive(Default)]
pub struct Residue {
    /// The claims that something is written under.
    pub exclusive: Vec<ExprId>,
    checks: Vec<(ExprId, Check)>,
}

/// Where the indexes of one of two paths come from.
#[derive(Clone, Copy)]
pub struct Side<'p> {
    /// The alias that the path goes through.
    pub alias: Option<LocalId>,
    /// The steps that the checked operation takes itself.
    pub own: &'p [Step<'p>],
}

fn chooses(steps: &[Step], site: Site) -> bool {
    steps.iter().any(|step| matches!(step, Step::Index(chosen, _) if *chosen == site))
}

impl Residue {
    pub(super) fn add_check(&mut self, written: ExprId, sides: [Side; 2], unknowns: &Unknowns) {
        let value = |side: Side, site: Site| match side.alias {
            Some(alias) if !chooses(side.own, site) => IndexValue::Captured(alias, site),
            _ => IndexValue::Fresh(site),
        };
        let check = unknowns.iter().map(|&[mine, theirs]| [value(sides[0], mine), value(sides[1], theirs)]);
        self.checks.push((written, check.collect()));
    }

    pub fn record(self, flow: &Flow, facts: &mut Facts) {
        facts.exclusive.extend(self.exclusive);
        if self.checks.is_empty() {
            return;
        }
        let mut loans: Vec<Vec<&Loan>> = vec![Vec::new(); facts.variables.len()];
        flow.loans.iter().for_each(|loan| loans[loan.alias.index()].push(loan));
        for (written, check) in self.checks {
            for value in check.iter().flatten() {
                if let IndexValue::Captured(alias, site) = *value {
                    capture(&loans, facts, alias, site);
                }
            }
            let checks = facts.checks.entry(written).or_default();
            if !checks.contains(&check) {
                checks.push(check);
            }
        }
    }
}

/// Makes an alias remember an index, and so also the aliases that it may get that index from.
fn capture(loans: &[Vec<&Loan>], facts: &mut Facts, alias: LocalId, site: Site) {
    let mut pending = vec![alias];
    while let Some(alias) = pending.pop() {
        if !facts[alias].captures.contains(&site) {
            facts[alias].captures.push(site);
            let places = loans[alias.index()].iter().filter_map(|loan| loan.place.as_ref());
            let inheriting = places.filter(|place| !chooses(&place.steps, site));
            pending.extend(inheriting.filter_map(|place| alias_of(facts, place)));
        }
    }
}
