//! The phases of an episode. Each spends fuel, stops when that is gone, and says whether it is finished.

use wo_format::layout::{CANDIDATE_BIT, EXCLUSIVELY_BORROWED, MEMBER_BIT, NIL, Word};

use super::walk::{Count, Empty};
use super::{Collector, MOST_OBJECTS, OBJECT_COST, RECORD_COST, has_room, index_in, tag_for};
use crate::Heap;
use crate::object::{COUNT, get, set_tag, tag};
use crate::shape::Shape;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Phase {
    #[default]
    Idle,
    /// Makes every candidate a member.
    Enrolling,
    /// Logs the members' references, and enrols what they lead to.
    Counting,
    /// Counts the logged references to each member. Done while logging, it would stall the walk on every one.
    Tallying,
    /// Marks the members that something else holds, and all that they lead to. Its end is the verdict.
    Judging,
    /// Releases what the condemned hold.
    Emptying,
    /// Frees the condemned, and discharges the rest.
    Closing,
}

#[derive(Clone, Copy, Default)]
pub struct Member {
    /// Nil once the program has freed it.
    pub object: Word,
    /// How many logged references lead here.
    references: u32,
    /// Where its own references end in the log.
    log_end: u32,
    /// The next on the list that [`Collector::spreading`] starts, plus one.
    next_spreading: u32,
    is_live: bool,
    /// The program got in the way, so the next episode has to look again.
    is_undecided: bool,
}

impl Collector {
    /// The program has written or released a member, so this episode cannot condemn it.
    #[inline]
    pub(super) fn disturb(&mut self, index: usize) {
        self.members[index].is_undecided = true;
        self.mark_live(index);
    }

    #[inline(always)]
    fn mark_live(&mut self, index: usize) {
        let member = &mut self.members[index];
        if !std::mem::replace(&mut member.is_live, true) {
            self.has_survivors = true;
            member.next_spreading = std::mem::replace(&mut self.spreading, index as u32 + 1);
        }
    }

    /// Of a cyclic object, after the verdict. Only the collector can reach such a member, and frees it in its own time.
    #[inline(always)]
    pub(super) fn is_condemned(&self, object: Word) -> bool {
        tag(object) & MEMBER_BIT != 0 && !self.members[index_in(tag(object))].is_live
    }

    /// Says whether there was room for another member.
    #[inline(always)]
    fn enrol(&mut self, object: Word) -> bool {
        let index = self.members.len();
        let fits = index < MOST_OBJECTS && has_room(&mut self.members);
        if fits {
            self.members.push(Member { object, ..Member::default() });
        }
        set_tag(object, if fits { tag_for(index, MEMBER_BIT) } else { 0 });
        fits
    }

    #[inline(never)]
    fn enrol_target(&mut self, target: Word) -> bool {
        if tag(target) & CANDIDATE_BIT != 0 {
            self.withdraw(index_in(tag(target)));
        }
        self.enrol(target)
    }

    /// A reference that cannot be logged only makes its target look held from outside.
    #[inline(always)]
    pub(super) fn log_reference(&mut self, target: Word) {
        if (tag(target) & MEMBER_BIT != 0 || self.enrol_target(target))
            && self.log.len() < u32::MAX as usize
            && has_room(&mut self.log)
        {
            self.log.push(index_in(tag(target)) as u32);
        }
    }

    /// The program nominates more meanwhile, but none twice, and it allocates more slowly than this enrols.
    fn enrol_candidates(&mut self, fuel: &mut i64) -> bool {
        while *fuel > 0
            && let Some(candidate) = self.candidates.pop()
        {
            *fuel -= RECORD_COST;
            self.enrol(candidate);
        }
        self.candidates.is_empty()
    }

    fn tally(&mut self, fuel: &mut i64) -> bool {
        let affordable = usize::try_from((*fuel).max(0)).unwrap_or(usize::MAX);
        let batch = &self.log[self.position..][..affordable.min(self.log.len() - self.position)];
        let members = self.members.as_mut_slice();
        batch.iter().for_each(|&target| members[target as usize].references += 1);
        *fuel -= batch.len() as i64;
        self.position += batch.len();
        self.position == self.log.len()
    }

    /// The members that the fuel pays for a look at, from where the phase has got to.
    #[inline(always)]
    fn next_batch(&mut self, fuel: &mut i64) -> std::ops::Range<usize> {
        let affordable = usize::try_from((*fuel).max(0) / RECORD_COST).unwrap_or(usize::MAX);
        let (start, count) = (self.position, affordable.min(self.members.len() - self.position));
        *fuel -= RECORD_COST * count as i64;
        self.position += count;
        start..self.position
    }

