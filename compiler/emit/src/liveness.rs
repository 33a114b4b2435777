//! Where each register of a draft holds something that is still needed.
//!
//! Steps are numbered in the order of the layout, two positions each: one at which they read, then one at which they
//! write. The parameters are written at position 0.

use std::ops::Range;

use smallvec::SmallVec;
use wo_format::instructions::Operand;

use crate::draft::{ARGUMENT, Draft, Label, Register, Step};

pub type Position = u32;

/// Exact lifetimes cost registers times blocks. Once a function has had this many visits for each of its blocks, a register
/// that needs more than this many of its own gets an estimate instead.
const VISITS: usize = 64;

/// Ascending ranges that do not touch.
#[derive(Clone, Default)]
pub struct Lifetime(SmallVec<Range<Position>, 1>);

impl Lifetime {
    /// From its first position to its last, unless it has none.
    pub fn hull(&self) -> Option<Range<Position>> {
        Some(self.0.first()?.start..self.0.last()?.end)
    }

    pub fn pieces(&self) -> usize {
        self.0.len()
    }

    /// Takes time in proportion to the pieces of `other`.
    pub fn overlaps(&self, other: &Self) -> bool {
        other.0.iter().any(|range| {
            let after = self.0.partition_point(|own| own.end <= range.start);
            self.0.get(after).is_some_and(|own| own.start < range.end)
        })
    }

    pub fn absorb(&mut self, other: Self) {
        other.0.into_iter().for_each(|range| self.add(range));
    }

    fn add(&mut self, range: Range<Position>) {
        let pieces = &mut self.0[..];
        let first = pieces.partition_point(|own| own.end < range.start);
        let touched = pieces[first..].iter().take_while(|own| own.start <= range.end).count();
        if touched == 0 {
            return self.0.insert(first, range);
        }
        pieces[first] = range.start.min(pieces[first].start)..range.end.max(pieces[first + touched - 1].end);
        if touched > 1 {
            self.0.drain(first + 1..first + touched);
        }
    }
}

/// Each step, with its block and the position at which it reads.
pub fn numbered(draft: &Draft) -> impl Iterator<Item = (Position, Label, &Step)> {
    let steps = draft.laid_out().flat_map(|(label, block)| block.steps.iter().map(move |step| (label, step)));
    (1..).step_by(2).zip(steps).map(|(position, (label, step))| (position, label, step))
}

/// The lifetime of every register.
pub fn lifetimes(draft: &Draft) -> Vec<Lifetime> {
    let graph = Graph::new(draft);
    let mut scan = Scan { graph: &graph, registers: vec![Usage::default(); draft.register_count as usize] };
    draft.parameters.iter().for_each(|&parameter| scan.write(parameter, draft.order[0], 0));
    numbered(draft).for_each(|(position, label, step)| scan.step(step, label, position));
    let mut walk = Walk {
        graph: &graph,
        marks: vec![Mark::default(); draft.blocks.len()],
        budget: VISITS * draft.blocks.len(),
    };
    (1..).zip(scan.registers).map(|(turn, usage)| walk.complete(turn, usage)).collect()
}

struct Graph {
    extents: Vec<Range<Position>>,
    predecessors: Vec<SmallVec<Label, 2>>,
    /// The blocks whose traps go to each block.
    protected: Vec<Vec<Label>>,
    /// The stretches that jumps backwards span. Control never returns to before one, once it is past it.
    circuits: Lifetime,
}

impl Graph {
    fn new(draft: &Draft) -> Self {
        let count = draft.blocks.len();
        let mut graph = Self {
            extents: vec![0..0; count],
            predecessors: vec![SmallVec::new(); count],
            protected: vec![Vec::new(); count],
            circuits: Lifetime::default(),
        };
        let mut start = 1;
        for (label, block) in draft.laid_out() {
            let end = start + 2 * block.steps.len() as Position;
            graph.extents[label as usize] = std::mem::replace(&mut start, end)..end;
            block.successors().for_each(|successor| graph.predecessors[successor as usize].push(label));
            if let Some(handler) = block.handler {
                graph.protected[handler as usize].push(label);
            }
        }
        for (label, block) in draft.laid_out() {
            let from = &graph.extents[label as usize];
            let targets = block.successors().chain(block.handler).map(|to| graph.extents[to as usize].start);
            targets.filter(|&to| to <= from.start).for_each(|to| graph.circuits.add(to..from.end));
        }
        graph
    }

