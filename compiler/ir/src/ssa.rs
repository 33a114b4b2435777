//! Turns variables into SSA values, for lowering and for the passes that move memory into registers.

use smallvec::SmallVec;

use crate::{BlockId, Cfg, Function, Op, Terminator, Value, Variable};

/// Values that stand for others, to be replaced all at once.
#[derive(Default)]
pub struct Substitution {
    replacement: Vec<Option<Value>>,
}

impl Substitution {
    pub fn replace(&mut self, old: Value, new: Value) {
        if self.replacement.len() <= old.index() {
            self.replacement.resize(old.index() + 1, None);
        }
        self.replacement[old.index()] = Some(self.resolve(new));
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(&Some(next)) = self.replacement.get(value.index()) {
            value = next;
        }
        value
    }

    pub fn is_empty(&self) -> bool {
        self.replacement.is_empty()
    }

    pub fn apply(&self, function: &mut Function) {
        if !self.is_empty() {
            function.for_each_operand_mut(|value| *value = self.resolve(*value));
        }
    }
}

/// Removes every `Get` and `Set`, and the blocks that cannot be reached.
///
/// A variable gets a parameter wherever its values meet, even if nothing reads it there, because an owned value that is
/// only waiting for a trap still has to be held under one name.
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

/// Replaces each block parameter that only ever receives one value by that value. Says whether there was any.
pub fn remove_trivial_parameters(function: &mut Function) -> bool {
    let mut jumps = vec![SmallVec::<BlockId, 2>::new(); function.blocks.len()];
    for block in function.block_ids() {
        if let Terminator::Jump(target, arguments) = &function[block].terminator
            && !arguments.is_empty()
        {
            jumps[target.index()].push(block);
        }
    }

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
