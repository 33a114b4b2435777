//! Where a variable's value may still be used. The work for a variable is proportional to where it is live.

use std::ops::Range;

use smallvec::SmallVec;
use wo_check::typed::LocalId;

use crate::flow::{Flow, Label, Mention, MentionKind, within};

/// Ranges of positions. The first follows directly on where the region began.
pub type Region = SmallVec<Range<u32>, 2>;

pub struct Liveness<'f, 'a> {
    flow: &'f Flow<'a>,
    /// Of the variable that was last given to [`Liveness::focus`].
    mentions: &'f [Mention],
    /// By block. A mark holds while it equals the current `variable` or `search`, which saves clearing it.
    live_in: Vec<u32>,
    seen: Vec<u32>,
    variable: u32,
    search: u32,
    pending: Vec<Label>,
}

impl<'f, 'a> Liveness<'f, 'a> {
    pub fn new(flow: &'f Flow<'a>) -> Self {
        let blocks = if flow.mentions.is_empty() { 0 } else { flow.graph.block_count() };
        let marks = vec![0; blocks];
        Self {
            flow,
            mentions: &[],
            live_in: marks.clone(),
            seen: marks,
            variable: 0,
            search: 0,
            pending: Vec::new(),
        }
    }

    /// Finds the blocks that a variable is live on entry to.
    pub fn focus(&mut self, variable: LocalId) {
        let graph = &self.flow.graph;
        self.mentions = self.flow.mentions_of(variable);
        self.variable += 1;
        let mut block_end = 0;
        for mention in self.mentions {
            if mention.at >= block_end {
                let block = graph.block_at(mention.at);
                block_end = graph.range(block).end;
                if mention.kind != MentionKind::Define {
                    self.live_in[block.index()] = self.variable;
                    self.pending.push(block);
                }
            }
        }
        while let Some(block) = self.pending.pop() {
            for before in graph.predecessors(block) {
                if self.live_in[before.index()] != self.variable
                    && self.mentions_in(&graph.range(before)).is_empty()
                {
                    self.live_in[before.index()] = self.variable;
                    self.pending.push(before);
                }
            }
        }
    }

    pub fn mentions_in(&self, range: &Range<u32>) -> &'f [Mention] {
        &self.mentions[within(self.mentions, range, |mention| mention.at)]
    }

    /// The positions after `start` from which the value that the variable has there can still come to a use.
    pub fn region(&mut self, start: u32) -> Region {
        let graph = &self.flow.graph;
        self.search += 1;
        let mut region = Region::new();
        let first = graph.block_at(start);
        self.cross(first, start + 1..graph.range(first).end, &mut region);
        while let Some(block) = self.pending.pop() {
            self.cross(block, graph.range(block), &mut region);
        }
        region
    }

    /// Follows the value through the rest of a block.
    fn cross(&mut self, block: Label, range: Range<u32>, region: &mut Region) {
        let mut end = range.start;
        let mut redefined = false;
        for mention in self.mentions_in(&range) {
            redefined = mention.kind == MentionKind::Define;
            if redefined {
                break;
            }
            end = mention.at + 1;
        }
        for next in self.flow.graph.successors(block) {
            if !redefined && self.live_in[next.index()] == self.variable {
                end = range.end;
                if std::mem::replace(&mut self.seen[next.index()], self.search) != self.search {
                    self.pending.push(next);
                }
            }
        }
        match region.last_mut() {
            _ if end == range.start => {}
            Some(last) if last.end == range.start => last.end = end,
            _ => region.push(range.start..end),
        }
    }
}
