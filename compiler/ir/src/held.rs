//! Which owned values a frame holds at each instruction: what a trap there has to release.

use std::ops::Range;

use crate::{BlockId, Function, Inst, Op, Terminator, Value};

/// An owned value is held from its definition until it is consumed, whether or not it is used again.
///
/// Sets are sorted. To walk a block, start from [`Held::at_entry`] and call [`Held::step`] for each instruction.
pub struct Held {
    /// The sets. Values come and go much as on a stack, so most sets are the start of another and take no room.
    values: Vec<Value>,
    at_entry: Vec<Option<Range<usize>>>,
}

impl Held {
    pub fn new(function: &Function) -> Self {
        let mut this = Self { values: Vec::new(), at_entry: vec![None; function.blocks.len()] };
        this.record(BlockId::ENTRY, &Self::entering(function, Vec::new(), BlockId::ENTRY), 0);
        for block in function.block_ids() {
            let mut held = this.at_entry(block).to_vec();
            let start = this.at_entry[block.index()].as_ref().map_or(0, |set| set.start);
            function[block].insts.iter().for_each(|inst| Self::step(function, &mut held, inst, |_| {}));
            Self::leave(function, &mut held, &function[block].terminator);
            for successor in function[block].terminator.successors() {
                if this.at_entry[successor.index()].is_none() {
                    this.record(successor, &Self::entering(function, held.clone(), successor), start);
                }
            }
        }
        this
    }

    /// Stores a block's set, over the one that begins at `start` if they agree as far as both go.
    fn record(&mut self, block: BlockId, set: &[Value], start: usize) {
        let shared = set.len().min(self.values.len() - start);
        let start = if self.values[start..][..shared] == set[..shared] { start } else { self.values.len() };
        self.values.extend_from_slice(set.get(self.values.len() - start..).unwrap_or_default());
        self.at_entry[block.index()] = Some(start..start + set.len());
    }

    /// With the block's own parameters. For a handler this is also what a trap in its `try` must keep.
    pub fn at_entry(&self, block: BlockId) -> &[Value] {
        &self.values[self.at_entry[block.index()].clone().unwrap_or_default()]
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

    pub fn any_consumed(&self, function: &Function, mut test: impl FnMut(Value) -> bool) -> bool {
        let mut found = false;
        self.for_each_consumed(function, |operand| found |= test(operand));
        found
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