    fn judge(&mut self, fuel: &mut i64) -> bool {
        for index in self.next_batch(fuel) {
            let Member { object, references, is_live, .. } = self.members[index];
            // A member that the program has freed is marked live, so its object is never read.
            if !is_live && get(object, COUNT) != Word::from(references) {
                self.mark_live(index);
            }
        }
        self.position == self.members.len() && self.spread_liveness(fuel)
    }

    /// Marks all that the log leads to from live members.
    fn spread_liveness(&mut self, fuel: &mut i64) -> bool {
        while *fuel > 0 {
            *fuel -= 1;
            if let Some(reference) = self.following.next() {
                self.mark_live(self.log[reference as usize] as usize);
            } else if let Some(index) = (self.spreading as usize).checked_sub(1) {
                let start = index.checked_sub(1).map_or(0, |before| self.members[before].log_end);
                self.following = start..self.members[index].log_end;
                self.spreading = self.members[index].next_spreading;
            } else {
                return true;
            }
        }
        false
    }
}

/// Whether any of its fields has an exclusive claim.
#[inline(always)]
fn is_being_written(object: Word, shape: &Shape) -> bool {
    (shape.words - shape.borrow_words..shape.words)
        .any(|index| get(object, index) == EXCLUSIVELY_BORROWED as Word)
}

impl Heap {
    /// Gives the fuel that is left, which is negative if the last piece of work cost more than there was.
    pub(super) fn advance_episode(&mut self, mut fuel: i64) -> i64 {
        loop {
            let before = fuel;
            let (is_finished, next) = match self.collector.phase {
                Phase::Idle => (true, Phase::Enrolling),
                Phase::Enrolling => (self.collector.enrol_candidates(&mut fuel), Phase::Counting),
                Phase::Counting => (self.count(&mut fuel), Phase::Tallying),
                Phase::Tallying => (self.collector.tally(&mut fuel), Phase::Judging),
                Phase::Judging => (self.collector.judge(&mut fuel), Phase::Emptying),
                Phase::Emptying => (self.empty(&mut fuel), Phase::Closing),
                Phase::Closing => (self.close(&mut fuel), Phase::Idle),
            };
            // Garbage costs as much to free as it did to count, so what is left over went on survivors.
            match self.collector.phase {
                Phase::Counting => self.collector.wasted += before - fuel,
                Phase::Emptying | Phase::Closing => self.collector.wasted -= before - fuel,
                _ => {}
            }
            if !is_finished {
                return fuel;
            }
            (self.collector.phase, self.collector.position) = (next, 0);
            if next == Phase::Idle {
                self.collector.members.clear();
                self.collector.log.clear();
                self.collector.has_survivors = false;
                return fuel;
            }
        }
    }

    #[inline(never)]
    fn count(&mut self, fuel: &mut i64) -> bool {
        while let index = self.collector.position
            && let Some(&Member { object, is_live, .. }) = self.collector.members.get(index)
        {
            if *fuel <= 0 {
                return false;
            }
            if is_live {
                // Its parts may have been freed since the last step. Whatever is not logged counts as held from outside.
                *fuel -= RECORD_COST;
                self.collector.unfinished.clear();
            } else if !self.collector.unfinished.is_empty() {
                *fuel = self.resume::<Count>(*fuel);
            } else if let shape = self.shapes.of_type(object)
                && !is_being_written(object, shape)
            {
                self.collector.step.visited += 1;
                *fuel -= OBJECT_COST + self.walk_member::<Count>(object, shape);
            } else {
                *fuel -= RECORD_COST;
                self.collector.disturb(index);
            }
            if self.collector.unfinished.is_empty() {
                self.collector.members[index].log_end = self.collector.log.len() as u32;
                self.collector.position += 1;
            }
        }
        true
    }

    #[inline(never)]
    fn empty(&mut self, fuel: &mut i64) -> bool {
        while *fuel > 0 {
            if !self.collector.unfinished.is_empty() {
                *fuel = self.resume::<Empty>(*fuel);
                continue;
            }
            let Some(&Member { object, is_live, .. }) = self.collector.members.get(self.collector.position)
            else {
                return true;
            };
            self.collector.position += 1;
            *fuel -= RECORD_COST;
            if !is_live {
                self.collector.being_emptied = object;
                *fuel -= self.walk_member::<Empty>(object, self.shapes.of_type(object));
            }
        }
        false
    }

    #[inline(never)]
    fn close(&mut self, fuel: &mut i64) -> bool {
        while let Some(&Member { object, is_live, is_undecided, .. }) =
            self.collector.members.get(self.collector.position)
        {
            if *fuel <= 0 {
                return false;
            }
            self.collector.position += 1;
            *fuel -= if is_live { RECORD_COST } else { OBJECT_COST };
            if !is_live {
                self.collector.step.freed += 1;
                self.pool.free(object, self.shapes.of_type(object).words);
            } else if object != NIL {
                set_tag(object, 0);
                if is_undecided {
                    self.collector.nominate(object);
                }
            }
        }
        true
    }
}
