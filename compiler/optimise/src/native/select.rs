//! Computes both sides of a small `if` and selects, so that the CPU has nothing to mispredict.

use smallvec::SmallVec;
use wo_format::types::TypeId;
use wo_ir::{BinaryOp, BlockId, Cfg, Function, Inst, Op, SiteId, Terminator, UnaryOp, ValueKind};

/// Instructions and selects together. More would cost a predictable branch more than it saves an unpredictable one.
const MOST_WORK: usize = 4;

pub fn form_selects(function: &mut Function) {
    let cfg = Cfg::new(function);
    for block in function.block_ids() {
        let Terminator::Branch { condition, then, otherwise } = function[block].terminator else { continue };
        let (Terminator::Jump(join, if_true), Terminator::Jump(other_join, if_false)) =
            (function[then].terminator.clone(), function[otherwise].terminator.clone())
        else {
            continue;
        };
        if join != other_join
            || !is_cheap_arm(function, &cfg, then)
            || !is_cheap_arm(function, &cfg, otherwise)
        {
            continue;
        }
        let parameters = function[join].parameters.clone();
        let differing: SmallVec<usize, 4> =
            (0..parameters.len()).filter(|&index| if_true[index] != if_false[index]).collect();
        // Floats have no conditional move on every CPU.
        let is_selectable = |&index: &usize| {
            !function.is_owned(parameters[index]) && function.ty(parameters[index]) != TypeId::FLOAT
        };
        let work = function[then].insts.len() + function[otherwise].insts.len() + differing.len();
        if work > MOST_WORK || !differing.iter().all(is_selectable) {
            continue;
        }
        for arm in [then, otherwise] {
            let mut insts = std::mem::take(&mut function[arm].insts);
            function[block].insts.append(&mut insts);
        }
        let mut arguments = if_true.clone();
        for index in differing {
            arguments[index] = function.add_value(function.ty(parameters[index]), ValueKind::View);
            let op = Op::Select(condition, if_true[index], if_false[index]);
            function[block].insts.push(Inst { result: Some(arguments[index]), op, site: SiteId(0) });
        }
        function[block].terminator = Terminator::Jump(join, arguments);
    }
    crate::simplify::tidy_control_flow(function);
}

fn is_cheap_arm(function: &Function, cfg: &Cfg, arm: BlockId) -> bool {
    use BinaryOp::*;
    let is_cheap = |inst: &Inst| match inst.op {
        Op::Binary(Add | Sub | Mul | And | Or | Xor | Shl | Shr | Min | Max | Eq | Ne | Lt | Le, ..) => {
            !inst.op.may_trap(function)
        }
        Op::Unary(UnaryOp::Neg | UnaryOp::Not, _) => true,
        _ => false,
    };
    cfg.predecessors(arm).len() == 1 && function[arm].insts.iter().all(is_cheap)
}
