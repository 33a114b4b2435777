//! The phases of an episode. Each spends fuel, stops when that is gone, and says whether it is finished.

use wo_format::layout::{CANDIDATE_BIT, EXCLUSIVELY_BORROWED, MEMBER_BIT, NIL, Word};

use super::{Collector, MOST_OBJECTS, OBJECT_COST};
use crate::Heap;
use crate::object::{COUNT, get, is_object, set_tag, tag, type_of};
use crate::release::Parts;
use crate::shape::Kind;

/// The work of looking at the collector's own record of a member.
const RECORD_COST: i64 = 2;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Phase {
    #[default]
    Idle,
    /// Enrols members and logs their references.
    Counting,
    /// Marks the members that something else holds, and all that they lead to. Its end is the verdict.
    Judging,
    /// Releases what the condemned hold.
    Emptying,
    /// Frees the condemned, and discharges the rest.
    Closing,
}

pub struct Member {
    /// Nil once the program has freed it.
    pub object: Word,
    /// How many logged references lead here.
    references: u64,
    /// Where its own references end in the log.
    log_end: u32,
    next_spreading: u32,
    pub is_live: bool,
    /// The program got in the way, so the next episode has to look again.
    is_undecided: bool,
}

impl Collector {
    #[inline]
    pub(super) fn disturb(&mut self, index: usize) {
        self.members[index].is_undecided = true;
        self.mark_live(index);
    }

    #[inline(always)]
    fn mark_live(&mut self, index: usize) {
        let member = &mut self.members[index];
        if !std::mem::replace(&mut member.is_live, true) {
            member.next_spreading = std::mem::replace(&mut self.spreading, index as u32 + 1);
        }
    }

    /// The object's index as a member, or `None` if there is no room for another.
    #[inline(always)]
    fn enrol(&mut self, object: Word) -> Option<usize> {
        let (tag, index) = (tag(object), self.members.len());
        if tag & MEMBER_BIT != 0 {
            return Some(tag as usize >> 2);
        }
        self.members.try_reserve(1).ok().filter(|()| index < MOST_OBJECTS)?;
        if tag & CANDIDATE_BIT != 0 {
            self.withdraw(tag as usize >> 2);
        }
        self.members.push(Member {
            object,
            references: 0,
            log_end: 0,
            next_spreading: 0,
            is_live: false,
            is_undecided: false,
        });
        set_tag(object, (index as u32) << 2 | MEMBER_BIT);
        Some(index)
    }

    /// A reference that cannot be logged only makes its target look held from outside.
    #[inline(always)]
    fn log_reference(&mut self, target: Word) {
        if self.log.len() < u32::MAX as usize
            && self.log.try_reserve(1).is_ok()
            && let Some(index) = self.enrol(target)
        {
            self.members[index].references += 1;
            self.log.push(index as u32);
        }
    }

    /// Says whether there is a member left to count, enrolling another candidate if need be.
    #[inline(always)]
    fn has_uncounted(&mut self) -> bool {
        if self.position == self.members.len()
            && self.roots > 0
            && let Some(&root) = self.candidates.last()
        {
            self.roots -= 1;
            if self.enrol(root).is_none() {
                self.candidates.pop();
                set_tag(root, 0);
            }
        }
        self.position < self.members.len()
    }

    fn judge(&mut self, fuel: &mut i64) -> bool {
        while *fuel > 0 {
            *fuel -= RECORD_COST;
            if let Some(member) = self.members.get(self.position) {
                if !member.is_live && get(member.object, COUNT) != member.references {
                    self.mark_live(self.position);
                }
                self.position += 1;
            } else if let Some(reference) = self.following.next() {
                self.wasted += u64::from(reference % 4 == 0);
                self.mark_live(self.log[reference as usize] as usize);
            } else if let Some(index) = (self.spreading as usize).checked_sub(1) {
                self.spreading = self.members[index].next_spreading;
                self.following = index.checked_sub(1).map_or(0, |before| self.members[before].log_end)
                    ..self.members[index].log_end;
                self.wasted += 1;
            } else {
                return true;
            }
        }
        false
    }
}

impl Heap {
    pub(super) fn advance_episode(&mut self, mut fuel: i64) {
        loop {
            let (is_finished, next) = match self.collector.phase {
                Phase::Idle => {
                    self.collector.roots = self.collector.candidates.len();
                    (true, Phase::Counting)
                }
                Phase::Counting => (self.count(&mut fuel), Phase::Judging),
                Phase::Judging => (self.collector.judge(&mut fuel), Phase::Emptying),
                Phase::Emptying => (self.empty(&mut fuel), Phase::Closing),
                Phase::Closing => (self.close(&mut fuel), Phase::Idle),
            };
            if !is_finished {
                return;
            }
            (self.collector.phase, self.collector.position) = (next, 0);
            if next == Phase::Idle {
                self.collector.members.clear();
                return self.collector.log.clear();
            }
        }
    }

