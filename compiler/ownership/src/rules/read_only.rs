//! WO-E219: only its class writes a `pub(read)` field, or what that owns.
//!
//! The checker refuses the writes that name the field. These go through an alias, or are made by a method.

use wo_format::types::TypeId;
use wo_syntax::{Code, Diagnostic, Span};

use super::Subject;
use crate::aliases::alias_of;
use crate::effects::is_written;
use crate::flow::Place;
use crate::path::Step;

/// A field that this function may not write.
#[derive(Clone, Copy)]
struct ReadOnly {
    class: TypeId,
    name: Span,
}

impl Subject<'_, '_> {
    pub(super) fn check_read_only(&self, diagnostics: &mut Vec<Diagnostic>) {
        if self.program.read_only.is_empty() {
            return;
        }
        let by_loan = self.read_only_loans();
        for operation in &self.flow.operations {
            for operand in &operation.operands {
                if is_written(&self.program.types, self.ownership, operation, operand)
                    && let Some(field) = self.read_only_field(&operand.place, &by_loan)
                {
                    diagnostics.push(self.written_from_outside(operand.place.expr.span, field));
                }
            }
        }
    }

    /// By loan, a read-only field that it may point into.
    fn read_only_loans(&self) -> Vec<Option<ReadOnly>> {
        let mut by_loan = vec![None; self.flow.loans.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, loan) in self.flow.loans.iter().enumerate() {
                if let (None, Some(place)) = (by_loan[index], &loan.place) {
                    by_loan[index] = self.read_only_field(place, &by_loan);
                    changed |= by_loan[index].is_some();
                }
            }
        }
        by_loan
    }

    fn read_only_field(&self, place: &Place, by_loan: &[Option<ReadOnly>]) -> Option<ReadOnly> {
        let named = place.steps.iter().find_map(|step| match *step {
            Step::Field(class, field) if self.class != Some(class) => {
                self.program.read_only.get(&(class, field)).map(|&name| ReadOnly { class, name })
            }
            _ => None,
        });
        named.or_else(|| {
            alias_of(self.facts, place)?;
            self.aliases.reaching(place).iter().find_map(|&loan| by_loan[loan])
        })
    }

    fn written_from_outside(&self, place: Span, field: ReadOnly) -> Diagnostic {
        let (class, name) = (self.program.types.name(field.class), self.excerpt(field.name));
        Diagnostic::new(
            Code::ReadOnlyField,
            place,
            format!("only the methods of `{class}` can write `{name}`"),
        )
        .label(format!("this is written, and may be or lie in `{name}`"))
        .related(field.name, "declared `pub(read)` here")
        .help(format!("add a method to `{class}` that makes this change"))
    }
}
