//! Passes from Core IR to faster Core IR.

mod claims;
mod settle;

use wo_ir::Program;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Without this, accesses are settled and nothing more.
    pub optimise: bool,
    /// Runs the verifier after every pass, and panics if it objects.
    pub verify: bool,
}

/// Takes lowered code to the settled code that the bytecode is emitted from.
pub fn optimise(program: &mut Program, options: Options) {
    check(program, options, "lowering");
    settle::settle(program);
    check(program, options, "settle");
    claims::allot_borrow_words(program);
}

/// Goes on from [`optimise`] with what pays only in machine code. Types, texts and origins stay as they are.
pub fn optimise_for_native(program: &mut Program, options: Options) {
    check(program, options, "optimise");
}

fn check(program: &Program, options: Options, pass: &str) {
    if options.verify
        && let Err(fault) = wo_ir::verify(program)
    {
        panic!("Core IR is broken after {pass}: {fault}");
    }
}
