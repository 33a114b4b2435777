//! Passes from Core IR to faster Core IR.
//!
//! No pass changes what a program prints, or which trap it meets on which line. Each takes and leaves a function whose
//! blocks are in reverse postorder.

mod analysis;
mod calls;
mod duplicate;
mod loops;
mod native;
mod ownership;
mod simplify;

use wo_ir::{Function, FunctionId, Program};

use analysis::Facts;
use calls::{Schedule, rewrite_functions};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Without this, accesses are settled and nothing more.
    pub optimise: bool,
    /// Runs the verifier after every pass, and panics if it objects.
    pub verify: bool,
}

/// Takes lowered code to the settled code that the bytecode is emitted from.
pub fn optimise(program: &mut Program, options: Options) {
    verify(program, options, "lowering");
    ownership::settle(program);
    verify(program, options, "settle");
    if options.optimise {
        calls::remove_unreachable_functions(program, false);
        program.functions.iter_mut().for_each(|function| calls::devirtualise(&program.selectors, function));
        verify(program, options, "devirtualise");
        let (facts, schedule) = (Facts::new(program), Schedule::new(program));
        for wave in &schedule.waves {
            rewrite_functions(program, wave, |program, id, function| {
                Context { program, facts: &facts, schedule: &schedule, options }.optimise(id, function);
            });
        }
        calls::remove_unreachable_functions(program, true);
    }
    ownership::allot_borrow_words(program);
    verify(program, options, "allot_borrow_words");
}

/// Goes on from [`optimise`] with what pays only in machine code. Types, texts, origins and function ids stay as they are.
pub fn optimise_for_native(program: &mut Program, options: Options) {
    program.functions.iter_mut().for_each(native::expose_indexing);
    verify(program, options, "expose_indexing");
    if options.optimise {
        let (facts, schedule) = (Facts::new(program), Schedule::new(program));
        rewrite_functions(program, &schedule.waves.concat(), |program, _, function| {
            Context { program, facts: &facts, schedule: &schedule, options }.optimise_for_native(function);
        });
    }
}

fn verify(program: &Program, options: Options, pass: &str) {
    if options.verify {
        report(wo_ir::verify(program), pass);
    }
}

fn report(verdict: Result<(), String>, pass: &str) {
    if let Err(fault) = verdict {
        panic!("Core IR is broken after {pass}: {fault}");
    }
}

/// What a pass over one function can see of the rest.
struct Context<'a> {
    program: &'a Program,
    facts: &'a Facts,
    schedule: &'a Schedule,
    options: Options,
}

impl Context<'_> {
    fn optimise(&self, id: FunctionId, function: &mut Function) {
        // Each round can uncover the next: a threaded jump shows an object's only use, whose fields then fold.
        const ROUNDS: usize = 4;
        function.runs_often = self.schedule.runs_often(id);
        self.run("inline_calls", function, |function| calls::inline_calls(self, id, function));
        self.run("promote_to_registers", function, |function| {
            ownership::promote_to_registers(&self.program.types, function)
        });
        self.simplify(function);
        if self.schedule.is_recursive(id) {
            let exits = calls::early_exits(&self.program.types, id, function);
            self.run_and_simplify("inline_recursion", function, |function| {
                calls::inline_recursion(id, function)
            });
            if let Some(exits) = exits {
                self.run_and_simplify("inline_early_exits", function, |function| {
                    calls::inline_early_exits(id, &exits, function)
                });
            }
        }
        for _ in 0..ROUNDS {
            let threaded = self.run_and_simplify("thread_jumps", function, simplify::thread_jumps);
            let promote =
                |function: &mut Function| ownership::promote_to_registers(&self.program.types, function);
            if !self.run_and_simplify("promote_to_registers", function, promote) && !threaded {
                break;
            }
        }
        self.run("shorten_claims", function, |function| ownership::shorten_claims(self, function));
        self.run("elide_counts", function, |function| ownership::elide_counts(self, function));
        self.run("hoist_invariants", function, |function| loops::hoist_invariants(self, function));
        self.simplify(function);
        self.run_and_simplify("peel_loops", function, |function| loops::peel_loops(self, function));
        self.run_and_simplify("rotate_loops", function, loops::rotate_loops);
    }

    fn optimise_for_native(&self, function: &mut Function) {
        self.run("hoist_invariants", function, |function| loops::hoist_invariants(self, function));
        self.simplify(function);
        self.run("form_selects", function, native::form_selects);
    }

    fn simplify(&self, function: &mut Function) {
        self.run("simplify", function, |function| simplify::simplify(self, function));
    }

    /// For a pass that says whether it changed anything.
    fn run_and_simplify(
        &self,
        name: &str,
        function: &mut Function,
        pass: impl FnOnce(&mut Function) -> bool,
    ) -> bool {
        let changed = self.run(name, function, pass);
        if changed {
            self.simplify(function);
        }
        changed
    }

    fn run<T>(&self, name: &str, function: &mut Function, pass: impl FnOnce(&mut Function) -> T) -> T {
        let outcome = pass(function);
        if self.options.verify {
            report(wo_ir::verify_function(self.program, function), name);
        }
        outcome
    }
}
