//! Replaces calls by the code that they run. Sites keep the chain of calls, so a call stack reads as it would have.

use wo_ir::{BlockId, Cfg, Function, FunctionId, Inst, Loops, Op, Site, SiteId, Terminator, Value};

use super::expand_calls;
use crate::Context;

/// No larger than the call that it replaces.
const TINY: usize = 8;
/// Worth it in a function that may run often.
const SMALL: usize = 50;
/// Worth it inside a loop.
const MEDIUM: usize = 160;
/// Register allocation slows down, and gets worse, in a function that has grown by more than this.
const MOST_GROWTH: usize = 1200;
/// A recursive function is unrolled into itself while it stays below this.
const LARGEST_UNROLLED: usize = 130;
const MOST_UNROLLINGS: usize = 16;

/// Marks an instruction that is to be the call itself, and not part of the callee.
pub(super) const CALLERS_SITE: SiteId = SiteId(u32::MAX);

/// Callees have been optimised already, unless they are in a cycle with this function.
pub fn inline_calls(context: &Context, own_id: FunctionId, function: &mut Function) -> bool {
    let loops = Loops::new(function, &Cfg::new(function));
    let mut growth = 0;
    let chosen = |function: &Function, block: BlockId, inst: &Inst| {
        let Op::Call(callee, _) = inst.op else { return false };
        let always_traps = matches!(function[block].terminator, Terminator::Unreachable);
        let limit = match loops.depth(block) {
            _ if always_traps || growth > MOST_GROWTH => TINY,
            0 if context.schedule.is_recursive(callee) => 0,
            1.. if context.schedule.is_recursive(callee) => TINY,
            1.. => MEDIUM,
            0 if function.runs_often => SMALL,
            0 => TINY,
        };
        let callee_function = &context.program.functions[callee.index()];
        let fits =
            callee != own_id && callee_function.blocks.len() <= limit && callee_function.size() <= limit;
        growth += if fits { callee_function.size() } else { 0 };
        fits
    };
    expand_calls(function, chosen, |function, before, call, after| {
        if let Op::Call(callee, _) = call.op {
            splice(function, before, &call, after, &context.program.functions[callee.index()]);
        }
    })
}

/// Unrolls a small function that calls itself, so that fewer of its calls are made only to meet the base case.
pub fn inline_recursion(own_id: FunctionId, function: &mut Function) -> bool {
    // Without a branch there is no base case.
    if function.blocks.len() == 1 {
        return false;
    }
    let body = function.clone();
    let mut changed = false;
    for _ in 0..MOST_UNROLLINGS {
        if function.size() + count_calls(function, own_id) * body.size() > LARGEST_UNROLLED {
            break;
        }
        changed |= replace_calls(function, own_id, &body);
    }
    changed
}

pub(super) fn count_calls(function: &Function, callee: FunctionId) -> usize {
    function.insts().filter(|inst| is_call_of(inst, callee)).count()
}

/// Puts `body` in the place of each call of `callee`. Says whether there was any.
pub(super) fn replace_calls(function: &mut Function, callee: FunctionId, body: &Function) -> bool {
    expand_calls(
        function,
        |_, _, inst| is_call_of(inst, callee),
        |function, before, call, after| splice(function, before, &call, after, body),
    )
}

fn is_call_of(inst: &Inst, callee: FunctionId) -> bool {
    matches!(inst.op, Op::Call(called, _) if called == callee)
}

fn splice(function: &mut Function, before: BlockId, call: &Inst, after: BlockId, callee: &Function) {
    let mut values: Vec<Option<Value>> = vec![None; callee.value_count()];
    for (parameter, argument) in callee.parameters().iter().zip(call.op.arguments()) {
        values[parameter.index()] = Some(argument.value);
    }
    let mut sites: Vec<Option<SiteId>> = vec![None; callee.sites.len()];
    let first_block = function.blocks.len();
    let moved = |block: BlockId| BlockId::new(first_block + block.index());
    let outer_handler = function[before].handler;

    for (index, original) in callee.blocks.iter().enumerate() {
        let mut block = original.clone();
        if index == 0 {
            block.parameters.clear();
        }
        block
            .insts
            .iter_mut()
            .for_each(|inst| inst.site = import_site(function, callee, &mut sites, inst.site, call.site));
        let mut rename = |value: &mut Value| {
            *value = *values[value.index()]
                .get_or_insert_with(|| function.add_value(callee.ty(*value), callee.kind(*value)));
        };
        block.parameters.iter_mut().for_each(&mut rename);
        for inst in &mut block.insts {
            inst.op.for_each_operand_mut(&mut rename);
            inst.result.iter_mut().for_each(&mut rename);
        }
        block.terminator.operands_mut().iter_mut().for_each(rename);
        block.terminator.for_each_successor_mut(|target| *target = moved(*target));
        if let Terminator::Return(result) = block.terminator {
            block.terminator = Terminator::Jump(after, result.into_iter().collect());
        }
        block.handler = block.handler.map(moved).or(outer_handler);
        function.blocks.push(block);
    }
    function[before].terminator = Terminator::jump(moved(BlockId::ENTRY));
}

fn import_site(
    function: &mut Function,
    callee: &Function,
    imported: &mut [Option<SiteId>],
    site: SiteId,
    call: SiteId,
) -> SiteId {
    if site == CALLERS_SITE {
        return call;
    }
    if let Some(known) = imported[site.index()] {
        return known;
    }
    let original = callee.sites[site.index()];
    let caller =
        original.inlined_at.map_or(call, |outer| import_site(function, callee, imported, outer, call));
    *imported[site.index()].insert(function.add_site(Site { inlined_at: Some(caller), ..original }))
}
