//! Copies blocks for some of the edges that enter them. Threading a jump, rotating a loop and peeling one are all this.
//!
//! A value that crosses a block's edge first goes back to being a variable. Blocks can then be copied one by one, and
//! constructing SSA again finds where the copies meet.

use rustc_hash::FxHashMap;
use wo_ir::{Block, BlockId, Function, Inst, Op, SiteId, Terminator, Value, Variable, construct_ssa};

pub struct Duplication {
    /// The first is the way in. An edge to it from a copy goes to the original.
    pub blocks: Vec<BlockId>,
    /// The blocks that go to the copy from now on.
    pub entered_from: Vec<BlockId>,
}

/// Cells and handlers have to stay single.
pub fn can_duplicate(block: &Block) -> bool {
    let is_fixed = |inst: &Inst| matches!(inst.op, Op::Cell(_) | Op::AddressOf(_));
    !matches!(block.terminator, Terminator::Try { .. }) && !block.insts.iter().any(is_fixed)
}

/// Says whether there was anything to do.
pub fn duplicate(function: &mut Function, duplications: &[Duplication]) -> bool {
    if duplications.is_empty() {
        return false;
    }
    let variables = crossing_values(function, duplications);
    for block in function.block_ids() {
        demote(function, block, &variables);
    }
    duplications.iter().for_each(|duplication| copy(function, duplication));
    construct_ssa(function);
    true
}

/// A variable for each value of a copied block that is used, or still held, beyond it.
fn crossing_values(
    function: &mut Function,
    duplications: &[Duplication],
) -> Vec<Option<(Variable, BlockId)>> {
    let mut homes = vec![None; function.value_count()];
    let mut crosses = vec![false; function.value_count()];
    for &block in duplications.iter().flat_map(|duplication| &duplication.blocks) {
        let results = function[block].insts.iter().filter_map(|inst| inst.result);
        for value in function[block].parameters.iter().copied().chain(results) {
            homes[value.index()] = Some(block);
            crosses[value.index()] = function.is_owned(value);
        }
    }
    for block in function.block_ids() {
        let mut consume = |value: Value| crosses[value.index()] &= homes[value.index()] != Some(block);
        function[block].insts.iter().for_each(|inst| inst.op.for_each_consumed(&mut consume));
        function[block].terminator.for_each_consumed(function, consume);
    }
    for block in function.block_ids() {
        let mut use_here = |value: Value| crosses[value.index()] |= homes[value.index()] != Some(block);
        function[block].insts.iter().for_each(|inst| inst.op.for_each_operand(&mut use_here));
        function[block].terminator.operands().iter().copied().for_each(use_here);
    }
    let variable = |index| {
        let (value, home) = (Value::new(index), homes[index].filter(|_| crosses[index])?);
        Some((function.add_variable(function.ty(value), function.kind(value)), home))
    };
    (0..crosses.len()).map(variable).collect()
}

fn demote(function: &mut Function, block: BlockId, variables: &[Option<(Variable, BlockId)>]) {
    let variable_of = |value: Value| variables.get(value.index()).copied().flatten();
    let plain = |result, op| Inst { result, op, site: SiteId(0) };
    let define = |insts: &mut Vec<Inst>, value| {
        insts.extend(variable_of(value).map(|(variable, _)| plain(None, Op::Set(variable, value))))
    };
    let fetch = |function: &mut Function, insts: &mut Vec<Inst>, operand: &mut Value| {
        if let Some((variable, _)) = variable_of(*operand).filter(|&(_, home)| home != block) {
            *operand = function.add_value(function.ty(*operand), function.kind(*operand));
            insts.push(plain(Some(*operand), Op::Get(variable)));
        }
    };
    let forget = |function: &mut Function, insts: &mut Vec<Inst>, consumed: &mut Vec<Value>| {
        for value in consumed.drain(..) {
            if let Some((variable, _)) = variable_of(value).filter(|_| function.is_owned(value)) {
                insts.push(plain(None, Op::Set(variable, function.nil())));
            }
        }
    };

    let mut insts = Vec::with_capacity(function[block].insts.len());
    let mut consumed = Vec::new();
    function[block].parameters.iter().for_each(|&parameter| define(&mut insts, parameter));
    for mut inst in std::mem::take(&mut function[block].insts) {
        inst.op.for_each_consumed(|value| consumed.push(value));
        inst.op.for_each_operand_mut(|operand| fetch(function, &mut insts, operand));
        let result = inst.result;
        insts.push(inst);
        forget(function, &mut insts, &mut consumed);
        result.into_iter().for_each(|result| define(&mut insts, result));
    }
    let mut terminator = std::mem::take(&mut function[block].terminator);
    terminator.for_each_consumed(function, |value| consumed.push(value));
    terminator.operands_mut().iter_mut().for_each(|operand| fetch(function, &mut insts, operand));
    forget(function, &mut insts, &mut consumed);
    function[block].insts = insts;
    function[block].terminator = terminator;
}

fn copy(function: &mut Function, duplication: &Duplication) {
    let first_copy = function.blocks.len();
    let entry = duplication.blocks[0];
    for &original in &duplication.blocks {
        let mut block = function[original].clone();
        let mut renamed = FxHashMap::default();
        let results = block.insts.iter_mut().filter_map(|inst| inst.result.as_mut());
        for value in block.parameters.iter_mut().chain(results) {
            let fresh = function.add_value(function.ty(*value), function.kind(*value));
            renamed.insert(std::mem::replace(value, fresh), fresh);
        }
        let rename = |value: &mut Value| *value = renamed.get(value).copied().unwrap_or(*value);
        block.insts.iter_mut().for_each(|inst| inst.op.for_each_operand_mut(rename));
        block.terminator.operands_mut().iter_mut().for_each(rename);
        block.terminator.for_each_successor_mut(|target| {
            if let Ok(position @ 1..) = duplication.blocks.binary_search(target) {
                *target = BlockId::new(first_copy + position);
            }
        });
        function.blocks.push(block);
    }
    for &source in &duplication.entered_from {
        function[source].terminator.redirect(entry, BlockId::new(first_copy));
    }
}
