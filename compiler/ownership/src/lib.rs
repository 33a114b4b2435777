//! Proves that a program's moves and borrows are safe, and marks the sites that are left to run time.
//!
//! 1. [`flow`] reduces each function to what matters here: where names are used, moved and pointed, and what is written.
//! 2. [`slots`] finds, across the program, the names whose place may be replaced as a whole.
//! 3. [`aliases`] works out where each alias is live, and what it may point to.
//! 4. [`effects`] finds, across the program, the fields of `self` that each method touches.
//! 5. [`rules`] reports what conflicts, and [`keepers`] plans the run-time claims on `@gc` fields.
//!
//! **Order of evaluation.** The proofs hold only if lowering runs things in the order that `flow` records. An operation
//! first evaluates, left to right, its copied and moved operands and the indexes and temporaries of the places that it
//! borrows. Only then does it find those places, and no code of the program runs from there to the operation itself.

mod aliases;
mod effects;
mod excerpt;
mod facts;
mod flow;
mod keepers;
mod liveness;
mod path;
mod rules;
pub mod shape;
mod slots;

pub use facts::{Check, Facts, IndexValue, Ownership, Role, Site, Variable};
use wo_check::typed::{FunctionId, Program};
use wo_syntax::{Diagnostic, Sources};

use crate::aliases::Aliases;
use crate::effects::Effects;
use crate::flow::Flow;
use crate::liveness::Liveness;

/// Reports WO-E301 to WO-E307, and some of WO-E219. The result can be lowered only if no error has been reported.
pub fn analyse(sources: &Sources, program: &Program, diagnostics: &mut Vec<Diagnostic>) -> Ownership {
    let (mut flows, mut functions): (Vec<Flow>, Vec<Facts>) = program
        .functions
        .iter()
        .map(|function| flow::record(sources, program, function, diagnostics))
        .unzip();
    slots::propagate(program, &flows, &mut functions);

    let mut aliases = Vec::with_capacity(flows.len());
    for (flow, facts) in flows.iter_mut().zip(&functions) {
        flow.index(facts);
        let mut liveness = Liveness::new(flow);
        rules::check_moves(sources, flow, facts, &mut liveness, diagnostics);
        aliases.push(Aliases::resolve(flow, facts, &mut liveness));
    }

    let mut ownership = Ownership::new(program, functions);
    let effects = Effects::infer(program, &ownership, &flows, &aliases);
    ownership.writes_receiver = effects.writers();
    for (index, (flow, aliases)) in flows.iter().zip(&aliases).enumerate() {
        let function = FunctionId::new(index);
        let subject = rules::Subject {
            sources,
            program,
            ownership: &ownership,
            effects: &effects,
            class: program[function].kind.class(),
            facts: &ownership[function],
            flow,
            aliases,
        };
        let residue = subject.check(diagnostics);
        let facts = &mut ownership.functions[index];
        residue.record(flow, facts);
        keepers::assign(flow, aliases, facts);
    }
    ownership
}
