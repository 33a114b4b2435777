//! Removes the block parameters that say nothing.

use smallvec::SmallVec;

use crate::{BlockId, Function, Substitution, Terminator, Value};

/// Removes each view that is a block's parameter, and is at most passed on to others like it.
///
/// An alias that is not read again may outlive its owner. A jump that still passed it would name a consumed value, as soon
/// as a pass found that the two are the same.
pub(crate) fn remove_unread_views(function: &mut Function) {
    let jumps = jumps_with_arguments(function);
    let mut is_read = vec![false; function.value_count()];
    // For each parameter, its block and its position.
    let mut homes = vec![None; function.value_count()];
    let mut pending = Vec::new();
    for id in function.block_ids() {
        let block = &function[id];
        block.insts.iter().for_each(|inst| inst.op.for_each_operand(|operand| pending.push(operand)));
        if !matches!(block.terminator, Terminator::Jump(..)) {
            pending.extend(block.terminator.operands());
        }
        for (position, &parameter) in block.parameters.iter().enumerate() {
            homes[parameter.index()] = Some((id, position));
            pending.extend(function.is_owned(parameter).then_some(parameter));
        }
    }
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut is_read[value.index()], true)
            && let Some((block, position)) = homes[value.index()]
        {
            let sources = jumps[block.index()].iter();
            pending.extend(sources.map(|&source| function[source].terminator.operands()[position]));
        }
    }
    function.retain_parameters(|parameter| is_read[parameter.index()]);
}

/// For each block, the blocks that pass it arguments.
fn jumps_with_arguments(function: &Function) -> Vec<SmallVec<BlockId, 2>> {
    let mut jumps = vec![SmallVec::new(); function.blocks.len()];
    for block in function.block_ids() {
        if let Terminator::Jump(target, arguments) = &function[block].terminator
            && !arguments.is_empty()
        {
            jumps[target.index()].push(block);
        }
    }
    jumps
}

/// Replaces each block parameter that only ever receives one value by that value. Says whether there was any.
pub fn remove_trivial_parameters(function: &mut Function) -> bool {
    let jumps = jumps_with_arguments(function);
    let parameters = || function.blocks[1..].iter().flat_map(|block| &block.parameters);
    let inputs = || {
        function.block_ids().skip(1).flat_map(|block| {
            let jumps = &jumps[block.index()];
            let function = &*function;
            function[block].parameters.iter().enumerate().map(move |(position, &parameter)| {
                (parameter, jumps.iter().map(move |&from| function[from].terminator.operands()[position]))
            })
        })
    };
    let are_equal = |left, right| {
        left == right || (function.is_constant(left) && function.kind(left) == function.kind(right))
    };

    // What each value stands for. A round supposes that back edges bring nothing new, so that parameters which only feed
    // each other are seen through, and then checks. One that fails stands for itself for good, so the rounds end.
    let mut certain: Vec<Option<Value>> =
        (0..function.value_count()).map(|index| Some(Value::new(index))).collect();
    parameters().for_each(|parameter| certain[parameter.index()] = None);
    let mut sources = Vec::new();
    let mut is_refuted = true;
    while std::mem::take(&mut is_refuted) {
        sources.clone_from(&certain);
        for (parameter, inputs) in inputs() {
            let mut received = inputs.filter_map(|input| sources[input.index()]);
            let only = received.next().filter(|&first| received.all(|other| are_equal(other, first)));
            sources[parameter.index()].get_or_insert(only.unwrap_or(parameter));
        }
        let source = |value: Value| sources[value.index()].unwrap_or(value);
        for (parameter, mut inputs) in inputs().filter(|&(parameter, _)| source(parameter) != parameter) {
            if !inputs.all(|input| are_equal(source(input), source(parameter))) {
                certain[parameter.index()] = Some(parameter);
                is_refuted = true;
            }
        }
    }

    let mut substitution = Substitution::default();
    for &parameter in parameters() {
        if let Some(source) = sources[parameter.index()].filter(|&source| source != parameter) {
            substitution.replace(parameter, source);
        }
    }
    if substitution.is_empty() {
        return false;
    }
    function.retain_parameters(|parameter| substitution.resolve(parameter) == parameter);
    substitution.apply(function);
    true
}

impl Function {
    /// Removes block parameters, other than the function's own, with the arguments that they receive.
    pub fn retain_parameters(&mut self, keep: impl Fn(Value) -> bool) {
        for block in self.block_ids() {
            let mut terminator = std::mem::take(&mut self[block].terminator);
            if let Terminator::Jump(target, arguments) = &mut terminator {
                let mut parameters = self[*target].parameters.iter();
                arguments.retain(|_| parameters.next().is_some_and(|&parameter| keep(parameter)));
            }
            self[block].terminator = terminator;
        }
        self.blocks[1..].iter_mut().for_each(|block| block.parameters.retain(|parameter| keep(*parameter)));
    }
}
