//! Turns variables into SSA values, for lowering and for the passes that move memory into registers.

use smallvec::SmallVec;

use crate::parameters::{remove_trivial_parameters, remove_unread_views};
use crate::{BlockId, Cfg, Function, Op, Substitution, Terminator, Value, Variable};

/// Removes every `Get` and `Set`, and the blocks that cannot be reached.
///
/// An owned variable gets a parameter wherever its values meet, even if nothing reads it there, because a value that is
/// only waiting for a trap still has to be held under one name. A view gets one only where it is read.
pub fn construct_ssa(function: &mut Function) {
    function.reorder_blocks();
    if function.variables.is_empty() {
        return;
    }
    let cfg = Cfg::new(function);
    let merged = place_parameters(function, &cfg);
    rename(function, &cfg, &merged);
    function.variables.clear();
    function.reorder_blocks();
    remove_unread_views(function);
    remove_trivial_parameters(function);
}

/// For each block, the variables that it takes as its last parameters.
fn place_parameters(function: &mut Function, cfg: &Cfg) -> Vec<SmallVec<Variable, 4>> {
    let mut frontiers = vec![SmallVec::<BlockId, 2>::new(); function.blocks.len()];
    let mut assigned_in = vec![SmallVec::<BlockId, 4>::new(); function.variables.len()];
    for block in function.block_ids() {
        for &predecessor in cfg.predecessors(block) {
            let mut runner = predecessor;
            while runner != cfg.dominator(block) && frontiers[runner.index()].last() != Some(&block) {
                frontiers[runner.index()].push(block);
                runner = cfg.dominator(runner);
            }
        }
        for inst in &function[block].insts {
            if let Op::Set(variable, _) = inst.op
                && assigned_in[variable.index()].last() != Some(&block)
            {
                assigned_in[variable.index()].push(block);
            }
        }
    }

    let mut merged = vec![SmallVec::<Variable, 4>::new(); function.blocks.len()];
    for (index, mut pending) in assigned_in.into_iter().enumerate() {
        let variable = Variable::new(index);
        let (ty, kind) = function.variables[index];
        let Some(scope) =
            pending.iter().rev().copied().reduce(|left, right| cfg.common_dominator(left, right))
        else {
            continue;
        };
        while let Some(block) = pending.pop() {
            for &join in &frontiers[block.index()] {
                if join != scope
                    && cfg.dominates(scope, join)
                    && merged[join.index()].last() != Some(&variable)
                {
                    merged[join.index()].push(variable);
                    function.add_parameter(join, ty, kind);
                    pending.push(join);
                }
            }
        }
    }
    merged
}

fn rename(function: &mut Function, cfg: &Cfg, merged: &[SmallVec<Variable, 4>]) {
    let mut substitution = Substitution::default();
    // Each variable's values on the way down the dominator tree, with the blocks that set them.
    let mut history = vec![SmallVec::<(BlockId, Value), 2>::new(); function.variables.len()];
    for block in cfg.dominator_preorder() {
        let parameters = function[block].parameters.iter().rev();
        for (variable, &parameter) in merged[block.index()].iter().rev().zip(parameters) {
            history[variable.index()].push((block, parameter));
        }
        let latest =
            |function: &mut Function, values: &mut SmallVec<(BlockId, Value), 2>, variable: Variable| {
                while values.last().is_some_and(|&(setter, _)| !cfg.dominates(setter, block)) {
                    values.pop();
                }
                let ty = function.variables[variable.index()].0;
                values.last().map_or_else(|| function.constant(ty, 0), |&(_, value)| value)
            };

        let mut insts = std::mem::take(&mut function[block].insts);
        insts.retain(|inst| {
            match (&inst.op, inst.result) {
                (&Op::Set(variable, value), _) => history[variable.index()].push((block, value)),
                (&Op::Get(variable), Some(result)) => {
                    substitution.replace(result, latest(function, &mut history[variable.index()], variable));
                }
                _ => return true,
            }
            false
        });
        function[block].insts = insts;

        let mut passed = |function: &mut Function, target: BlockId| -> SmallVec<Value, 4> {
            let variables = merged[target.index()].iter();
            variables.map(|&variable| latest(function, &mut history[variable.index()], variable)).collect()
        };
        let mut terminator = std::mem::take(&mut function[block].terminator);
        if let Terminator::Jump(target, arguments) = &mut terminator {
            arguments.extend(passed(function, *target));
        } else {
            terminator.for_each_successor_mut(|target| {
                if !merged[target.index()].is_empty() {
                    let edge = function.add_block(function[*target].handler);
                    function[edge].terminator = Terminator::Jump(*target, passed(function, *target));
                    *target = edge;
                }
            });
        }
        function[block].terminator = terminator;
    }
    substitution.apply(function);
}
