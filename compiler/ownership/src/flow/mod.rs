//! A function reduced to what ownership depends on, in the order in which it runs.
//!
//! Everything that happens has a *position*. Positions follow the source, so a block of the graph, and a scope, are
//! each one range of them.

mod escapes;
mod expr;
mod graph;
mod place;
mod recorder;
mod stmt;

use std::ops::Range;

pub use graph::{Graph, Label};
pub use recorder::record;
use wo_check::typed::{Callee, Expr, LocalId};
use wo_format::types::TypeId;
use wo_syntax::Span;

use crate::path::Step;
use crate::{Facts, Role};

#[derive(Default)]
pub struct Flow<'a> {
    pub graph: Graph,
    /// Of the variables whose type moves. By position, and after [`Flow::index`] by variable first.
    pub mentions: Vec<Mention>,
    /// By position.
    pub loans: Vec<Loan<'a>>,
    /// By position.
    pub operations: Vec<Operation<'a>>,
    /// The fields of `self` that the function itself reads. `None` is all of it.
    pub receiver_reads: Vec<(Option<u32>, Span)>,
}

#[derive(Clone, Copy)]
pub struct Mention {
    pub variable: LocalId,
    pub at: u32,
    pub kind: MentionKind,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MentionKind {
    Use,
    /// A use that leaves the variable empty.
    Move,
    /// The variable's old value no longer matters.
    Define,
}

/// A place as the source spells it.
pub struct Place<'a> {
    pub expr: &'a Expr,
    /// The type that it is declared with.
    pub ty: TypeId,
    /// The variable that it starts from, unless that is a temporary or the way leads through a `@gc` object.
    pub base: Option<LocalId>,
    pub in_shared_object: bool,
    /// From `base`, or from the last `@gc` object.
    pub steps: Vec<Step<'a>>,
    /// When it is found.
    pub at: u32,
}

impl Place<'_> {
    /// The variable, if the place is one.
    pub fn whole_variable(&self) -> Option<LocalId> {
        self.base.filter(|_| self.steps.is_empty())
    }
}

/// An alias is pointed at a place, or at nil.
pub struct Loan<'a> {
    pub alias: LocalId,
    pub place: Option<Place<'a>>,
    pub at: u32,
    pub span: Span,
    /// It is the hold that a `for` has on its subject.
    pub is_loop: bool,
}

/// A move, a store or a call: something that may write, and the places that it is given.
pub struct Operation<'a> {
    pub at: u32,
    pub span: Span,
    pub callee: Option<Callee>,
    pub operands: Vec<Operand<'a>>,
}

pub struct Operand<'a> {
    pub place: Place<'a>,
    pub intent: Intent,
    /// How many operations came before it had been evaluated. The rest, up to its own, ran while it was waiting.
    pub after: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    Move,
    Assign,
    /// A store that may add a key to the map in the place.
    Insert,
    Read,
    /// The `mut` argument at this position.
    Mut(usize),
    Receiver,
}

impl Flow<'_> {
    /// Keeps the mentions of aliases and of variables that move, and makes them quick to find.
    pub fn index(&mut self, facts: &Facts) {
        self.mentions.retain(|mention| {
            let variable = &facts[mention.variable];
            variable.role == Role::Alias || (variable.role == Role::Owned && variable.changes)
        });
        if !self.mentions.is_empty() {
            self.mentions.sort_unstable_by_key(|mention| (mention.variable, mention.at));
            self.graph.index();
        }
    }

    pub fn mentions_of(&self, variable: LocalId) -> &[Mention] {
        let start = self.mentions.partition_point(|mention| mention.variable < variable);
        let end = self.mentions.partition_point(|mention| mention.variable <= variable);
        &self.mentions[start..end]
    }

    /// The mentions of a variable that lie in any of these ranges of positions.
    pub fn mentions_during(
        &self,
        variable: LocalId,
        ranges: &[Range<u32>],
    ) -> impl Iterator<Item = &Mention> {
        let mentions = self.mentions_of(variable);
        ranges.iter().flat_map(move |range| &mentions[within(mentions, range, |mention| mention.at)])
    }
}

/// The indexes of the items, which are sorted by position, that lie in a range of positions.
pub fn within<T>(items: &[T], range: &Range<u32>, position: impl Fn(&T) -> u32) -> Range<usize> {
    items.partition_point(|item| position(item) < range.start)
        ..items.partition_point(|item| position(item) < range.end)
}
