//! Finds functions that keep more values alive than a register allocator can weigh against each other in linear time.

use crate::{Function, Terminator, Value};

/// In instructions. No more values than this can be alive at once without some of them living longer.
const LONG_LIFE: usize = 200;
/// Far more than any processor has registers for, so most would end up in memory anyway.
const CROWD: usize = 100;
/// The allocator weighs a parameter anew for each jump that passes it a value.
const MOST_JUMPS: usize = 500;

/// The values that had better live in the frame from the start. In all but huge functions there are none.
pub fn crowded_values(function: &Function) -> Vec<Value> {
    if function.value_count() <= CROWD {
        return Vec::new();
    }
    let mut values = long_lived(function);
    if values.len() <= CROWD {
        values.clear();
    }
    values.extend(much_joined(function));
    values.sort_unstable();
    values.dedup();
    values
}

fn much_joined(function: &Function) -> impl Iterator<Item = Value> {
    let mut jumps = vec![0; function.blocks.len()];
    for block in &function.blocks {
        if let Terminator::Jump(target, _) = block.terminator {
            jumps[target.index()] += 1;
        }
    }
    let joins = function.blocks.iter().zip(jumps).filter(|&(_, jumps)| jumps > MOST_JUMPS);
    joins.flat_map(|(block, _)| block.parameters.iter().copied())
}

fn long_lived(function: &Function) -> Vec<Value> {
    let mut definitions = Vec::new();
    let mut last_uses = vec![0; function.value_count()];
    let mut position = 0;
    for block in &function.blocks {
        definitions.extend(block.parameters.iter().map(|&parameter| (parameter, position)));
        for inst in &block.insts {
            position += 1;
            inst.op.for_each_operand(|value| last_uses[value.index()] = position);
            definitions.extend(inst.result.map(|result| (result, position)));
        }
        position += 1;
        block.terminator.operands().iter().for_each(|value| last_uses[value.index()] = position);
    }
    definitions.retain(|&(value, defined)| last_uses[value.index()] > defined + LONG_LIFE);
    definitions.into_iter().map(|(value, _)| value).collect()
}
