//! Faults that a compiler might have, planted on purpose to show that the fuzzer notices them.

use wo_ir::{BinaryOp, Op, Program, Terminator};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Sabotage {
    /// The generated functions return without freeing their multis
    MissedDrop,
    /// Two paths that differ only in their indexes are never compared
    MissedBorrowCheck,
    /// `x % 8` becomes `x & 7`, which is wrong below zero
    WrongFold,
}

impl Sabotage {
    /// The first two would come from lowering, so every mode has them, and only the audit can tell.
    pub fn plant(self, program: &mut Program, is_optimised: bool) {
        let Program { functions, origins, types, .. } = program;
        for function in functions
            .iter_mut()
            .filter(|function| origins[function.origin.index()].name.starts_with("program_"))
        {
            let mut blocks = std::mem::take(&mut function.blocks);
            for block in &mut blocks {
                // Elsewhere, paths would meet holding different values, and crash before the audit.
                let returns = matches!(block.terminator, Terminator::Return(_));
                block.insts.retain_mut(|inst| match (self, &inst.op) {
                    (Self::MissedDrop, &Op::Drop(value)) if returns => {
                        !types.name(function.ty(value)).starts_with("multi ")
                    }
                    (Self::MissedBorrowCheck, Op::Conflict(_)) => false,
                    (Self::WrongFold, &Op::Binary(BinaryOp::Rem, left, right))
                        if is_optimised && function.word(right) == Some(8) =>
                    {
                        inst.op = Op::Binary(BinaryOp::And, left, function.int(7));
                        true
                    }
                    _ => true,
                });
            }
            function.blocks = blocks;
        }
    }
}
