//! Where a claim stops being needed: liveness, on a function that is not yet in SSA form.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use wo_ir::{BlockId, Function};

/// Something that happens to a keeper.
#[derive(Clone, Copy)]
pub(super) struct Note {
    pub block: BlockId,
    /// How many of the block's instructions come before it.
    pub position: usize,
    pub event: Event,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Event {
    Used,
    Filled,
    /// Whatever it holds is no longer its alias's.
    Emptied,
}

pub(super) struct Lifetime {
    /// Every block in which it may hold something.
    pub blocks: FxHashSet<BlockId>,
    /// The points, as block and position, at which it may hold something that no later use needs.
    pub ends: Vec<(BlockId, usize)>,
}

/// The blocks in which a later use still needs a keeper.
#[derive(Default)]
struct Liveness {
    live_in: FxHashSet<BlockId>,
    live_out: FxHashSet<BlockId>,
    /// A trap anywhere in these would lead to a use.
    throughout: FxHashSet<BlockId>,
}

pub(super) struct Edges {
    successors: Vec<Vec<BlockId>>,
    predecessors: Vec<Vec<BlockId>>,
    handlers: Vec<Option<BlockId>>,
    /// For a handler, the blocks that can trap into it.
    guarded: Vec<Vec<BlockId>>,
}

impl Edges {
    pub fn new(function: &Function) -> Self {
        let empty = vec![Vec::new(); function.blocks.len()];
        let handlers = function.blocks.iter().map(|block| block.handler).collect();
        let mut edges =
            Self { successors: empty.clone(), predecessors: empty.clone(), handlers, guarded: empty };
        for block in function.block_ids() {
            for next in function[block].terminator.successors() {
                edges.successors[block.index()].push(next);
                edges.predecessors[next.index()].push(block);
            }
            if let Some(handler) = function[block].handler {
                edges.guarded[handler.index()].push(block);
            }
        }
        edges
    }

    /// `outermost` is the handler at which the keeper no longer exists.
    pub fn lifetime(&self, notes: Vec<Note>, outermost: Option<BlockId>) -> Lifetime {
        let mut by_block = BTreeMap::<BlockId, Vec<Note>>::new();
        notes.into_iter().for_each(|note| by_block.entry(note.block).or_default().push(note));

        let Liveness { live_in, live_out, throughout } = self.liveness(&by_block);

        let mut ends = Vec::new();
        for (block, notes) in &by_block {
            let mut is_live = live_out.contains(block);
            for note in notes.iter().rev() {
                let is_emptied = note.event == Event::Emptied;
                // Only for a handler's sake does a keeper still hold anything by the time that it is emptied.
                let is_end = if throughout.contains(block) { is_emptied } else { !is_live && !is_emptied };
                if is_end {
                    ends.push((*block, note.position));
                }
                is_live = note.event == Event::Used;
            }
        }

        let blocks: FxHashSet<BlockId> = live_in.iter().chain(by_block.keys()).copied().collect();
        let onward =
            live_out.union(&throughout).flat_map(|block| self.successors[block.index()].iter().copied());
        let handlers = blocks.iter().map(|block| self.handlers[block.index()]).filter(|&it| it != outermost);
        let entered = onward.chain(handlers.flatten());
        ends.extend(entered.filter(|next| !live_in.contains(next)).map(|next| (next, 0)));
        Lifetime { blocks, ends }
    }

    /// Works backwards from each block in which the keeper is used before anything else happens to it.
    fn liveness(&self, by_block: &BTreeMap<BlockId, Vec<Note>>) -> Liveness {
        let mut blocks = Liveness::default();
        let exposed = by_block.iter().filter(|(_, notes)| notes[0].event == Event::Used);
        let mut pending: Vec<BlockId> = exposed.map(|(&block, _)| block).collect();
        while let Some(block) = pending.pop() {
            if blocks.live_in.insert(block) {
                for &before in &self.predecessors[block.index()] {
                    blocks.live_out.insert(before);
                    pending.extend((!by_block.contains_key(&before)).then_some(before));
                }
                blocks.throughout.extend(&self.guarded[block.index()]);
                pending.extend(&self.guarded[block.index()]);
            }
        }
        blocks
    }
}
