//! Follows control through a body: what can be reached, and which optional paths are known not to be nil.
//!
//! A narrowing has two strengths. While it is *proved*, a use costs nothing. Once something has run that could write
//! the path through another reference, a use is still accepted but is checked at run time. A write that the
//! programmer can see, to the path or to what holds it, ends the narrowing. Memory safety rests on the first step alone.

mod facts;
mod narrowing;

use facts::PathSet;
pub use facts::{Facts, PathId};
use rustc_hash::FxHashMap;
use wo_format::types::TypeId;
use wo_syntax::Span;

use crate::typed::{Expr, ExprKind, LocalId, NilCheck};
use crate::writes::{Fields, Touched};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Local(LocalId),
    Field(PathId, u32),
}

struct Path {
    root: LocalId,
    children: Vec<(u32, PathId)>,
    /// The write that last ended its narrowing, to show in a message.
    ended_by: Option<Span>,
}

#[derive(Default)]
pub struct Flow {
    pub facts: Facts,
    /// Only the paths that have been narrowed somewhere, and those that lead to them.
    paths: Vec<Path>,
    ids: FxHashMap<Step, PathId>,
    /// The paths that end in each field of each class.
    ending_in: FxHashMap<(TypeId, u32), Vec<PathId>>,
    /// The paths that only a visible write can change.
    private: PathSet,
    /// For each `try` around this point, what has held throughout its body so far.
    throughout: Vec<Facts>,
    /// For each loop that has had to be checked again, what holds at the start of every turn.
    pub invariants: FxHashMap<Span, Facts>,
}

impl Flow {
    pub fn is_reachable(&self) -> bool {
        !self.facts.unreachable
    }

    /// Control does not get past this point.
    pub fn stop(&mut self) {
        self.facts.unreachable = true;
    }

    pub fn find(&self, place: &Expr) -> Option<PathId> {
        let step = match &place.kind {
            ExprKind::Local(local) => Step::Local(*local),
            ExprKind::Field { object, field } => Step::Field(self.find(object)?, *field),
            ExprKind::Unwrap { value, .. } | ExprKind::Wrap(value) | ExprKind::Upcast(value) => {
                return self.find(value);
            }
            _ => return None,
        };
        self.ids.get(&step).copied()
    }

    fn intern(&mut self, step: Step, is_private: bool) -> PathId {
        let id = *self.ids.entry(step).or_insert_with(|| {
            let id = PathId::new(self.paths.len());
            let root = match step {
                Step::Local(local) => local,
                Step::Field(parent, field) => {
                    self.paths[parent.index()].children.push((field, id));
                    self.paths[parent.index()].root
                }
            };
            self.paths.push(Path { root, children: Vec::new(), ended_by: None });
            id
        });
        self.private.set(id, is_private);
        id
    }

    /// What a use of the place as a T has to check. None if it is not narrowed.
    pub fn narrowing(&self, place: &Expr) -> Option<NilCheck> {
        let path = self.find(place).filter(|&path| self.facts.narrowed.contains(path))?;
        Some(if self.facts.proved.contains(path) { NilCheck::Proved } else { NilCheck::Bounds })
    }

    pub fn ended_by(&self, place: &Expr) -> Option<Span> {
        self.paths[self.find(place)?.index()].ended_by
    }

    /// The narrowed paths that lie in the touched fields of `path`, with the fields that lead there.
    fn narrowed_inside(&self, path: PathId, touched: &Touched) -> Vec<(PathId, Fields)> {
        let start = |&(field, child): &(u32, PathId)| (child, Fields::from(&[field]));
        let children = &self.paths[path.index()].children;
        // Either list may be long, so the shorter one is walked.
        let mut open: Vec<_> = match touched {
            Touched::Only(fields) if fields.len() < children.len() => {
                let child = |&field: &u32| Some(start(&(field, *self.ids.get(&Step::Field(path, field))?)));
                fields.iter().filter_map(child).collect()
            }
            _ => children.iter().map(start).collect(),
        };
        let mut found = Vec::new();
        while let Some((inner, fields)) = open.pop() {
            for &(field, child) in &self.paths[inner.index()].children {
                open.push((child, fields.iter().copied().chain([field]).collect()));
            }
            if self.facts.narrowed.contains(inner) {
                found.push((inner, fields));
            }
        }
        found
    }

    fn end(&mut self, path: PathId, write: Span) {
        if self.facts.narrowed.contains(path) {
            self.paths[path.index()].ended_by = Some(write);
        }
        self.set(path, None);
    }

    fn end_inside(&mut self, path: PathId, write: Span) {
        for index in 0..self.paths[path.index()].children.len() {
            let (_, child) = self.paths[path.index()].children[index];
            self.end(child, write);
            self.end_inside(child, write);
        }
    }

    fn set(&mut self, path: PathId, narrowing: Option<NilCheck>) {
        self.facts.narrowed.set(path, narrowing.is_some());
        self.facts.proved.set(path, narrowing == Some(NilCheck::Proved));
        self.lower_throughout();
    }

    /// Something has run that could write any field through another reference.
    pub fn disturb(&mut self) {
        self.facts.proved.intersect(&self.private);
        self.lower_throughout();
    }

    fn lower_throughout(&mut self) {
        if let Some(throughout) = self.throughout.last_mut() {
            throughout.keep_only(&self.facts);
        }
    }

    pub fn enter_try(&mut self) {
        self.throughout.push(self.facts.clone());
    }

    /// What holds in the `catch` arm, wherever the body traps.
    pub fn leave_try(&mut self) -> Facts {
        let throughout = self.throughout.pop().expect("a `try` was entered");
        if let Some(outer) = self.throughout.last_mut() {
            outer.keep_only(&throughout);
        }
        throughout
    }
}
