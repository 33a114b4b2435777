//! Which names need the address of their place, because a whole new value may be put there.
//!
//! The need spreads from `swap`, `replace` and assignments to `mut` parameters: from a parameter to its arguments, from
//! an alias to the name that it was made from, and among the implementations of one interface method.

use rustc_hash::FxHashMap;
use wo_check::typed::{Builtin, Callee, FunctionId, LocalId, Mode, Program};
use wo_format::types::Passing;

use crate::flow::{Flow, Intent};
use crate::{Facts, Role};

type Name = (FunctionId, LocalId);

pub fn propagate(program: &Program, flows: &[Flow], functions: &mut [Facts]) {
    let mut passes_to: FxHashMap<Name, Vec<Name>> = FxHashMap::default();
    let mut pending: Vec<Name> = Vec::new();
    let mut link = |from, to| passes_to.entry(from).or_default().push(to);

    for (index, (flow, facts)) in flows.iter().zip(functions.iter()).enumerate() {
        let function = FunctionId::new(index);
        for (position, variable) in facts.variables.iter().enumerate().take(program[function].params.len()) {
            let copies = matches!(program.types.passing(variable.ty), Passing::Plain | Passing::Counted);
            if variable.by_slot || (variable.role == Role::Mut && copies) {
                pending.push((function, LocalId::new(position)));
            }
        }
        for loan in &flow.loans {
            if let Some(source) = loan.place.as_ref().and_then(|place| place.whole_variable()) {
                link((function, loan.alias), (function, source));
            }
        }
        for operation in &flow.operations {
            for operand in &operation.operands {
                // Any other variable is put in memory for just that call.
                let lent = operand
                    .place
                    .whole_variable()
                    .filter(|&it| matches!(facts[it].role, Role::Mut | Role::Alias));
                let (Intent::Mut(position), Some(lent), Some(callee)) =
                    (operand.intent, lent, operation.callee)
                else {
                    continue;
                };
                let receiver = match callee {
                    Callee::Function(callee) => Some(callee),
                    Callee::Interface { interface, method } => {
                        program.implementations(interface, method).next()
                    }
                    Callee::Builtin(Builtin::Swap | Builtin::Replace) => {
                        pending.push((function, lent));
                        None
                    }
                    Callee::Builtin(_) | Callee::SortBy { .. } => None,
                };
                receiver
                    .into_iter()
                    .for_each(|callee| link((callee, LocalId::new(position)), (function, lent)));
            }
        }
    }

    for table in &program.method_tables {
        for (method, signature) in table.methods.iter().enumerate() {
            let mutable = signature.params.iter().enumerate().filter(|(_, (mode, _))| *mode == Mode::Mut);
            for (position, _) in mutable {
                for pair in table.implementations.array_windows::<2>() {
                    let [one, other] =
                        pair.each_ref().map(|it| (it.methods[method], LocalId::new(position + 1)));
                    link(one, other);
                    link(other, one);
                }
            }
        }
    }

    while let Some(name @ (function, local)) = pending.pop() {
        functions[function.index()][local].by_slot = true;
        pending.extend(passes_to.remove(&name).into_iter().flatten());
    }
}
