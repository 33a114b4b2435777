//! WO-E306: what may be written.

use wo_check::typed::LocalId;
use wo_format::types::Passing;
use wo_syntax::{Code, Diagnostic, Span};

use super::Subject;
use super::residue::Residue;
use crate::Role;
use crate::effects::{is_replaced, is_written};
use crate::flow::{Intent, Loan, Operand, Operation};
use crate::path::Root;

impl Subject<'_, '_> {
    /// Gives, for each operation, whether it writes and is allowed to.
    pub(super) fn check_writes(&self, residue: &mut Residue, diagnostics: &mut Vec<Diagnostic>) -> Vec<bool> {
        let reported_before = diagnostics.len();
        let check = |operation: &Operation| {
            let (reported, mut writes) = (diagnostics.len(), false);
            for operand in &operation.operands {
                if is_written(&self.program.types, self.ownership, operation, operand) {
                    writes = true;
                    diagnostics.extend(self.check_write(operation, operand, residue));
                }
            }
            writes && diagnostics.len() == reported
        };
        let writable = self.flow.operations.iter().map(check).collect();
        if diagnostics.len() == reported_before {
            diagnostics.extend(self.flow.loans.iter().filter_map(|loan| self.check_slot(loan)));
        }
        writable
    }

    /// An alias that is replaced anywhere is always an address, and `self` and plain parameters have none.
    fn check_slot(&self, loan: &Loan) -> Option<Diagnostic> {
        let source = &self.facts[loan.place.as_ref()?.whole_variable()?];
        (self.facts[loan.alias].by_slot && matches!(source.role, Role::Shared | Role::Receiver)).then(|| {
            let (alias, name) = (self.excerpt(self.facts[loan.alias].span), self.excerpt(loan.span));
            let message = format!("`{alias}` is replaced as a whole, so it cannot point at `{name}`");
            Diagnostic::new(Code::WriteToShared, loan.span, message)
                .label("this cannot be replaced")
                .help("use another alias for the place that is replaced")
        })
    }

    fn check_write(
        &self,
        operation: &Operation,
        operand: &Operand,
        residue: &mut Residue,
    ) -> Option<Diagnostic> {
        let place = &operand.place;
        let replaces = is_replaced(self.ownership, operation, operand);
        let mut fault = None;
        self.aliases.for_each_start(self.facts, place, |start| match start.root {
            Root::Claimed(claim) => residue.exclusive.push(claim),
            Root::Variable(_) if fault.is_some() => {}
            Root::Variable(root) => match self.facts[root].role {
                Role::Shared if self.program.types.passing(self.facts[root].ty) == Passing::Moves => {
                    fault = Some(self.read_only(operation, operand, root));
                }
                Role::Receiver if replaces && start.steps.is_empty() && place.steps.is_empty() => {
                    fault = Some(replaced_receiver(place.expr.span));
                }
                _ => {}
            },
        });
        fault
    }

    fn read_only(&self, operation: &Operation, operand: &Operand, parameter: LocalId) -> Diagnostic {
        let declared = self.facts[parameter].span;
        let (name, span) = (self.excerpt(declared), operand.place.expr.span);
        let text = self.excerpt(span);
        let message = if text == name {
            format!("cannot change `{name}`, which is a read-only parameter")
        } else {
            format!("cannot change `{text}`, because `{name}` is a read-only parameter")
        };
        let label = match operand.intent {
            Intent::Receiver => "the method writes to it",
            Intent::Mut(_) => "passed as `mut` here",
            _ => "written here",
        };
        let mut diagnostic = Diagnostic::new(Code::WriteToShared, span, message)
            .label(label)
            .related(declared, "a plain parameter is a shared borrow")
            .help(format!(
                "declare it as `mut {name}` for the caller to see the change, or work on a `clone`"
            ));
        if operand.intent == Intent::Assign && text == name {
            diagnostic = diagnostic.help(format!("to walk through it, use an alias: `let cur = {name}`"));
        }
        let write = self.receiver_effects(operation, operand).iter().find(|effect| effect.touch.writes);
        self.with_chain(diagnostic, write.copied())
    }
}

fn replaced_receiver(span: Span) -> Diagnostic {
    Diagnostic::new(Code::WriteToShared, span, "cannot replace `self` as a whole")
        .label("a whole new value may be put here")
        .help("assign its fields, or write a function that takes the object as a `mut` parameter")
}
