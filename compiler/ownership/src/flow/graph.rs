//! The control-flow graph, whose blocks are ranges of positions.

use std::ops::Range;

wo_format::define_id! {
    /// A block, which may be jumped to before it is entered.
    Label;
}

#[derive(Default)]
pub struct Graph {
    /// By label.
    ranges: Vec<Range<u32>>,
    /// In the order of their positions.
    entered: Vec<Label>,
    forward: Vec<(Label, Label)>,
    backward: Vec<(Label, Label)>,
    position: u32,
}

impl Graph {
    pub fn label(&mut self) -> Label {
        self.ranges.push(0..0);
        Label::new(self.ranges.len() - 1)
    }

    /// Ends the current block and starts another. Its first position is its own, so that no block is empty.
    pub fn enter(&mut self, label: Label) {
        self.entered.push(label);
        self.ranges[label.index()].start = self.position;
        self.tick();
    }

    /// Control may go from the end of the current block to `target`.
    pub fn link(&mut self, target: Label) {
        self.forward.push((self.current(), target));
    }

    /// Takes the next position.
    pub fn tick(&mut self) -> u32 {
        self.position += 1;
        let current = self.current();
        self.ranges[current.index()].end = self.position;
        self.position - 1
    }

    fn current(&self) -> Label {
        self.entered[self.entered.len() - 1]
    }

    /// Must come before any question about edges.
    pub fn index(&mut self) {
        self.backward = self.forward.iter().map(|&(from, to)| (to, from)).collect();
        self.forward.sort_unstable();
        self.backward.sort_unstable();
    }

    pub fn block_count(&self) -> usize {
        self.ranges.len()
    }

    pub fn range(&self, block: Label) -> Range<u32> {
        self.ranges[block.index()].clone()
    }

    pub fn block_at(&self, position: u32) -> Label {
        self.entered[self.entered.partition_point(|block| self.ranges[block.index()].start <= position) - 1]
    }

    pub fn successors(&self, block: Label) -> impl Iterator<Item = Label> {
        neighbours(&self.forward, block)
    }

    pub fn predecessors(&self, block: Label) -> impl Iterator<Item = Label> {
        neighbours(&self.backward, block)
    }
}

fn neighbours(edges: &[(Label, Label)], block: Label) -> impl Iterator<Item = Label> {
    let first = edges.partition_point(|edge| edge.0 < block);
    edges[first..].iter().take_while(move |edge| edge.0 == block).map(|edge| edge.1)
}
