//! Decides which aliases hold the run-time claims on `@gc` fields.
//!
//! An alias that is made from one which stays put meanwhile simply keeps that one's claim alive. Any other holds a claim
//! of its own, or shares one with its *family*: the holder that lets go first passes it on to one that still needs it.

use wo_check::typed::LocalId;

use crate::Facts;
use crate::aliases::{Aliases, alias_of};
use crate::flow::Flow;
use crate::path::Root;

pub fn assign(flow: &Flow, aliases: &Aliases, facts: &mut Facts) {
    let is_claimed = |loan: &usize| {
        aliases.targets[*loan].absolute.iter().any(|path| matches!(path.root, Root::Claimed(_)))
    };
    let claimed: Vec<usize> = (0..flow.loans.len()).filter(is_claimed).collect();
    if claimed.is_empty() {
        return;
    }
    let source =
        |facts: &Facts, loan: usize| flow.loans[loan].place.as_ref().and_then(|place| alias_of(facts, place));
    let mut loan_counts = vec![0; facts.variables.len()];
    flow.loans.iter().for_each(|loan| loan_counts[loan.alias.index()] += 1);

    for &loan in &claimed {
        let alias = flow.loans[loan].alias;
        let stays = |&keeper: &LocalId| {
            let mut relatives = aliases.targets[loan].relative.iter();
            !facts[keeper].changes || relatives.any(|path| path.root == Root::Variable(keeper))
        };
        let inherited = source(facts, loan).and_then(|source| facts[source].keeper);
        let relied_on = inherited.filter(|_| loan_counts[alias.index()] == 1).filter(stays);
        facts[alias].keeper = relied_on.or(Some(alias));
    }
    for &loan in &claimed {
        let theirs = source(facts, loan).and_then(|source| facts[source].keeper);
        if let (Some(mine), Some(theirs)) = (facts[flow.loans[loan].alias].keeper, theirs)
            && mine != theirs
        {
            unite(facts, mine, theirs);
        }
    }
}

fn unite(facts: &mut Facts, one: LocalId, other: LocalId) {
    let mut families = [one, other].map(|keeper| {
        *facts.variables[keeper.index()].family.get_or_insert_with(|| {
            facts.families.push(vec![keeper]);
            facts.families.len() - 1
        })
    });
    families.sort_by_key(|&family| facts.families[family].len());
    let [smaller, larger] = families;
    if smaller != larger {
        for member in std::mem::take(&mut facts.families[smaller]) {
            facts[member].family = Some(larger);
            facts.families[larger].push(member);
        }
    }
}
