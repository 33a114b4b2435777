//! Leaves the frames that a trap abandons, and releases what they hold.

use wo_format::image::{Routine, Site};
use wo_format::layout::{CLAIM_TAG, IMMEDIATE_TAG, Word};
use wo_library::Runtime;

use super::code::{Frame, Ip, Link};
use super::load::{Location, Program};

/// A routine that is running, and the instruction that it is at.
#[derive(Clone, Copy)]
pub struct Activation {
    pub location: Location,
    pub frame: Frame,
}

impl Program<'_> {
    /// From `innermost` out to `main`.
    fn activations(&self, innermost: Activation) -> impl Iterator<Item = Activation> {
        std::iter::successors(Some(innermost), |callee| {
            // SAFETY: the call that made this frame wrote its link, and unwinding overwrites no register.
            let Link { resume, caller } = unsafe { callee.frame.link().read() };
            Some(Activation { location: self.locate(resume.back(1))?, frame: caller })
        })
    }

    pub fn call_stack(&self, innermost: Activation) -> impl Iterator<Item = Site> {
        let sites = self.activations(innermost).filter_map(|Activation { location, .. }| {
            let lines = &self.routine(location).lines;
            lines[..lines.partition_point(|line| line.from <= location.position)].last()
        });
        sites.flat_map(|line| self.bytecode.sites.frames(line.site))
    }

    /// Gives where the nearest handler starts, if there is one.
    pub fn unwind(&self, runtime: &mut Runtime, innermost: Activation) -> Option<(Ip, Frame)> {
        let mut abandoned = Vec::new();
        for Activation { location, frame } in self.activations(innermost) {
            let (routine, position) = (self.routine(location), location.position);
            let target = handler_target(routine, position);
            abandoned.clear();
            abandoned.extend(held(routine, position));
            for kept in target.into_iter().flat_map(|target| held(routine, target)) {
                if let Some(index) = abandoned.iter().position(|&register| register == kept) {
                    abandoned.swap_remove(index);
                }
            }
            release(runtime, frame, &abandoned);
            if let Some(position) = target {
                return Some((self.ip(Location { position, ..location }), frame));
            }
        }
        None
    }
}

/// Where a trap at `position` goes on, if the routine catches it.
fn handler_target(routine: &Routine, position: u32) -> Option<u32> {
    let handlers = &routine.handlers;
    let next = handlers.get(handlers.partition_point(|handler| handler.to <= position))?;
    (next.from <= position).then_some(next.target)
}

/// A register comes once for each time that it owns its word.
fn held(routine: &Routine, position: u32) -> impl Iterator<Item = u32> {
    routine
        .holds
        .iter()
        .filter(move |hold| (hold.from..hold.to).contains(&position))
        .map(|hold| hold.register)
}

/// Claims go first, since each points into an object that another of the registers may be the last to hold.
pub fn release(runtime: &mut Runtime, frame: Frame, registers: &[u32]) {
    let is_claim = |word: Word| word & (CLAIM_TAG | IMMEDIATE_TAG) == CLAIM_TAG;
    for claims in [true, false] {
        for &register in registers {
            // SAFETY: the loader checked that the register is in the frame, and the drop map says that it owns its word.
            let word = unsafe { frame.register(register).read() };
            if is_claim(word) == claims {
                runtime.heap.release(word);
            }
        }
    }
}
