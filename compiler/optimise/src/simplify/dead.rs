//! Removes what nothing depends on.

use smallvec::SmallVec;
use wo_format::builtins::Builtin;
use wo_format::types::Passing;
use wo_ir::{BlockId, Function, Inst, Op, SiteId, Terminator, UnaryOp, Value};

use crate::Context;

/// A Text or a `?Int` that is only ever dropped is dead too, and goes with its drops.
pub fn remove_dead_code(context: &Context, function: &mut Function) {
    let live = find_live(context, function);
    let is_live = |value: Value| live[value.index()];
    for block in function.block_ids() {
        let mut insts = std::mem::take(&mut function[block].insts);
        insts.retain(|inst| match inst.op {
            Op::Drop(value) => is_live(value),
            _ => inst.result.is_none_or(is_live),
        });
        if let Terminator::Jump(target, arguments) = &function[block].terminator {
            for (&argument, &parameter) in arguments.iter().zip(&function[*target].parameters) {
                if function.is_owned(parameter)
                    && !is_live(parameter)
                    && function.is_owned(argument)
                    && is_live(argument)
                {
                    insts.push(Inst { result: None, op: Op::Drop(argument), site: SiteId(0) });
                }
            }
        }
        function[block].insts = insts;
    }
    function.retain_parameters(is_live);
}

fn find_live(context: &Context, function: &Function) -> Vec<bool> {
    let is_counted = |value| context.program.types.passing(function.ty(value)) == Passing::Counted;
    let mut needs = vec![SmallVec::<Value, 4>::new(); function.value_count()];
    let mut pending: Vec<Value> = function[BlockId::ENTRY].parameters.to_vec();
    for block in &function.blocks {
        pending
            .extend(block.parameters.iter().filter(|&&value| function.is_owned(value) && !is_counted(value)));
        for inst in &block.insts {
            match (inst.result, &inst.op) {
                (_, &Op::Drop(value)) if is_counted(value) => {}
                (Some(result), op)
                    if is_removable(function, op) && (!function.is_owned(result) || is_counted(result)) =>
                {
                    op.for_each_operand(|operand| needs[result.index()].push(operand));
                }
                (result, op) => {
                    pending.extend(result);
                    op.for_each_operand(|operand| pending.push(operand));
                }
            }
        }
        match &block.terminator {
            Terminator::Jump(target, arguments) => {
                let passed = function[*target].parameters.iter().zip(arguments);
                passed.for_each(|(parameter, &argument)| needs[parameter.index()].push(argument));
            }
            other => pending.extend(other.operands()),
        }
    }
    let mut live = vec![false; function.value_count()];
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut live[value.index()], true) {
            pending.extend(&needs[value.index()]);
        }
    }
    live
}

fn is_removable(function: &Function, op: &Op) -> bool {
    match op {
        Op::Unary(UnaryOp::WrapInt, _) | Op::Select(..) | Op::Load(_) | Op::AddressOf(_) | Op::Retain(_) => {
            true
        }
        Op::Builtin(Builtin::MapFind | Builtin::MapKey | Builtin::MapValue | Builtin::TextEqual, _) => true,
        Op::Unary(..) | Op::Binary(..) => !op.may_trap(function),
        _ => false,
    }
}
