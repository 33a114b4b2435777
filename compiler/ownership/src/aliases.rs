//! Where each loan is in force, and which places it may stand for.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wo_check::typed::LocalId;

use crate::flow::{Flow, MentionKind, Place};
use crate::liveness::{Liveness, Region};
use crate::path::{Known, Path, Root, Step};
use crate::{Facts, Role};

/// Through how many aliases a place is still described exactly.
const MAX_RELATIVES: usize = 8;

#[derive(Default)]
pub struct Aliases<'a> {
    /// By loan.
    pub regions: Vec<Region>,
    pub targets: Vec<Whereabouts<'a>>,
    /// By loan, for each of its absolute paths, the loan that started that path.
    origins: Vec<SmallVec<usize, 2>>,
    /// By the position at which an alias is used, the loans that it may hold there.
    reaching: FxHashMap<u32, SmallVec<usize, 2>>,
}

/// What is known of a place.
#[derive(Clone, Default)]
pub struct Whereabouts<'a> {
    /// It is one of these, none of which starts at an alias.
    pub absolute: SmallVec<Path<'a>, 1>,
    /// It is each of these, which start at aliases, nearest first. They stay exact where a walk down a list has blurred
    /// the absolute ones.
    pub relative: Vec<Path<'a>>,
}

impl<'a> Whereabouts<'a> {
    pub fn join(&self, steps: &[Step<'a>]) -> Self {
        Self {
            absolute: self.absolute.iter().map(|path| path.join(steps)).collect(),
            relative: self.relative.iter().map(|path| path.join(steps)).collect(),
        }
    }
}

impl<'a> Aliases<'a> {
    pub fn resolve(flow: &Flow<'a>, facts: &Facts, liveness: &mut Liveness) -> Self {
        let count = flow.loans.len();
        let mut aliases = Self {
            regions: vec![Region::new(); count],
            targets: vec![Whereabouts::default(); count],
            origins: vec![SmallVec::new(); count],
            reaching: FxHashMap::default(),
        };
        aliases.find_regions(flow, liveness);
        loop {
            let mut changed = false;
            for loan in 0..count {
                changed |= aliases.widen(flow, facts, loan);
            }
            // Only a loop that re-points an alias takes more than one round.
            if !changed || !facts.repoints {
                break;
            }
        }
        (0..count).for_each(|loan| aliases.relate(flow, facts, loan));
        aliases
    }

    fn find_regions(&mut self, flow: &Flow, liveness: &mut Liveness) {
        let mut by_alias: Vec<usize> = (0..flow.loans.len()).collect();
        by_alias.sort_by_key(|&loan| flow.loans[loan].alias);
        for loans in by_alias.chunk_by(|&one, &other| flow.loans[one].alias == flow.loans[other].alias) {
            liveness.focus(flow.loans[loans[0]].alias);
            for &loan in loans {
                self.regions[loan] = liveness.region(flow.loans[loan].at);
                for mention in self.regions[loan].iter().flat_map(|range| liveness.mentions_in(range)) {
                    self.reaching.entry(mention.at).or_default().push(loan);
                }
            }
        }
    }

    /// The loans that the alias at the start of a place may hold there.
    pub fn reaching(&self, place: &Place) -> &[usize] {
        self.reaching.get(&place.at).map_or(&[], |loans| loans)
    }

    /// Brings a loan's absolute paths up to date with those that it comes from. Says whether they changed.
    fn widen(&mut self, flow: &Flow<'a>, facts: &Facts, loan: usize) -> bool {
        let Some(place) = &flow.loans[loan].place else { return false };
        let (mut origins, mut starts) = (SmallVec::new(), SmallVec::new());
        match place.base {
            Some(base) if facts[base].role == Role::Alias => {
                for &source in self.reaching(place) {
                    for (&origin, path) in self.origins[source].iter().zip(&self.targets[source].absolute) {
                        merge(&mut origins, &mut starts, origin, path.clone());
                    }
                }
            }
            base => {
                let root = base.map_or(Root::Claimed(place.expr.id), Root::Variable);
                merge(&mut origins, &mut starts, loan, Path::new(root, &[]));
            }
        }
        let mut changed = false;
        for (origin, start) in origins.into_iter().zip(starts) {
            let path = as_held(start.join(&place.steps), facts[flow.loans[loan].alias].changes);
            changed |= merge(&mut self.origins[loan], &mut self.targets[loan].absolute, origin, path);
        }
        changed
    }

    /// Keeps the relative paths of a loan's place that start at an alias which stays put while the loan is in force.
    fn relate(&mut self, flow: &Flow<'a>, facts: &Facts, loan: usize) {
        let Some(place) = &flow.loans[loan].place else { return };
        let alias = flow.loans[loan].alias;
        let stays = |path: &Path| {
            let Root::Variable(start) = path.root else { return false };
            let mut during = flow.mentions_during(start, &self.regions[loan]);
            start != alias && (!facts.repoints || during.all(|mention| mention.kind != MentionKind::Define))
        };
        let relatives = self.relatives(facts, place).into_iter().filter(stays);
        self.targets[loan].relative = relatives.map(|path| as_held(path, facts[alias].changes)).collect();
    }

    fn relatives(&self, facts: &Facts, place: &Place<'a>) -> Vec<Path<'a>> {
        let Some(alias) = alias_of(facts, place) else { return Vec::new() };
        let further = match *self.reaching(place) {
            [only] => &self.targets[only].relative[..],
            _ => &[],
        };
        let further = further.iter().take(MAX_RELATIVES).map(|path| path.join(&place.steps));
        std::iter::once(Path::new(Root::Variable(alias), &place.steps)).chain(further).collect()
    }

    /// Empty for a place in a temporary or directly in a `@gc` object, which no proof concerns.
    pub fn whereabouts(&self, facts: &Facts, place: &Place<'a>) -> Whereabouts<'a> {
        let mut absolute = SmallVec::new();
        self.for_each_start(facts, place, |start| absolute.push(start.join(&place.steps)));
        Whereabouts { absolute, relative: self.relatives(facts, place) }
    }

    /// Visits each absolute path that a place's own steps may continue.
    pub fn for_each_start(&self, facts: &Facts, place: &Place, mut visit: impl FnMut(&Path<'a>)) {
        if alias_of(facts, place).is_some() {
            self.reaching(place).iter().flat_map(|&loan| &self.targets[loan].absolute).for_each(visit);
        } else if let Some(base) = place.base {
            visit(&Path::new(Root::Variable(base), &[]));
        }
    }
}

/// The alias that a place is reached through.
pub fn alias_of(facts: &Facts, place: &Place) -> Option<LocalId> {
    place.base.filter(|&base| facts[base].role == Role::Alias)
}

/// An alias that is re-pointed may date from an earlier turn of a loop, when its index variables had other values.
fn as_held(mut path: Path, is_repointed: bool) -> Path {
    for step in &mut path.steps {
        if let Step::Index(_, known @ Known::Variable(..)) = step
            && is_repointed
        {
            *known = Known::Nothing;
        }
    }
    path
}

/// Adds a path, or widens the one of the same origin. Says whether anything changed.
fn merge<'a>(
    origins: &mut SmallVec<usize, 2>,
    paths: &mut SmallVec<Path<'a>, 1>,
    origin: usize,
    path: Path<'a>,
) -> bool {
    match origins.binary_search(&origin) {
        Ok(position) => paths[position].widen(&path),
        Err(position) => {
            origins.insert(position, origin);
            paths.insert(position, path);
            true
        }
    }
}
