//! Which owned values a frame holds at each instruction: what a trap there has to release.

use crate::{BlockId, Function, Inst, Op, Terminator, Value};

/// An owned value is held from its definition until it is consumed, whether or not it is used again.
///
/// Sets are sorted. To walk a block, start from [`Held::at_entry`] and call [`Held::step`] for each instruction.
pub struct Held {
    at_entry: Vec<Vec<Value>>,
}

impl Held {
    pub fn new(function: &Function) -> Self {
        let mut at_entry: Vec<Option<Vec<Value>>> = vec![None; function.blocks.len()];
        at_entry[0] = Some(Self::entering(function, Vec::new(), BlockId::ENTRY));
        for block in function.block_ids() {
            let mut held = at_entry[block.index()].clone().unwrap_or_default();
            function[block].insts.iter().for_each(|inst| Self::step(function, &mut held, inst, |_| {}));
            Self::leave(function, &mut held, &function[block].terminator);
            for successor in function[block].terminator.successors() {
                at_entry[successor.index()]
                    .get_or_insert_with(|| Self::entering(function, held.clone(), successor));
            }
        }
        Self { at_entry: at_entry.into_iter().map(Option::unwrap_or_default).collect() }
    }

    /// With the block's own parameters. For a handler this is also what a trap in its `try` must keep.
    pub fn at_entry(&self, block: BlockId) -> &[Value] {
        &self.at_entry[block.index()]
    }

    /// Advances `held` over an instruction. On the way, `during` sees what is held if that instruction traps.
    pub fn step(function: &Function, held: &mut Vec<Value>, inst: &Inst, during: impl FnOnce(&[Value])) {
        if matches!(inst.op, Op::New { .. }) {
            during(held);
            inst.op.for_each_consumed(|value| remove(held, value));
        } else {
            inst.op.for_each_consumed(|value| remove(held, value));
            during(held);
        }
        if let Some(result) = inst.result.filter(|&result| function.is_owned(result)) {
            insert(held, result);
        }
    }

    pub(crate) fn leave(function: &Function, held: &mut Vec<Value>, terminator: &Terminator) {
        terminator.for_each_consumed(function, |value| remove(held, value));
    }

    pub(crate) fn entering(function: &Function, mut held: Vec<Value>, block: BlockId) -> Vec<Value> {
        let owned = function[block].parameters.iter().filter(|&&parameter| function.is_owned(parameter));
        owned.for_each(|&parameter| insert(&mut held, parameter));
        held
    }
}

impl Terminator {
    /// As [`Op::for_each_consumed`].
    pub fn for_each_consumed(&self, function: &Function, mut visit: impl FnMut(Value)) {
        match self {
            Self::Jump(target, arguments) => {
                let pairs = arguments.iter().zip(&function[*target].parameters);
                pairs
                    .filter(|(_, parameter)| function.is_owned(**parameter))
                    .for_each(|(&argument, _)| visit(argument));
            }
            Self::Return(Some(value)) => visit(*value),
            _ => {}
        }
    }
}

fn insert(held: &mut Vec<Value>, value: Value) {
    if let Err(position) = held.binary_search(&value) {
        held.insert(position, value);
    }
}

fn remove(held: &mut Vec<Value>, value: Value) {
    if let Ok(position) = held.binary_search(&value) {
        held.remove(position);
    }
}
