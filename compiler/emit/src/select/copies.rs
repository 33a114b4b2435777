//! Copies that must seem to happen all at once, as a jump's arguments do on their way to its target's parameters.

use rustc_hash::FxHashMap;

use super::{Selector, Source};
use crate::draft::Register;

/// The source of each destination that has not been written yet.
type Waiting = FxHashMap<Register, Source>;

impl Selector<'_> {
    /// Every source is read before any destination is written, as far as anyone can tell.
    pub(super) fn copy_at_once(&mut self, mut copies: Vec<(Register, Source)>) {
        copies.retain(|&(to, from)| from != Source::Register(to));
        let mut waiting: Waiting = copies.iter().copied().collect();
        self.copy_chains(&copies, &mut waiting);
        for &(to, _) in &copies {
            if waiting.contains_key(&to) {
                self.copy_cycle(to, &mut waiting);
            }
        }
    }

    /// Writes each destination once nothing is left to read it. That leaves only cycles.
    fn copy_chains(&mut self, copies: &[(Register, Source)], waiting: &mut Waiting) {
        let mut readers: FxHashMap<Register, u32> = FxHashMap::default();
        for &(_, from) in copies {
            if let Source::Register(from) = from {
                *readers.entry(from).or_default() += 1;
            }
        }
        for &(first, _) in copies {
            // Each copy may be the last to read the destination of another.
            let mut to = first;
            while readers.get(&to).is_none_or(|&count| count == 0)
                && let Some(from) = waiting.remove(&to)
            {
                self.copy(to, from);
                let Source::Register(from) = from else { break };
                readers.entry(from).and_modify(|count| *count -= 1);
                to = from;
            }
        }
    }

    /// Breaks the cycle that `first` lies on with a spare register.
    fn copy_cycle(&mut self, first: Register, waiting: &mut Waiting) {
        let saved = self.temporary();
        self.copy(saved, Source::Register(first));
        let mut to = first;
        while let Some(Source::Register(from)) = waiting.remove(&to) {
            self.copy(to, Source::Register(if from == first { saved } else { from }));
            to = from;
        }
    }
}