    /// A range that holds every path between two positions in `range`.
    fn enclose(&self, range: Range<Position>) -> Range<Position> {
        let circuits = &self.circuits.0;
        let around = |position| circuits.get(circuits.partition_point(|circuit| circuit.end <= position));
        let start = around(range.start).map_or(range.start, |circuit| circuit.start.min(range.start));
        let last = around(range.end - 1).filter(|circuit| circuit.start < range.end);
        start..last.map_or(range.end, |circuit| circuit.end)
    }
}

/// What the blocks, each on its own, show about one register.
#[derive(Clone, Default)]
struct Usage {
    lifetime: Lifetime,
    /// Where it was last read or written, or its last hold ended.
    latest: Option<(Label, Position)>,
    holds: u32,
    held_since: Position,
    /// The blocks that read it before they write it.
    needed_by: SmallVec<Label, 2>,
    writes: SmallVec<(Label, Position), 1>,
}

struct Scan<'a> {
    graph: &'a Graph,
    registers: Vec<Usage>,
}

impl Scan<'_> {
    fn step(&mut self, step: &Step, label: Label, position: Position) {
        let is_local = |register: &Register| *register < ARGUMENT;
        match *step {
            Step::Do(ref inst) => {
                inst.operands_of(Operand::In)
                    .filter(is_local)
                    .for_each(|read| self.read(read, label, position));
                for written in inst.operands_of(Operand::Out).filter(is_local) {
                    self.write(written, label, position + 1);
                }
            }
            Step::Hold { register, .. } => {
                self.read(register, label, position);
                let usage = &mut self.registers[register as usize];
                if usage.holds == 0 {
                    usage.held_since = position;
                }
                usage.holds += 1;
            }
            Step::Release { register, .. } => {
                let usage = &mut self.registers[register as usize];
                usage.holds -= 1;
                usage.lifetime.add(usage.held_since..position + 1);
                usage.latest = Some((label, position));
            }
        }
    }

    fn read(&mut self, register: Register, label: Label, position: Position) {
        let usage = &mut self.registers[register as usize];
        // A hold covers every path that leads here, which spares a walk over all the blocks that it spans.
        if usage.holds > 0 {
            return;
        }
        let since = match usage.latest.replace((label, position)) {
            Some((block, since)) if block == label => since,
            _ => {
                usage.needed_by.push(label);
                self.graph.extents[label as usize].start
            }
        };
        usage.lifetime.add(since..position + 1);
    }

    fn write(&mut self, register: Register, label: Label, position: Position) {
        let usage = &mut self.registers[register as usize];
        usage.latest = Some((label, position));
        usage.lifetime.add(position..position + 1);
        usage.writes.push((label, position));
    }
}

/// What is known about a block. Registers take turns, numbered from 1, and a fact holds if its field has the turn of the
/// register in hand, so that nothing needs clearing in between.
#[derive(Clone, Copy, Default)]
struct Mark {
    live_at_entry: u32,
    live_at_exit: u32,
    written: u32,
    /// Means something only if `written` holds.
    last_write: Position,
}

struct Walk<'a> {
    graph: &'a Graph,
    marks: Vec<Mark>,
    /// The visits to blocks that are left.
    budget: usize,
}

impl Walk<'_> {
    /// Follows a register back from the blocks that need it to those that write it.
    fn complete(&mut self, turn: u32, usage: Usage) -> Lifetime {
        let Usage { mut lifetime, needed_by: mut pending, writes, .. } = usage;
        for (label, position) in writes {
            let mark = &mut self.marks[label as usize];
            (mark.written, mark.last_write) = (turn, position);
        }
        self.budget = self.budget.max(VISITS);
        while let Some(label) = pending.pop() {
            if std::mem::replace(&mut self.marks[label as usize].live_at_entry, turn) == turn {
                continue;
            }
            let ways_in =
                self.graph.protected[label as usize].len() + self.graph.predecessors[label as usize].len();
            let Some(left) = self.budget.checked_sub(ways_in) else {
                lifetime.add(self.graph.enclose(lifetime.hull().expect("a register that is needed is read")));
                break;
            };
            self.budget = left;
            // A handler may be entered from anywhere in its `try`.
            for &block in &self.graph.protected[label as usize] {
                lifetime.add(self.graph.extents[block as usize].clone());
                pending.push(block);
            }
            for &block in &self.graph.predecessors[label as usize] {
                let (mark, extent) = (&mut self.marks[block as usize], &self.graph.extents[block as usize]);
                if std::mem::replace(&mut mark.live_at_exit, turn) == turn {
                    continue;
                }
                if mark.written == turn {
                    lifetime.add(mark.last_write..extent.end);
                } else {
                    lifetime.add(extent.clone());
                    pending.push(block);
                }
            }
        }
        lifetime
    }
}
