//! Turns a draft with real registers into code, with its line table, drop map and handlers.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wo_format::image::{Handler, Hold, Line, Routine};

use crate::draft::{Draft, Inst, Register, Step};
use crate::flow::Flow;
use crate::pool::Pools;

/// The routine's code and tables. The rest is left at its default.
pub fn assemble(mut draft: Draft, pools: &Pools) -> Routine {
    let mut drop_map = DropMap::default();
    let mut flow = Flow { blocks: vec![Vec::new(); draft.blocks.len()], order: draft.order };
    for &label in &flow.order {
        let steps = std::mem::take(&mut draft.blocks[label as usize].steps).into_iter();
        let insts = steps.filter_map(|step| drop_map.step(step));
        let is_idle = |inst: &Inst| inst.as_move().is_some_and(|(to, from)| to == from);
        flow.blocks[label as usize] = insts.filter(|inst| !is_idle(inst)).collect();
    }
    flow.straighten(&pools.constants);

    let starts = block_starts(&flow);
    let mut writer = Writer::default();
    for &label in &flow.order {
        let handler = draft.blocks[label as usize].handler.map(|handler| starts[handler as usize]);
        for inst in &mut flow.blocks[label as usize] {
            inst.retarget(|target| starts[target as usize]);
            writer.push(inst, handler);
        }
    }
    Routine { holds: drop_map.finish(&writer.stops), ..writer.routine }
}

/// The position of each block's first instruction.
fn block_starts(flow: &Flow) -> Vec<u32> {
    let mut starts = vec![0; flow.blocks.len()];
    let mut position = 0;
    for &label in &flow.order {
        starts[label as usize] = position;
        position += flow.blocks[label as usize].len() as u32;
    }
    starts
}

/// Writes a routine's code, line table and handlers. Only instructions that can trap matter to the tables, so an entry
/// runs on over the others.
#[derive(Default)]
struct Writer {
    routine: Routine,
    /// The position of each.
    stops: Vec<u32>,
    /// That of the last instruction that can trap.
    previous_handler: Option<u32>,
}

impl Writer {
    /// `handler` is the position at which a trap goes on.
    fn push(&mut self, inst: &Inst, handler: Option<u32>) {
        let Routine { code, lines, handlers, .. } = &mut self.routine;
        let position = code.count();
        code.push(inst.opcode, &inst.operands);
        if inst.is_stop() {
            self.stops.push(position);
        }
        let Some(site) = inst.site else { return };
        if lines.last().is_none_or(|line| line.site != site) {
            lines.push(Line { from: position, site });
        }
        if let Some(target) = handler {
            match handlers.last_mut() {
                Some(last) if handler == self.previous_handler => last.to = position + 1,
                _ => handlers.push(Handler { from: position, to: position + 1, target }),
            }
        }
        self.previous_handler = handler;
    }
}

/// Holds, counted in [stops](Inst::is_stop) rather than in instructions. One that spans no stop vanishes, and two with none between
/// them become one.
#[derive(Default)]
struct DropMap {
    stops: u32,
    holds: Vec<Hold>,
    registers: FxHashMap<Register, RegisterHolds>,
}

/// Indexes into [`DropMap::holds`].
#[derive(Default)]
struct RegisterHolds {
    open: SmallVec<usize, 2>,
    last_closed: Option<usize>,
}

impl DropMap {
    fn step(&mut self, step: Step) -> Option<Inst> {
        match step {
            Step::Do(inst) => {
                self.stops += u32::from(inst.is_stop());
                return Some(inst);
            }
            Step::Hold { register, owned: true } => {
                let own = self.registers.entry(register).or_default();
                let resumed = own.last_closed.take().filter(|&index| self.holds[index].to == self.stops);
                own.open.push(resumed.unwrap_or_else(|| {
                    self.holds.push(Hold { register, from: self.stops, to: self.stops });
                    self.holds.len() - 1
                }));
            }
            Step::Release { register, owned: true } => {
                let own = self.registers.entry(register).or_default();
                let index = own.open.pop().expect("a release follows its hold");
                self.holds[index].to = self.stops;
                own.last_closed = Some(index);
            }
            Step::Hold { .. } | Step::Release { .. } => {}
        }
        None
    }

    /// `stops` has the position of each.
    fn finish(self, stops: &[u32]) -> Vec<Hold> {
        let spanning = self.holds.into_iter().filter(|hold| hold.from < hold.to);
        spanning
            .map(|hold| Hold { from: stops[hold.from as usize], to: stops[hold.to as usize - 1] + 1, ..hold })
            .collect()
    }
}
