//! The cycle collector: trial deletion, in steps of bounded work, with the program running in between.
//!
//! An object of a cyclic class whose count falls but not to zero becomes a *candidate*. An *episode* takes the candidates
//! and all that they lead to as its *members*, logs every reference from one member to another, and frees the members
//! that are held by nothing but logged references from other such members.
//!
//! **The invariant: when the verdict falls, a member that is not marked live has not been written or released since it was
//! enrolled, its count equals its logged references, and each of those comes from a member that is not live either.**
//!
//! The program can move a reference (`pop`, `swap`, `replace`) without changing a count, so the log can go out of date. But
//! to move one out of a member or into it, the program must write that member. Compiled code reports such a write first
//! ([`Heap::touch`]), or holds an exclusive claim throughout, and either marks the member live. Liveness then spreads along
//! the *log*, not the heap, so it reaches what the member used to hold as well. To get at an unmarked member in any other
//! way the program needs a reference to it, which either shows in its count or ends in a release, which marks it too.

mod episode;
mod walk;

use wo_format::layout::{CANDIDATE_BIT, MEMBER_BIT, NIL, Word};

use crate::Heap;
use crate::object::{COUNT, get, set, set_tag, tag};
use episode::{Member, Phase};

/// The work of visiting or freeing one object, in words read.
const OBJECT_COST: i64 = 16;
/// The work of looking at the collector's own record of a member.
const RECORD_COST: i64 = 2;
/// An episode does the work of this many objects for each one that the program allocates, and so outruns it.
const LEAD: u64 = 8;
/// A cyclic object's tag is [`CANDIDATE_BIT`] or [`MEMBER_BIT`], and above those its index among such objects; or zero.
const INDEX_SHIFT: u32 = 2;
const MOST_OBJECTS: usize = 1 << (u32::BITS - INDEX_SHIFT);

#[inline(always)]
fn tag_for(index: usize, bit: u32) -> u32 {
    (index as u32) << INDEX_SHIFT | bit
}

#[inline(always)]
fn index_in(tag: u32) -> usize {
    (tag >> INDEX_SHIFT) as usize
}

#[derive(Clone, Copy)]
pub struct Pacing {
    /// The most objects that one step visits or frees.
    pub budget: u32,
    /// Steps at every chance.
    pub stress: bool,
    /// Is told of each step.
    pub trace: Option<fn(Step)>,
}

impl Default for Pacing {
    fn default() -> Self {
        Self { budget: 4096, stress: false, trace: None }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    /// From 1.
    pub number: u64,
    pub budget: u32,
    /// Class instances.
    pub freed: u32,
    pub visited: u32,
    /// Candidates, and members that the episode is not done with.
    pub remaining: usize,
    /// In words read, which unlike objects also counts the elements of containers.
    pub work: i64,
}

#[derive(Default)]
pub struct Collector {
    pacing: Pacing,
    /// Each one's tag is its index here.
    candidates: Vec<Word>,
    phase: Phase,
    /// Each one's tag is its index here.
    members: Vec<Member>,
    /// The members that each member refers to, in the members' order.
    log: Vec<u32>,
    /// The first of the live members whose logged references are still to be followed, plus one.
    spreading: u32,
    /// How far the current phase has got through the members, or through the log.
    position: usize,
    /// The objects that a walk has put off, each with the position of the next part to meet.
    unfinished: Vec<(Word, usize)>,
    /// What is left to follow of one live member's references in the log.
    following: std::ops::Range<u32>,
    /// The condemned member whose parts are being released.
    being_emptied: Word,
    /// Without any, every edge leads to a condemned member, and needs no release.
    has_survivors: bool,
    /// The work that the episode has spent on members that turned out to be live.
    wasted: i64,
    step: Step,
}

impl Collector {
    pub fn new(pacing: Pacing) -> Self {
        Self { pacing: Pacing { budget: pacing.budget.max(1), ..pacing }, ..Self::default() }
    }

    pub fn is_traced(&self) -> bool {
        self.pacing.trace.is_some()
    }

    /// Allocations between episodes: few enough that the garbage is still in the cache when it is examined.
    pub fn least_pause(&self) -> i64 {
        if self.pacing.stress { 0 } else { (self.pacing.budget / 4).min(256).into() }
    }