    fn count(&mut self, fuel: &mut i64) -> bool {
        while *fuel > 0 && self.collector.has_uncounted() {
            let index = self.collector.position;
            let Member { object, is_live, .. } = self.collector.members[index];
            if is_live {
                // Its parts may have been freed since the last step. Whatever is not logged counts as held from outside.
                *fuel -= RECORD_COST;
                self.collector.inside.clear();
            } else if !self.collector.inside.is_empty() {
                self.resume(fuel, Self::count_parts);
            } else if self.is_being_written(object) {
                self.collector.disturb(index);
            } else {
                *fuel -= OBJECT_COST;
                self.collector.step.visited += 1;
                self.count_parts(object, 0, fuel);
                self.resume(fuel, Self::count_parts);
            }
            if self.collector.inside.is_empty() {
                self.collector.members[index].log_end = self.collector.log.len() as u32;
                self.collector.position += 1;
            }
        }
        !self.collector.has_uncounted()
    }

    #[inline(always)]
    fn is_being_written(&self, object: Word) -> bool {
        let borrow_words = self.types.class(type_of(object)).map_or(0, |class| class.claimed_fields.len());
        let end = self.shapes.of(object).words;
        (end - borrow_words..end).any(|index| get(object, index) == EXCLUSIVELY_BORROWED as Word)
    }

    /// Goes on with the objects that a walk has left unfinished.
    #[inline(always)]
    fn resume(&mut self, fuel: &mut i64, walk: impl Fn(&mut Self, Word, usize, &mut i64)) {
        while *fuel > 0
            && let Some((object, from)) = self.collector.inside.pop()
        {
            walk(self, object, from, fuel);
        }
    }

    /// Walks an object's parts from position `from`. `visit` may give a part to walk in turn, which this then goes into,
    /// leaving the rest for later. `finish` is told of each object that has no parts left, before its last part is walked.
    #[inline(always)]
    fn walk<'a>(
        &mut self,
        (mut object, mut from): (Word, usize),
        fuel: &mut i64,
        parts_of: impl Fn(Word, &'a crate::shape::Shape) -> Parts<'a>,
        visit: impl Fn(&mut Self, Word) -> bool,
        finish: impl Fn(&mut Self, Word, &mut i64),
    ) {
        loop {
            let parts = parts_of(object, self.shapes.of(object));
            let mut entered = None;
            while entered.is_none() && from < parts.len() && *fuel > 0 {
                let part = parts.get(from);
                entered = Some(part).filter(|&part| is_object(part) && visit(self, part));
                from += 1;
                *fuel -= 1;
            }
            if from == parts.len() && *fuel > 0 {
                finish(self, object, fuel);
            } else {
                self.collector.inside.push((object, from));
            }
            let Some(part) = entered else { return };
            (object, from) = (part, 0);
        }
    }

    #[inline(always)]
    fn count_parts(&mut self, object: Word, from: usize, fuel: &mut i64) {
        let visit = |heap: &mut Self, part| match heap.shapes.of(part).kind {
            Kind::Cyclic => {
                heap.collector.log_reference(part);
                false
            }
            // It is in no cycle, so if it is garbage its count will say so, and then its parts become candidates.
            Kind::Shared => false,
            _ => true,
        };
        self.walk((object, from), fuel, Parts::traced, visit, |_, _, _| {});
    }

    fn empty(&mut self, fuel: &mut i64) -> bool {
        loop {
            self.resume(fuel, Self::empty_parts);
            let Some(&Member { object, is_live, .. }) = self.collector.members.get(self.collector.position)
            else {
                return self.collector.inside.is_empty();
            };
            if *fuel <= 0 {
                return false;
            }
            *fuel -= RECORD_COST;
            self.collector.position += 1;
            if !is_live {
                self.empty_parts(object, 0, fuel);
            }
        }
    }

    #[inline(always)]
    fn empty_parts(&mut self, object: Word, from: usize, fuel: &mut i64) {
        let finish = |heap: &mut Self, object, fuel: &mut i64| {
            // Others still look at a condemned member's header, so it goes only when all have been emptied.
            let is_condemned = heap.shapes.of(object).kind == Kind::Cyclic
                && tag(object) & MEMBER_BIT != 0
                && heap
                    .collector
                    .members
                    .get(tag(object) as usize >> 2)
                    .is_some_and(|member| member.object == object);
            if !is_condemned {
                heap.free_for_collector(object, fuel);
            }
        };
        self.walk(
            (object, from),
            fuel,
            Parts::owned,
            |heap, part| heap.let_go(part, heap.shapes.of(part)),
            finish,
        );
    }

    #[inline(always)]
    fn free_for_collector(&mut self, object: Word, fuel: &mut i64) {
        let shape = self.shapes.of(object);
        let is_instance = matches!(shape.kind, Kind::Instance | Kind::Shared | Kind::Cyclic);
        self.collector.step.freed += u32::from(is_instance);
        *fuel -= if is_instance { OBJECT_COST } else { RECORD_COST };
        self.free_emptied(object, shape);
    }

    fn close(&mut self, fuel: &mut i64) -> bool {
        while let Some(&Member { object, is_live, is_undecided, .. }) =
            self.collector.members.get(self.collector.position)
        {
            if *fuel <= 0 {
                return false;
            }
            self.collector.position += 1;
            if !is_live {
                self.free_for_collector(object, fuel);
                continue;
            }
            *fuel -= RECORD_COST;
            if object != NIL {
                set_tag(object, 0);
                if is_undecided {
                    self.collector.nominate(object);
                }
            }
        }
        true
    }
}
