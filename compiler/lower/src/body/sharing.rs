//! Places of one operation that lie under one field of one `@gc` object.
//!
//! Each would trap on the other's claim, so they share one. They then conflict only if they really overlap.

use smallvec::SmallVec;
use wo_check::typed::{Expr, ExprKind};
use wo_ir::ClaimMode;

use super::Body;
use super::place::{Guard, Path};
use super::slot::Slot;

impl Path<'_> {
    /// The steps that lead further down from the last field of a `@gc` object.
    pub fn claimed_parts(&self) -> impl Iterator<Item = usize> {
        let below = self.crossing.map_or(0, |crossing| crossing + 1)..self.steps.len();
        below.filter(|&step| !matches!(self.steps[step].expr.kind, ExprKind::Unwrap { .. }))
    }

    fn shares_field_with(&self, other: &Self) -> bool {
        let [mine, theirs] =
            [self, other].map(|path| path.crossing.map(|crossing| path.steps[crossing].expr));
        mine.zip(theirs).is_some_and(|(mine, theirs)| is_same_field(mine, theirs))
    }
}

/// Whether two places that are found at one moment are certainly one. An index may have been evaluated at another.
fn is_same_field(one: &Expr, other: &Expr) -> bool {
    match (&one.kind, &other.kind) {
        (ExprKind::Local(one), ExprKind::Local(other)) => one == other,
        (ExprKind::Unwrap { value: one, .. }, ExprKind::Unwrap { value: other, .. }) => {
            is_same_field(one, other)
        }
        (ExprKind::Field { object: one, field }, ExprKind::Field { object: other, field: same }) => {
            field == same && is_same_field(one, other)
        }
        _ => false,
    }
}

impl<'a> Body<'_, 'a> {
    /// Finds the places of a call's arguments.
    pub(super) fn find_together(&mut self, places: &[(&Path<'a>, Guard)]) -> SmallVec<Slot, 2> {
        let mut claims = SmallVec::<Option<Slot>, 2>::new();
        let mut slots = SmallVec::new();
        for (position, &(path, guard)) in places.iter().enumerate() {
            let sharers = || (0..places.len()).filter(|&other| path.shares_field_with(places[other].0));
            if sharers().count() < 2 || sharers().all(|other| places[other].1 != Guard::EXCLUSIVE) {
                claims.push(None);
                slots.push(self.find(path, guard));
                continue;
            }
            let earlier = || sharers().take_while(|&other| other < position);
            let claimed = earlier().find_map(|other| claims[other]).unwrap_or_else(|| {
                let field = self.approach(path, Guard::EXCLUSIVE);
                self.open(field, ClaimMode::Exclusive)
            });
            claims.push(Some(claimed));
            slots.push(self.descend(path, claimed));
            for other in
                earlier().filter(|&other| guard == Guard::EXCLUSIVE || places[other].1 == Guard::EXCLUSIVE)
            {
                self.conflict_if_overlapping([places[other].0, path], claimed);
            }
        }
        slots
    }

    /// Two places under one claim overlap exactly if they pass through one slot at the depth of the shorter.
    pub(super) fn conflict_if_overlapping(&mut self, paths: [&Path<'a>; 2], claimed: Slot) {
        let depth = paths[0].claimed_parts().count().min(paths[1].claimed_parts().count());
        let addresses = paths.map(|path| {
            let last = path.claimed_parts().take(depth).last();
            let slot = last.map_or(claimed, |last| self.descend_to(path, claimed, last + 1));
            self.address(slot)
        });
        self.conflict_if_equal(&[addresses]);
    }
}
