//! Turns a call through an interface with few implementers into a choice between direct calls, which can be inlined.

use wo_format::types::TypeId;
use wo_ir::{Function, Inst, Op, Selector, Terminator, UnaryOp, ValueKind};

use super::expand_calls;

const MOST_IMPLEMENTERS: usize = 4;

pub fn devirtualise(selectors: &[Selector], function: &mut Function) {
    let is_narrow = |inst: &Inst| matches!(inst.op, Op::CallMethod(selector, _) if (1..=MOST_IMPLEMENTERS).contains(&selectors[selector.index()].targets.len()));
    expand_calls(
        function,
        |_, _, inst| is_narrow(inst),
        |function, before, Inst { result, op, site }, after| {
            let Op::CallMethod(selector, arguments) = op else { return };
            let mut cases = Vec::new();
            for &(class, target) in &selectors[selector.index()].targets {
                let case = function.add_block(function[before].handler);
                let result =
                    result.map(|result| function.add_value(function.ty(result), function.kind(result)));
                function[case].insts.push(Inst { result, op: Op::Call(target, arguments.clone()), site });
                function[case].terminator = Terminator::Jump(after, result.into_iter().collect());
                cases.push((i64::from(class.0), case));
            }
            cases.sort_unstable();
            let Some((_, default)) = cases.pop() else { return };
            if cases.is_empty() {
                function[before].terminator = Terminator::jump(default);
                return;
            }
            let value = function.add_value(TypeId::INT, ValueKind::View);
            function[before].insts.push(Inst {
                result: Some(value),
                op: Op::Unary(UnaryOp::TypeOf, arguments[0].value),
                site,
            });
            function[before].terminator = Terminator::Switch { value, cases, default };
        },
    );
}
