//! The rules of ownership, each with the wording of its diagnostic.

mod access;
mod conflicts;
mod descent;
mod moves;
mod read_only;
mod residue;
mod scopes;
mod wording;
mod writes;

pub use moves::check_moves;
use residue::Residue;
use wo_check::typed::Program;
use wo_format::types::TypeId;
use wo_syntax::{Diagnostic, Sources};

use crate::aliases::Aliases;
use crate::effects::Effects;
use crate::flow::Flow;
use crate::{Facts, Ownership};

/// A function to be checked, with all that is known of it and of the program.
pub struct Subject<'s, 'a> {
    pub sources: &'a Sources,
    pub program: &'a Program,
    pub ownership: &'s Ownership,
    pub effects: &'s Effects,
    /// The class whose declaration holds the function.
    pub class: Option<TypeId>,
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
        self.check_read_only(diagnostics);
        residue
    }
}
