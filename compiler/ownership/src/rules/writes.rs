//! WO-E306, and WO-E201 for places that are replaced: what may be written, and with what.

use rustc_hash::FxHashSet;
use wo_check::typed::LocalId;
use wo_format::types::{Passing, TypeId};
use wo_syntax::{Code, Diagnostic, Span};

use super::residue::Residue;
use super::{Subject, is_replaced, is_written};
use crate::aliases::alias_of;
use crate::flow::{Intent, Loan, Operand, Operation};
use crate::path::Root;
use crate::{Role, shape};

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
        fault.or_else(|| self.check_exact_type(operand).filter(|_| replaces))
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
        let routine = operation.callee.and_then(|callee| self.ownership.routine(callee));
        let effects = routine.filter(|_| operand.intent == Intent::Receiver).map(|it| self.effects.of(it));
        self.with_chain(diagnostic, effects.into_iter().flatten().find(|effect| effect.touch.writes).copied())
    }

    /// A place that is replaced must be able to hold any value of the type that it is passed as.
    fn check_exact_type(&self, operand: &Operand) -> Option<Diagnostic> {
        let (types, place) = (&self.program.types, &operand.place);
        let Intent::Mut(_) = operand.intent else { return None };
        let passed = place.expr.ty;
        let fits = |ty: TypeId| ty == passed || types.required(ty) == passed;
        let is_temporary = place.base.is_none() && !shape::is_place(types, place.expr);
        let mut misfit = (!is_temporary && !fits(place.ty)).then_some((place.ty, place.expr.span));

        let mut pending: Vec<_> =
            place.whole_variable().and(alias_of(self.facts, place)).map(|_| place).into_iter().collect();
        let mut seen = FxHashSet::default();
        while let Some(alias) = pending.pop() {
            let loans = self.aliases.reaching(alias).iter().filter(|&&loan| seen.insert(loan));
            for source in loans.filter_map(|&loan| self.flow.loans[loan].place.as_ref()) {
                misfit = misfit.or((!fits(source.ty)).then_some((source.ty, source.expr.span)));
                pending.extend(source.whole_variable().and(alias_of(self.facts, source)).map(|_| source));
            }
        }

        let (actual, declared) = misfit?;
        let (actual, passed, span) = (types.name(actual), types.name(passed), place.expr.span);
        let message = format!(
            "`{}` may be replaced by any `{passed}`, but its place holds a `{actual}`",
            self.excerpt(span)
        );
        let diagnostic = Diagnostic::new(Code::TypeMismatch, span, message)
            .label("the callee may assign it a whole new value")
            .help(format!("declare the place as `{passed}`"));
        Some(if declared == span {
            diagnostic
        } else {
            diagnostic.related(declared, format!("this is a `{actual}`"))
        })
    }
}

fn replaced_receiver(span: Span) -> Diagnostic {
    Diagnostic::new(Code::WriteToShared, span, "cannot replace `self` as a whole")
        .label("a whole new value may be put here")
        .help("assign its fields, or write a function that takes the object as a `mut` parameter")
}
