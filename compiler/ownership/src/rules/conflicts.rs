//! WO-E302 and WO-E303: nothing is moved or overwritten under a borrow.

use std::cell::OnceCell;

use wo_check::typed::{Builtin, Callee};
use wo_format::types::Passing;
use wo_syntax::{Code, Diagnostic, Span};

use super::Subject;
use super::access::{Access, AccessKind, Hazard, Meeting};
use super::residue::{Residue, Side};
use crate::aliases::alias_of;
use crate::effects::is_written;
use crate::flow::{Intent, Loan, Operation, within};
use crate::path::Root;

impl<'s, 'a> Subject<'s, 'a> {
    /// `writable` says which operations write, and have not been faulted for it.
    pub(super) fn check_conflicts(
        &self,
        writable: &[bool],
        residue: &mut Residue,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let operations = &self.flow.operations;
        let cache: Vec<OnceCell<Vec<Access>>> = operations.iter().map(|_| OnceCell::new()).collect();
        let accesses = |index: usize| &cache[index].get_or_init(|| self.accesses(&operations[index]))[..];
        // At most one for each operation.
        let mut faults: Vec<Option<Box<Diagnostic>>> = vec![None; operations.len()];

        for (index, operation) in operations.iter().enumerate() {
            if writable[index] && operation.operands.len() > 1 {
                faults[index] = self.check_operands(operation, accesses(index), residue).map(Box::new);
            }
            let waited = operation.operands.first().map_or(index, |first| first.after)..index;
            for inner in waited.filter(|&inner| writable[inner]) {
                if faults[inner].is_none() {
                    faults[inner] =
                        self.check_waiting(operation, accesses(index), inner, accesses(inner)).map(Box::new);
                }
            }
        }

        // Overwriting a value whose type copies frees nothing that an alias can point at.
        let frees = |index: &usize| {
            let mut operands = operations[*index].operands.iter();
            writable[*index] && operands.any(|it| self.program.types.passing(it.place.ty) == Passing::Moves)
        };
        let threats: Vec<usize> = (0..operations.len()).filter(frees).collect();
        for (loan, region) in self.aliases.regions.iter().enumerate() {
            for &index in
                region.iter().flat_map(|range| &threats[within(&threats, range, |&it| operations[it].at)])
            {
                if faults[index].is_none() {
                    faults[index] =
                        self.check_loan(loan, &operations[index], accesses(index), residue).map(Box::new);
                }
            }
        }
        diagnostics.extend(faults.into_iter().flatten().map(|fault| *fault));
    }

    /// The places of one call against each other.
    fn check_operands(
        &self,
        operation: &Operation,
        accesses: &[Access<'s, 'a>],
        residue: &mut Residue,
    ) -> Option<Diagnostic> {
        let is_swap = operation.callee == Some(Callee::Builtin(Builtin::Swap));
        for (position, written) in accesses.iter().enumerate().filter(|(_, it)| it.kind == AccessKind::Writes)
        {
            for (other_position, other) in accesses.iter().enumerate() {
                let hazard = match other.kind {
                    _ if std::ptr::eq(written.operand, other.operand) => continue,
                    AccessKind::Writes if other_position < position => continue,
                    AccessKind::Writes if is_swap => Hazard::Nests,
                    AccessKind::Writes | AccessKind::Reads => Hazard::Overlaps,
                    AccessKind::Keeps => Hazard::Holds,
                };
                let meetings = written.meetings(&self.program.types, hazard, &other.whereabouts, other.ty);
                if !self.defer(written, self.side(other), meetings, residue) {
                    return Some(self.overlapping(written, other, is_swap));
                }
            }
        }
        None
    }

    /// A write made while evaluating an operand, against the shared operands to its left that lie inside what it writes.
    ///
    /// It would be safe, since those are only found afterwards, but they would not be what stood there in their turn.
    fn check_waiting(
        &self,
        outer: &Operation,
        waiting: &[Access],
        inner: usize,
        writes: &[Access],
    ) -> Option<Diagnostic> {
        let types = &self.program.types;
        let is_shared =
            |it: &&Access| it.effect.is_none() && !is_written(types, self.ownership, outer, it.operand);
        for borrowed in waiting.iter().filter(is_shared).filter(|it| it.operand.after <= inner) {
            let is_write = |it: &&Access| it.kind == AccessKind::Writes && it.operand.intent != Intent::Move;
            for written in writes.iter().filter(is_write) {
                let meetings = written.meetings(types, Hazard::Holds, &borrowed.whereabouts, borrowed.ty);
                if meetings
                    .iter()
                    .any(|meeting| meeting.is_exact && !meeting.is_same && meeting.unknowns.is_empty())
                {
                    let diagnostic = self
                        .written_while(written, "it is borrowed")
                        .related(borrowed.operand.place.expr.span, "borrowed here, until the operation ends")
                        .help("compute the later operand first, into a `let`");
                    return Some(diagnostic);
                }
            }
        }
        None
    }

