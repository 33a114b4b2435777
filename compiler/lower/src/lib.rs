//! Typed tree to Core IR.
//!
//! [`unit`] decides which functions the program has. [`body`] lowers those of the source, and [`generated`] writes those
//! that the source only implies. Both append instructions through an [`emitter`].

mod body;
mod emitter;
mod generated;
mod unit;

use wo_check::typed::{FunctionId, Program};
use wo_ownership::Ownership;
use wo_syntax::Sources;

use crate::unit::{Routine, Unit};

/// Lowers what `main` and the tests can reach, or every function if there is no `main`.
///
/// Neither the checker nor the ownership pass may have reported an error.
pub fn lower(sources: &Sources, program: &Program, ownership: &Ownership) -> wo_ir::Program {
    let mut unit = Unit::new(sources, program, ownership);
    match program.main {
        Some(main) => {
            unit.lowered.main = Some(unit.function(generated::entry_point(program, ownership, main)))
        }
        None => {
            for index in 0..program.functions.len() {
                unit.function(Routine::Source(FunctionId::new(index)));
            }
        }
    }
    for &test in &program.tests {
        let function = unit.function(Routine::Source(test));
        unit.lowered.tests.push((program[test].name.clone(), function));
    }
    while let Some(routine) = unit.next_routine() {
        let emitter = match routine {
            Routine::Source(function) => body::lower(&mut unit, function),
            Routine::Entry(main) => generated::entry(&mut unit, main),
            Routine::Sort { list, less } => generated::sort(&mut unit, list, less),
            Routine::VariantName(union) => generated::variant_name(&mut unit, union),
            Routine::JsonDefaults(ty) => generated::json_defaults(&mut unit, ty),
        };
        unit.lowered.functions.push(emitter.builder.finish());
    }
    unit.lowered
}
