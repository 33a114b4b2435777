//! The rules of ownership, each with the wording of its diagnostic.

mod access;
mod conflicts;
mod descent;
mod escapes;
mod moves;
mod residue;
mod wording;
mod writes;

pub use escapes::{assigned_to_alias, escapes};
pub use moves::check_moves;
use residue::Residue;
use wo_check::typed::Program;
use wo_format::types::{Passing, Types};
use wo_syntax::{Diagnostic, Sources};

use crate::aliases::Aliases;
use crate::effects::Effects;
use crate::flow::{Flow, Intent, Operand, Operation};
use crate::{Facts, Ownership};

/// A function to be checked, with all that is known of it and of the program.
pub struct Subject<'s, 'a> {
    pub sources: &'a Sources,
    pub program: &'a Program,
    pub ownership: &'s Ownership,
    pub effects: &'s Effects,
    pub facts: &'s Facts,
    pub flow: &'s Flow<'a>,
    pub aliases: &'s Aliases<'a>,
}

impl Subject<'_, '_> {
    pub fn check(&self, diagnostics: &mut Vec<Diagnostic>) -> Residue {
        let mut residue = Residue::default();
        let writable = self.check_writes(&mut residue, diagnostics);
        self.check_conflicts(&writable, &mut residue, diagnostics);
        self.check_scopes(diagnostics);
        residue
    }
}

/// Whether an operation may write to one of its operands.
pub fn is_written(types: &Types, ownership: &Ownership, operation: &Operation, operand: &Operand) -> bool {
    match operand.intent {
        Intent::Move | Intent::Assign | Intent::Insert => true,
        Intent::Read => false,
        // A `@gc` reference that the callee never replaces is only copied.
        Intent::Mut(_) => {
            types.passing(operand.place.ty) != Passing::Shared || is_replaced(ownership, operation, operand)
        }
        Intent::Receiver => operation.callee.is_some_and(|callee| ownership.writes_receiver(callee)),
    }
}

/// Whether an operation may put a whole new value in the place of one of its operands.
fn is_replaced(ownership: &Ownership, operation: &Operation, operand: &Operand) -> bool {
    match (operand.intent, operation.callee) {
        (Intent::Mut(position), Some(callee)) => ownership.by_address(callee, position),
        (intent, _) => intent == Intent::Assign,
    }
}
