//! Turns a draft with real registers into code, with its line table, drop map and handlers.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wo_format::image::{Handler, Hold, Line, Routine};
use wo_format::instructions::{Opcode, Operand};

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
        let is_idle = |inst: &Inst| inst.opcode == Opcode::Move && inst.operands[0] == inst.operands[1];
        flow.blocks[label as usize] = insts.filter(|inst| !is_idle(inst)).collect();
    }
    flow.straighten(&pools.constants);

    let mut starts = vec![0; flow.blocks.len()];
    flow.order.iter().fold(0, |start, &label| {
        starts[label as usize] = start;
        start + flow.blocks[label as usize].len() as u32
    });
    let mut routine = Routine::default();
    let mut stops = Vec::new();
    let mut previous_handler = None;
    for &label in &flow.order {
        let handler = draft.blocks[label as usize].handler.map(|handler| starts[handler as usize]);
        for inst in &mut flow.blocks[label as usize] {
            let position = routine.code.count();
            let targets = inst.operands_mut().filter(|(kind, _)| *kind == Operand::Target);
            targets.for_each(|(_, target)| *target = starts[*target as usize]);
            routine.code.push(inst.opcode, &inst.operands);
            if is_stop(inst) {
                stops.push(position);
            }
            let Some(site) = inst.site else { continue };
            if routine.lines.last().is_none_or(|line| line.site != site) {
                routine.lines.push(Line { from: position, site });
            }
            match (handler, routine.handlers.last_mut()) {
                (Some(_), Some(last)) if handler == previous_handler => last.to = position + 1,
                (Some(target), _) => {
                    routine.handlers.push(Handler { from: position, to: position + 1, target })
                }
                (None, _) => {}
            }
            previous_handler = handler;
        }
    }
    routine.holds = drop_map.finish(&stops);
    routine
}

/// Whether unwinding may ask what is held at an instruction.
fn is_stop(inst: &Inst) -> bool {
    inst.site.is_some() || inst.opcode == Opcode::Catch
}

/// Holds, counted in stops rather than in instructions. One that spans no stop vanishes, and two with none between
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
                self.stops += u32::from(is_stop(&inst));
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
