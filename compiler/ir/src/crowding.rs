//! Finds functions that keep more values alive than a register allocator can weigh against each other in linear time.

use crate::{Function, Value};

/// In instructions. No more values than this can be alive at once without some of them living longer.
const LONG_LIFE: usize = 200;
/// Far more than any processor has registers for, so most would end up in memory anyway.
const CROWD: usize = 100;

/// The values that had better live in the frame from the start. In all but huge functions there are none.
pub fn crowded_values(function: &Function) -> Vec<Value> {
    if function.value_count() <= CROWD {
        return Vec::new();
    }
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
    if definitions.len() <= CROWD {
        return Vec::new();
    }
    definitions.into_iter().map(|(value, _)| value).collect()
}
