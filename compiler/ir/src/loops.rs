//! The loops of a function.

use crate::{BlockId, Cfg, Function};

pub struct Loop {
    /// In order, so the header is first. Nested loops' blocks are among them.
    pub blocks: Vec<BlockId>,
    pub is_innermost: bool,
}

impl Loop {
    pub fn header(&self) -> BlockId {
        self.blocks[0]
    }

    pub fn contains(&self, block: BlockId) -> bool {
        self.blocks.binary_search(&block).is_ok()
    }

    /// The header's predecessors from outside, and those that go round again.
    pub fn entries_and_latches<'a>(&self, cfg: &'a Cfg) -> (&'a [BlockId], &'a [BlockId]) {
        let predecessors = cfg.predecessors(self.header());
        predecessors.split_at(predecessors.partition_point(|&block| block < self.header()))
    }
}

pub struct Loops {
    /// Each comes before the loops around it.
    pub all: Vec<Loop>,
    /// How many loops each block is in.
    depths: Vec<u32>,
}

impl Loops {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut loops = Self { all: Vec::new(), depths: vec![0; function.blocks.len()] };
        let mut found_for = vec![BlockId::ENTRY; function.blocks.len()];
        for header in function.block_ids().rev().filter(|&block| cfg.is_loop_header(block)) {
            found_for[header.index()] = header;
            let mut blocks = vec![header];
            let mut pending: Vec<BlockId> =
                cfg.predecessors(header).iter().copied().filter(|&block| block > header).collect();
            while let Some(block) = pending.pop() {
                if std::mem::replace(&mut found_for[block.index()], header) != header {
                    blocks.push(block);
                    pending.extend(cfg.predecessors(block));
                }
            }
            let is_innermost = blocks.iter().all(|block| loops.depths[block.index()] == 0);
            blocks.iter().for_each(|block| loops.depths[block.index()] += 1);
            blocks.sort_unstable();
            loops.all.push(Loop { blocks, is_innermost });
        }
        loops
    }

    pub fn depth(&self, block: BlockId) -> u32 {
        self.depths[block.index()]
    }
}
