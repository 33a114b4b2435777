//! A set that is exact while it is small.

use smallvec::SmallVec;

/// Past [`Few::LIMIT`] members it stands for everything, which keeps whole-program facts linear in the program.
#[derive(Clone, Debug, PartialEq)]
pub enum Few<T> {
    These(SmallVec<T, 2>),
    Everything,
}

impl<T> Default for Few<T> {
    fn default() -> Self {
        Self::These(SmallVec::new())
    }
}

impl<T: Copy + PartialEq> Few<T> {
    const LIMIT: usize = 48;

    pub fn insert(&mut self, member: T) {
        match self {
            Self::These(members) if members.contains(&member) => {}
            Self::These(members) if members.len() < Self::LIMIT => members.push(member),
            _ => *self = Self::Everything,
        }
    }

    /// Adds the image of each member of `other` that has one.
    pub fn extend_from<U: Copy>(&mut self, other: &Few<U>, image: impl Fn(U) -> Option<T>) {
        match other {
            Few::These(members) => {
                members.iter().filter_map(|&member| image(member)).for_each(|member| self.insert(member))
            }
            Few::Everything => *self = Self::Everything,
        }
    }

    pub fn contains(&self, member: T) -> bool {
        match self {
            Self::These(members) => members.contains(&member),
            Self::Everything => true,
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::These(members) if members.is_empty())
    }
}
