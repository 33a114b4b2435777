//! Predecessors and dominators.

use smallvec::SmallVec;

use crate::{BlockId, Function};

/// The shape of a function whose blocks are in reverse postorder, as [`Function::reorder_blocks`] leaves them and as
/// every function is between passes. A block therefore follows its dominators, and only a loop jumps backwards.
pub struct Cfg {
    /// In ascending order, each once.
    predecessors: Vec<SmallVec<BlockId, 2>>,
    dominator: Vec<BlockId>,
    /// Each block's interval in a preorder walk of the dominator tree.
    subtree: Vec<(u32, u32)>,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let count = function.blocks.len();
        let mut predecessors = vec![SmallVec::<BlockId, 2>::new(); count];
        for block in function.block_ids() {
            for successor in function[block].terminator.successors() {
                if predecessors[successor.index()].last() != Some(&block) {
                    predecessors[successor.index()].push(block);
                }
            }
        }
        let mut cfg =
            Self { predecessors, dominator: vec![BlockId::ENTRY; count], subtree: vec![(0, 1); count] };
        cfg.find_dominators();
        cfg.number_subtrees();
        cfg
    }

    /// Control flow is structured, so back edges change no dominator and one pass is enough.
    fn find_dominators(&mut self) {
        // For each block, the latest join from whose predecessors it was climbed. The arms of a long chain of tests then
        // climb each link once between them, in whatever order they come.
        let mut climbed_for = vec![0; self.dominator.len()];
        for index in 1..self.dominator.len() {
            let forward = self.predecessors[index].iter().copied().filter(|block| block.index() < index);
            let dominator = forward.reduce(|so_far, mut block| {
                while block > so_far {
                    if std::mem::replace(&mut climbed_for[block.index()], index) == index {
                        return so_far;
                    }
                    block = self.dominator(block);
                }
                self.common_dominator(so_far, block)
            });
            self.dominator[index] = dominator.unwrap_or(BlockId::ENTRY);
        }
    }

    fn number_subtrees(&mut self) {
        let count = self.dominator.len();
        for index in (1..count).rev() {
            self.subtree[self.dominator[index].index()].1 += self.subtree[index].1;
        }
        let mut next_child = vec![1; count];
        for index in 1..count {
            let parent = self.dominator[index].index();
            let (start, size) = (next_child[parent], self.subtree[index].1);
            next_child[parent] += size;
            next_child[index] = start + 1;
            self.subtree[index] = (start, start + size);
        }
    }

    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors[block.index()]
    }

    /// The immediate dominator. The entry is its own.
    pub fn dominator(&self, block: BlockId) -> BlockId {
        self.dominator[block.index()]
    }

    pub fn common_dominator(&self, mut left: BlockId, mut right: BlockId) -> BlockId {
        while left != right {
            if left > right {
                left = self.dominator(left);
            } else {
                right = self.dominator(right);
            }
        }
        left
    }

    /// A block dominates itself.
    pub fn dominates(&self, upper: BlockId, lower: BlockId) -> bool {
        let (start, end) = self.subtree[upper.index()];
        (start..end).contains(&self.subtree[lower.index()].0)
    }

    pub fn is_loop_header(&self, block: BlockId) -> bool {
        self.predecessors(block).last().is_some_and(|&last| last >= block)
    }

    /// The blocks in a preorder walk of the dominator tree. Each still follows all that reach it without looping.
    pub fn dominator_preorder(&self) -> Vec<BlockId> {
        let mut order = vec![BlockId::ENTRY; self.subtree.len()];
        for (index, &(start, _)) in self.subtree.iter().enumerate() {
            order[start as usize] = BlockId::new(index);
        }
        order
    }
}

/// The blocks that can be reached. The first successor comes first, so a loop's body precedes its exit.
pub(crate) fn reverse_postorder(function: &Function) -> Vec<BlockId> {
    let mut seen = vec![false; function.blocks.len()];
    let mut order = Vec::with_capacity(function.blocks.len());
    let mut path = vec![(BlockId::ENTRY, function[BlockId::ENTRY].terminator.successors())];
    while let Some((block, pending)) = path.last_mut() {
        match pending.pop() {
            Some(next) if std::mem::replace(&mut seen[next.index()], true) => {}
            Some(next) => path.push((next, function[next].terminator.successors())),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
