//! What the passes need to know. Nothing here changes a function.

mod aliasing;
mod effects;
mod few;
mod lifetime;
mod range;

pub use aliasing::{Aliasing, Location};
pub use effects::{Facts, Holds};
pub use few::Few;
pub use lifetime::{Consumer, Position, Stretch, lifetime};
pub use range::Ranges;

use wo_ir::{Function, Op, Value};

/// The operation that gave each value. Parameters and constants have none.
pub struct Definitions<'a>(Vec<Option<&'a Op>>);

impl<'a> Definitions<'a> {
    pub fn new(function: &'a Function) -> Self {
        let mut definitions = vec![None; function.value_count()];
        for inst in function.insts() {
            if let Some(result) = inst.result {
                definitions[result.index()] = Some(&inst.op);
            }
        }
        Self(definitions)
    }

    pub fn get(&self, value: Value) -> Option<&'a Op> {
        self.0[value.index()]
    }
}

/// How often each value is an operand.
pub fn use_counts(function: &Function) -> Vec<u32> {
    let mut counts = vec![0; function.value_count()];
    for block in &function.blocks {
        block.insts.iter().for_each(|inst| inst.op.for_each_operand(|value| counts[value.index()] += 1));
        block.terminator.operands().iter().for_each(|value| counts[value.index()] += 1);
    }
    counts
}

/// The values that some view is a second name for, so that their own uses do not tell the whole story.
pub fn renamed_values(function: &Function) -> Vec<bool> {
    let mut renamed = vec![false; function.value_count()];
    for block in &function.blocks {
        for inst in &block.insts {
            if let Op::Unary(wo_ir::UnaryOp::Cast, _) | Op::Select(..) | Op::AddressOf(_) = inst.op {
                inst.op.for_each_operand(|value| renamed[value.index()] = true);
            }
            // A view that waits in a cell comes back under another name.
            if let Op::Cell(value) | Op::Store(_, value) = inst.op {
                renamed[value.index()] |= !function.is_owned(value);
            }
            if let (Op::Uncell(_) | Op::Take(_), Some(result)) = (&inst.op, inst.result) {
                renamed[result.index()] = true;
            }
        }
        if let wo_ir::Terminator::Jump(target, arguments) = &block.terminator {
            for (argument, &parameter) in arguments.iter().zip(&function[*target].parameters) {
                renamed[argument.index()] |= !function.is_owned(parameter);
            }
        }
    }
    spread_through_jumps(function, &mut renamed);
    renamed
}

/// Marks each block parameter that a marked value can reach.
pub fn spread_through_jumps(function: &Function, marks: &mut [bool]) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (index, block) in function.blocks.iter().enumerate() {
            let wo_ir::Terminator::Jump(target, arguments) = &block.terminator else { continue };
            for (argument, parameter) in arguments.iter().zip(&function[*target].parameters) {
                let is_new =
                    marks[argument.index()] && !std::mem::replace(&mut marks[parameter.index()], true);
                changed |= is_new && target.index() <= index;
            }
        }
    }
}
