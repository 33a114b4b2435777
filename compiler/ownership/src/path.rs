//! Paths to places, and whether two of them can meet.

use smallvec::SmallVec;
use wo_check::typed::{ExprId, LocalId};
use wo_format::types::TypeId;

use crate::Site;

/// How much of a path is told apart. What lies deeper is only known to be somewhere below.
const MAX_STEPS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Variable(LocalId),
    /// The `@gc` object whose field was claimed when this place was given to an alias.
    Claimed(ExprId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    Field(TypeId, u32),
    Payload(u32),
    Index(Site, Known<'a>),
}

/// What the compiler knows of an index or a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known<'a> {
    Number(i64),
    Text(&'a [u8]),
    /// The value of a local after so many assignments.
    Variable(LocalId, u32),
    Nothing,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path<'a> {
    pub root: Root,
    pub steps: Vec<Step<'a>>,
    /// The place is not at the end of `steps` but at least so many steps further down, as after `cur = cur.next`.
    pub beyond: Option<usize>,
}

/// The indexes that would all have to be equal for two paths to meet.
pub type Unknowns = SmallVec<[Site; 2], 2>;

impl<'a> Path<'a> {
    pub fn new(root: Root, steps: &[Step<'a>]) -> Self {
        Self { root, steps: Vec::new(), beyond: None }.join(steps)
    }

    pub fn join(&self, more: &[Step<'a>]) -> Self {
        let room = if self.beyond.is_some() { 0 } else { MAX_STEPS - self.steps.len() };
        let (told, rest) = more.split_at(room.min(more.len()));
        let beyond = if rest.is_empty() { self.beyond } else { Some(self.beyond.unwrap_or(0) + rest.len()) };
        Self { root: self.root, steps: [&self.steps, told].concat(), beyond }
    }

    /// Makes this cover `other` too, which has the same root. Says whether that changed it.
    pub fn widen(&mut self, other: &Self) -> bool {
        if self == other {
            return false;
        }
        let common = self.steps.iter().zip(&other.steps).take_while(|(mine, theirs)| mine == theirs).count();
        let changed = common < self.steps.len() || self.beyond != Some(0);
        self.steps.truncate(common);
        self.beyond = Some(0);
        changed
    }

    pub fn is_exact(&self) -> bool {
        self.beyond.is_none()
    }

    /// Whether it is short enough to be `other` or something that holds it.
    pub fn may_be_above(&self, other: &Self) -> bool {
        !other.is_exact() || self.steps.len() + self.beyond.unwrap_or(0) <= other.steps.len()
    }

    /// `None` if the paths part for certain, as far as both are told.
    pub fn meet(&self, other: &Self) -> Option<Unknowns> {
        if self.root != other.root {
            return None;
        }
        let mut unknowns = Unknowns::new();
        for pair in self.steps.iter().zip(&other.steps) {
            match pair {
                (&Step::Index(mine, left), &Step::Index(theirs, right)) => match (left, right) {
                    (Known::Number(_), Known::Number(_)) | (Known::Text(_), Known::Text(_))
                        if left != right =>
                    {
                        return None;
                    }
                    _ if left == right && left != Known::Nothing => {}
                    _ => unknowns.push([mine, theirs]),
                },
                (mine, theirs) if mine != theirs => return None,
                _ => {}
            }
        }
        Some(unknowns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOT: Root = Root::Variable(LocalId(0));

    fn field(index: u32) -> Step<'static> {
        Step::Field(TypeId::ERROR, index)
    }

    fn element(site: u32, known: Known<'static>) -> Path<'static> {
        Path::new(ROOT, &[Step::Index(Site::Step(ExprId(site)), known)])
    }

    #[test]
    fn only_unknown_indexes_are_left_to_run_time() {
        let unknowns = |left, right| element(0, left).meet(&element(1, right)).map(|pairs| pairs.len());
        let variable = |version| Known::Variable(LocalId(1), version);
        assert_eq!(unknowns(Known::Number(1), Known::Number(2)), None);
        assert_eq!(unknowns(Known::Text(b"a"), Known::Text(b"a")), Some(0));
        assert_eq!(unknowns(variable(0), variable(0)), Some(0));
        assert_eq!(unknowns(variable(0), variable(1)), Some(1));
        assert_eq!(unknowns(Known::Nothing, Known::Nothing), Some(1));
    }

    #[test]
    fn widening_keeps_the_common_start_and_then_settles() {
        let mut path = Path::new(ROOT, &[field(0), field(1)]);
        assert!(path.widen(&Path::new(ROOT, &[field(0), field(2)])));
        assert_eq!((&path.steps[..], path.beyond), (&[field(0)][..], Some(0)));
        assert!(!path.widen(&path.join(&[field(1)])));
    }

    #[test]
    fn a_long_path_stops_growing() {
        let path = Path::new(ROOT, &[field(0); 40]);
        assert_eq!((path.steps.len(), path.beyond), (MAX_STEPS, Some(40 - MAX_STEPS)));
    }
}
