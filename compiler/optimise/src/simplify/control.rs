//! Removes the blocks and the parameters that say nothing.

use wo_ir::{BlockId, Function, Substitution, Terminator, remove_trivial_parameters};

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
    let mut received = vec![Vec::new(); function.blocks.len()];
    for block in &function.blocks {
        if let Terminator::Jump(target, arguments) = &block.terminator
            && (2..=MOST_COMPARED).contains(&arguments.len())
        {
            received[target.index()].push(arguments);
        }
    }
    let mut substitution = Substitution::default();
    for (block, received) in function.blocks.iter().zip(received).filter(|(_, received)| !received.is_empty())
    {
        for (position, &parameter) in
            block.parameters.iter().enumerate().filter(|&(_, &value)| !function.is_owned(value))
        {
            let is_twin = |&(earlier, &twin): &(usize, &wo_ir::Value)| {
                let agree = |arguments: &[wo_ir::Value]| {
                    substitution.resolve(arguments[earlier]) == substitution.resolve(arguments[position])
                };
                !function.is_owned(twin)
                    && function.ty(twin) == function.ty(parameter)
                    && received.iter().all(|arguments| agree(arguments))
            };
            if let Some((_, &twin)) = block.parameters[..position].iter().enumerate().find(is_twin) {
                substitution.replace(parameter, twin);
            }
        }
    }
    if !substitution.is_empty() {
        function.retain_parameters(|parameter| substitution.resolve(parameter) == parameter);
        substitution.apply(function);
    }
}

/// Sends an edge that leads to a bare jump on to where that goes.
fn skip_empty_blocks(function: &mut Function) {
    let uses = use_counts(function);
    let is_bare = |function: &Function, block: BlockId| {
        let passed_on = function[block].terminator.operands();
        let stays_here = |parameter: &wo_ir::Value| {
            let times = passed_on.iter().filter(|&argument| argument == parameter).count();
            uses[parameter.index()] as usize == times
        };
        let Terminator::Jump(onward, _) = function[block].terminator else { return false };
        // An owned parameter that is not consumed here is still held further on.
        let mut consumed = Vec::new();
        function[block].terminator.for_each_consumed(function, |value| consumed.push(value));
        let is_let_go =
            |parameter: &wo_ir::Value| !function.is_owned(*parameter) || consumed.contains(parameter);
        let leaves_a_try = function[block].handler != function[onward].handler;
        function[block].insts.is_empty()
            && onward != block
            && !leaves_a_try
            && function[block].parameters.iter().all(|each| stays_here(each) && is_let_go(each))
    };
    let bare: Vec<bool> = function.block_ids().map(|block| is_bare(function, block)).collect();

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
