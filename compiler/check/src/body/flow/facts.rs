//! What is known at one point of a body. Every branch takes a copy, so it is a few bits.

use smallvec::SmallVec;

wo_format::define_id! {
    /// A local, or a field path from one.
    PathId;
}

#[derive(Clone, Default)]
pub struct PathSet(SmallVec<u64, 2>);

impl PathSet {
    pub fn contains(&self, path: PathId) -> bool {
        self.word(path.index() / 64) >> (path.0 % 64) & 1 == 1
    }

    pub fn set(&mut self, path: PathId, member: bool) {
        let (word, bit) = (path.index() / 64, 1 << (path.0 % 64));
        if member != self.contains(path) {
            self.0.resize(self.0.len().max(word + 1), 0);
            self.0[word] ^= bit;
        }
    }

    pub fn intersect(&mut self, other: &PathSet) {
        self.0.truncate(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
    }

    fn includes(&self, other: &PathSet) -> bool {
        other.0.iter().enumerate().all(|(index, word)| word & !self.word(index) == 0)
    }

    fn word(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }
}

#[derive(Clone, Default)]
pub struct Facts {
    pub unreachable: bool,
    /// The paths that may be used as T.
    pub narrowed: PathSet,
    /// Those of them that nothing at all can have made nil.
    pub proved: PathSet,
}

impl Facts {
    /// What joining leaves unchanged.
    pub fn unreachable() -> Facts {
        Facts { unreachable: true, ..Facts::default() }
    }

    /// Control also arrives here from a point where `other` holds.
    pub fn join(&mut self, other: &Facts) {
        if self.unreachable {
            self.clone_from(other);
        } else if !other.unreachable {
            self.keep_only(other);
        }
    }

    pub fn keep_only(&mut self, other: &Facts) {
        self.narrowed.intersect(&other.narrowed);
        self.proved.intersect(&other.proved);
    }

    pub fn implies(&self, other: &Facts) -> bool {
        self.unreachable || (self.narrowed.includes(&other.narrowed) && self.proved.includes(&other.proved))
    }
}
