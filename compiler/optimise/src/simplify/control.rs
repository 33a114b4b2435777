//! Removes the blocks and the parameters that say nothing.

use wo_ir::{BlockId, Function, Substitution, Terminator, Value, remove_trivial_parameters};

use crate::analysis::use_counts;

pub fn tidy_control_flow(function: &mut Function) {
    function.reorder_blocks();
    if function.blocks.len() > 1 {
        remove_trivial_parameters(function);
        merge_twin_parameters(function);
        skip_empty_blocks(function);
        function.reorder_blocks();
        merge_straight_lines(function);
        function.reorder_blocks();
    }
}

/// Two views that always receive the same value are one. Rotating a loop leaves such twins.
fn merge_twin_parameters(function: &mut Function) {
    const MOST_COMPARED: usize = 24;
    // For each block, the arguments of every jump to it.
    let mut received: Vec<Vec<&[Value]>> = vec![Vec::new(); function.blocks.len()];
    for block in &function.blocks {
        if let Terminator::Jump(target, arguments) = &block.terminator
            && (2..=MOST_COMPARED).contains(&arguments.len())
        {
            received[target.index()].push(&arguments[..]);
        }
    }
    let mut substitution = Substitution::default();
    for (block, jumps) in function.blocks.iter().zip(received).filter(|(_, jumps)| !jumps.is_empty()) {
        let parameters = &block.parameters;
        let is_view = |&position: &usize| !function.is_owned(parameters[position]);
        for later in (0..parameters.len()).filter(is_view) {
            let is_twin = |&earlier: &usize| {
                let agrees = |arguments: &&[Value]| {
                    substitution.resolve(arguments[earlier]) == substitution.resolve(arguments[later])
                };
                function.ty(parameters[earlier]) == function.ty(parameters[later]) && jumps.iter().all(agrees)
            };
            if let Some(earlier) = (0..later).filter(is_view).find(is_twin) {
                substitution.replace(parameters[later], parameters[earlier]);
            }
        }
    }
    if !substitution.is_empty() {
        function.retain_parameters(|parameter| substitution.resolve(parameter) == parameter);
        substitution.apply(function);
    }
}

/// Whether a block does nothing but jump on, within the same `try`, and nothing beyond it needs its parameters.
fn is_bare_jump(function: &Function, uses: &[u32], id: BlockId) -> bool {
    let block = &function[id];
    let Terminator::Jump(onward, passed) = &block.terminator else { return false };
    if !block.insts.is_empty() || *onward == id || block.handler != function[*onward].handler {
        return false;
    }
    let mut consumed = Vec::new();
    block.terminator.for_each_consumed(function, |value| consumed.push(value));
    block.parameters.iter().all(|&parameter| {
        let uses_here = passed.iter().filter(|&&argument| argument == parameter).count();
        // An owned parameter that is not consumed here is still held further on.
        let is_still_held = function.is_owned(parameter) && !consumed.contains(&parameter);
        uses[parameter.index()] as usize == uses_here && !is_still_held
    })
}

/// Sends an edge that leads to a bare jump on to where that goes.
fn skip_empty_blocks(function: &mut Function) {
    let uses = use_counts(function);
    let bare: Vec<bool> = function.block_ids().map(|block| is_bare_jump(function, &uses, block)).collect();

    // Backwards, so that a chain of bare jumps has been shortened by the time that it is entered.
    for block in function.block_ids().rev() {
        let mut terminator = std::mem::take(&mut function[block].terminator);
        let onward = |target: BlockId| match &function[target].terminator {
            Terminator::Jump(onward, passed) if bare[target.index()] && target > block => {
                Some((*onward, passed))
            }
            _ => None,
        };
        match &mut terminator {
            Terminator::Jump(target, arguments) if function[*target].handler == function[block].handler => {
                if let Some((onward, passed)) = onward(*target) {
                    let position =
                        |value| function[*target].parameters.iter().position(|&parameter| parameter == value);
                    *arguments = passed
                        .iter()
                        .map(|&value| position(value).map_or(value, |index| arguments[index]))
                        .collect();
                    *target = onward;
                }
            }
            Terminator::Branch { .. } | Terminator::Switch { .. } => {
                terminator.for_each_successor_mut(|target| {
                    if let Some((onward, _)) = onward(*target).filter(|(_, passed)| passed.is_empty()) {
                        *target = onward;
                    }
                })
            }
            _ => {}
        }
        if let Terminator::Branch { then, otherwise, .. } = terminator
            && then == otherwise
        {
            terminator = Terminator::jump(then);
        }
        function[block].terminator = terminator;
    }
}

/// Appends a block to the one that jumps to it, if nothing else leads there.
fn merge_straight_lines(function: &mut Function) {
    let mut entries = vec![0u32; function.blocks.len()];
    for block in &function.blocks {
        block.terminator.successors().iter().for_each(|successor| entries[successor.index()] += 1);
    }
    let mut substitution = Substitution::default();
    for block in function.block_ids() {
        while let Terminator::Jump(next, ref arguments) = function[block].terminator
            && entries[next.index()] == 1
            && function[next].handler == function[block].handler
        {
            let passed = function[next].parameters.iter().zip(arguments);
            passed.for_each(|(&parameter, &argument)| substitution.replace(parameter, argument));
            let mut next = std::mem::take(&mut function[next]);
            function[block].insts.append(&mut next.insts);
            function[block].terminator = next.terminator;
        }
    }
    substitution.apply(function);
}