    /// An operation against an alias that is used after it.
    fn check_loan(
        &self,
        index: usize,
        operation: &Operation,
        accesses: &[Access],
        residue: &mut Residue,
    ) -> Option<Diagnostic> {
        let loan = &self.flow.loans[index];
        let ty = loan.place.as_ref()?.ty;
        for written in accesses.iter().filter(|it| it.kind == AccessKind::Writes) {
            if written.whereabouts.relative.iter().any(|path| path.root == Root::Variable(loan.alias)) {
                continue;
            }
            let meetings =
                written.meetings(&self.program.types, Hazard::Holds, &self.aliases.targets[index], ty);
            if meetings.iter().any(|meeting| !meeting.is_exact) && self.is_below(written, loan.alias) {
                continue;
            }
            if !self.defer(written, Side { alias: Some(loan.alias), own: &[] }, meetings, residue) {
                return Some(self.disturbed(written, loan, self.later_use(index, operation.at)));
            }
        }
        None
    }

    fn side<'p>(&self, access: &'p Access) -> Side<'p> {
        Side { alias: alias_of(self.facts, &access.operand.place), own: &access.operand.place.steps }
    }

    /// Leaves meetings to run time, unless one of them does not depend on any index.
    fn defer(&self, written: &Access, other: Side, meetings: Vec<Meeting>, residue: &mut Residue) -> bool {
        let deferrable = meetings.iter().all(|meeting| !meeting.unknowns.is_empty());
        for meeting in meetings.iter().filter(|_| deferrable) {
            residue.add_check(written.operand.place.expr.id, [self.side(written), other], &meeting.unknowns);
        }
        deferrable
    }

    fn describe(&self, access: &Access) -> String {
        let expr = access.operand.place.expr;
        let map = crate::shape::container(expr).filter(|_| access.operand.intent == Intent::Insert);
        let text = self.excerpt(map.map_or(expr.span, |(map, _)| map.span));
        match access.effect.and_then(|effect| self.touched_field(effect)) {
            Some(field) => format!("{text}.{field}"),
            None => text,
        }
    }

    fn written_while(&self, written: &Access, reason: &str) -> Diagnostic {
        let (code, verb, label) = match written.operand.intent {
            Intent::Move => (Code::MoveWhileBorrowed, "moved", "moved here"),
            Intent::Assign => (Code::BorrowConflict, "overwritten", "overwritten here"),
            Intent::Insert => {
                (Code::BorrowConflict, "written", "this may insert, which writes the whole map")
            }
            Intent::Receiver => (Code::BorrowConflict, "written", "the method writes to it"),
            Intent::Mut(_) | Intent::Read => (Code::BorrowConflict, "written", "passed as `mut` here"),
        };
        let message = format!("`{}` is {verb} while {reason}", self.describe(written));
        self.with_chain(
            Diagnostic::new(code, written.operand.place.expr.span, message).label(label),
            written.effect,
        )
    }

    fn disturbed(&self, written: &Access, loan: &Loan, used: Option<Span>) -> Diagnostic {
        let source = self.excerpt(loan.span);
        if loan.is_loop {
            return self
                .written_while(written, &format!("a loop runs over `{source}`"))
                .related(loan.span, "borrowed here, for the whole loop")
                .help(format!(
                    "note the changes and make them after the loop, or loop over `clone({source})`"
                ));
        }
        let alias = self.excerpt(self.facts[loan.alias].span);
        let diagnostic = self
            .written_while(written, &format!("`{alias}` points into it"))
            .related(loan.span, format!("`{alias}` borrows it here"))
            .help(format!(
                "do this after the last use of `{alias}`, look `{alias}` up again, or work on a `clone`"
            ));
        match used {
            Some(used) => diagnostic.related(used, format!("`{alias}` is used afterwards, here")),
            None => diagnostic,
        }
    }

    fn overlapping(&self, written: &Access<'s, 'a>, other: &Access<'s, 'a>, is_swap: bool) -> Diagnostic {
        let mut pair = [written, other];
        pair.sort_by_key(|access| access.operand.place.expr.span);
        let [first, second] = pair.map(|access| self.describe(access));
        let (message, help) = if is_swap {
            (
                format!("cannot swap `{first}` and `{second}`: one may lie inside the other"),
                "move the inner one out first, with `replace`",
            )
        } else if first == second {
            (format!("`{first}` is given twice to a call that writes it"), "pass a `clone` as one of them")
        } else {
            (
                format!("`{first}` and `{second}` overlap in a call that writes one of them"),
                "pass a `clone`, or pass only the parts that the callee needs",
            )
        };
        let [earlier, later] = pair.map(|access| {
            let label =
                if access.kind == AccessKind::Writes { "borrowed exclusively here" } else { "borrowed here" };
            (access.operand.place.expr.span, label)
        });
        let diagnostic = Diagnostic::new(Code::BorrowConflict, later.0, message)
            .label(later.1)
            .related(earlier.0, earlier.1)
            .help(help);
        self.with_chain(diagnostic, written.effect.or(other.effect))
    }
}
