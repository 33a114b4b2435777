//! Which names need the address of their place, because a whole new value may be put there.
//!
//! The need spreads from `swap`, `replace` and assignments to `mut` parameters: from a parameter to its arguments, from
//! an alias to the name that it was made from, and among the implementations of one interface method.

use rustc_hash::FxHashMap;
use wo_check::typed::{Builtin, Callee, FunctionId, LocalId, MethodTable, Mode, Program};
use wo_format::types::Passing;

use crate::flow::{Flow, Intent};
use crate::{Facts, Role};

type Name = (FunctionId, LocalId);

#[derive(Default)]
struct Needs {
    /// The names that are known to need an address, and have not yet passed that on.
    pending: Vec<Name>,
    passes_to: FxHashMap<Name, Vec<Name>>,
}

pub fn propagate(program: &Program, flows: &[Flow], functions: &mut [Facts]) {
    let mut needs = Needs::default();
    for (index, (flow, facts)) in flows.iter().zip(functions.iter()).enumerate() {
        let function = FunctionId::new(index);
        needs.add_parameters(program, function, facts);
        needs.add_aliases(function, flow);
        needs.add_arguments(program, function, flow, facts);
    }
    for table in &program.method_tables {
        needs.add_implementations(table);
    }
    while let Some(name @ (function, local)) = needs.pending.pop() {
        functions[function.index()][local].by_slot = true;
        needs.pending.extend(needs.passes_to.remove(&name).into_iter().flatten());
    }
}

impl Needs {
    fn link(&mut self, from: Name, to: Name) {
        self.passes_to.entry(from).or_default().push(to);
    }

    fn add_parameters(&mut self, program: &Program, function: FunctionId, facts: &Facts) {
        for (position, variable) in facts.variables.iter().enumerate().take(program[function].params.len()) {
            let copies = matches!(program.types.passing(variable.ty), Passing::Plain | Passing::Counted);
            if variable.by_slot || (variable.role == Role::Mut && copies) {
                self.pending.push((function, LocalId::new(position)));
            }
        }
    }

    fn add_aliases(&mut self, function: FunctionId, flow: &Flow) {
        for loan in &flow.loans {
            if let Some(source) = loan.place.as_ref().and_then(|place| place.whole_variable()) {
                self.link((function, loan.alias), (function, source));
            }
        }
    }

    fn add_arguments(&mut self, program: &Program, function: FunctionId, flow: &Flow, facts: &Facts) {
        for operation in &flow.operations {
            for operand in &operation.operands {
                // Any other variable is put in memory for just that call.
                if let Intent::Mut(position) = operand.intent
                    && let Some(lent) = operand.place.whole_variable()
                    && matches!(facts[lent].role, Role::Mut | Role::Alias)
                    && let Some(callee) = operation.callee
                {
                    self.add_argument(program, (function, lent), callee, LocalId::new(position));
                }
            }
        }
    }

    fn add_argument(&mut self, program: &Program, argument: Name, callee: Callee, parameter: LocalId) {
        match callee {
            Callee::Function(function) => self.link((function, parameter), argument),
            Callee::Interface { interface, method } => {
                if let Some(first) = program.implementations(interface, method).next() {
                    self.link((first, parameter), argument);
                }
            }
            Callee::Builtin(Builtin::Swap | Builtin::Replace) => self.pending.push(argument),
            Callee::Builtin(_) | Callee::SortBy { .. } => {}
        }
    }

    /// One call may reach any implementation of a method, so they all take their arguments alike.
    fn add_implementations(&mut self, table: &MethodTable) {
        for (method, signature) in table.methods.iter().enumerate() {
            // The first local is `self`.
            let parameters = (1..).map(LocalId).zip(&signature.params);
            for (parameter, _) in parameters.filter(|(_, (mode, _))| *mode == Mode::Mut) {
                for [one, other] in table.implementations.array_windows() {
                    let (one, other) = ((one.methods[method], parameter), (other.methods[method], parameter));
                    self.link(one, other);
                    self.link(other, one);
                }
            }
        }
    }
}