    fn has_work(&self) -> bool {
        self.phase != Phase::Idle || !self.candidates.is_empty()
    }

    /// Gives up one reference to a cyclic object, and says whether it was the last.
    #[inline(always)]
    pub fn let_go(&mut self, object: Word) -> bool {
        let (count, tag) = (get(object, COUNT) - 1, tag(object));
        set(object, COUNT, count);
        let index = index_in(tag);
        if tag & MEMBER_BIT != 0 {
            return self.let_go_of_member(index, count == 0);
        }
        let is_candidate = tag != 0;
        match (count, is_candidate) {
            (0, true) => self.withdraw(index),
            (1.., false) => self.nominate(object),
            _ => {}
        }
        count == 0
    }

    #[inline(never)]
    fn let_go_of_member(&mut self, index: usize, is_last: bool) -> bool {
        self.disturb(index);
        if is_last {
            self.members[index].object = NIL;
        }
        is_last
    }

    /// With no memory to note it in, a cycle stays uncollected, which is safe.
    #[inline(always)]
    fn nominate(&mut self, object: Word) {
        let index = self.candidates.len();
        if index < MOST_OBJECTS && has_room(&mut self.candidates) {
            self.candidates.push(object);
            set_tag(object, tag_for(index, CANDIDATE_BIT));
        }
    }

    /// The candidate's own tag is left for the caller to replace or free.
    #[inline(always)]
    fn withdraw(&mut self, index: usize) {
        self.candidates.swap_remove(index);
        if let Some(&moved) = self.candidates.get(index) {
            set_tag(moved, tag_for(index, CANDIDATE_BIT));
        }
    }
}

/// Makes room for one more, if there is the memory.
#[inline(always)]
fn has_room<T>(items: &mut Vec<T>) -> bool {
    #[cold]
    #[inline(never)]
    fn grow<T>(items: &mut Vec<T>) {
        let _ = items.try_reserve(1);
    }
    if items.len() == items.capacity() {
        grow(items);
    }
    items.len() != items.capacity()
}

impl Heap {
    /// The barrier: references under this cyclic object are about to change.
    #[inline(always)]
    pub fn touch(&mut self, object: Word) {
        if tag(object) & MEMBER_BIT != 0 {
            self.collector.disturb(index_in(tag(object)));
        }
    }

    /// Gives up a reference to a cyclic object, which is not its last.
    #[inline(always)]
    pub fn release_one_of_several(&mut self, object: Word) {
        self.collector.let_go(object);
    }

    /// Takes as many steps as the program's allocation has earned since the last turn.
    #[cold]
    pub(crate) fn give_collector_a_turn(&mut self) {
        let Pacing { budget, stress, .. } = self.collector.pacing;
        // The allocations that earn one step. The allowance is negative by as many as have been made beyond it.
        let interval = if stress { 0 } else { u64::from(budget) / LEAD };
        let earned = (interval + self.pool.allowance.unsigned_abs()) * LEAD / u64::from(budget);
        for _ in 0..if stress { 1 } else { earned.max(1) } {
            if !self.collector.has_work() {
                break;
            }
            self.step();
            if self.collector.phase == Phase::Idle {
                break;
            }
        }
        self.pool.allowance = match self.collector.phase {
            // Waiting for as many allocations as there were survivors keeps the cost of meeting them again constant.
            Phase::Idle if !stress => {
                self.collector.least_pause().max(std::mem::take(&mut self.collector.wasted) / OBJECT_COST)
            }
            _ => interval as i64,
        };
    }

    pub(crate) fn collect_everything(&mut self) {
        while self.collector.has_work() {
            self.step();
        }
    }

    fn step(&mut self) {
        let Pacing { budget, trace, .. } = self.collector.pacing;
        self.collector.step = Step { number: self.collector.step.number + 1, budget, ..Step::default() };
        let fuel = i64::from(budget) * OBJECT_COST;
        self.collector.step.work = fuel - self.advance_episode(fuel);
        let collector = &self.collector;
        if let Some(trace) = trace {
            let done = if collector.phase == Phase::Closing { collector.position } else { 0 };
            trace(Step {
                remaining: collector.candidates.len() + collector.members.len() - done,
                ..collector.step
            });
        }
    }
}
