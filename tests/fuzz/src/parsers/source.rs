//! Mutants of the corpus, taken through every phase. None is run, since it might write files.

use fastrand::Rng;
use wo_format::Cpu;
use wo_syntax::Sources;
use wo_syntax::diagnostic::Colour;

use super::Subject;
use crate::compiler;
use crate::corpus::Corpus;

pub struct Source(pub Corpus);

impl Subject for Source {
    fn input(&self, random: &mut Rng) -> Vec<u8> {
        self.0.mutant(random).into_bytes()
    }

    fn feed(&self, input: &[u8]) -> bool {
        let sources = Sources::single(&String::from_utf8_lossy(input));
        let (lowered, diagnostics) = compiler::lower(&sources);
        diagnostics.iter().take(20).for_each(|diagnostic| drop(diagnostic.render(&sources, Colour::Plain)));
        let Some(lowered) = lowered else {
            assert!(
                diagnostics.iter().any(|diagnostic| diagnostic.is_error()),
                "a refusal has no diagnostic"
            );
            return false;
        };
        let program = compiler::optimise(lowered, true);
        assert_eq!(wo_vm::load(&compiler::emit(&program, false)), Ok(()));
        let cpu = if input.len().is_multiple_of(2) { Cpu::X64 } else { Cpu::Arm64 };
        compiler::machine_code(&compiler::optimise_for_native(program), cpu, false);
        true
    }
}
