//! WO-E302: an alias that is re-pointed must not outlive the local or the temporary that it points into.

use rustc_hash::FxHashSet;
use wo_syntax::{Code, Diagnostic};

use super::Subject;
use crate::path::Root;
use crate::{Role, Variable};

impl Subject<'_, '_> {
    pub(super) fn check_scopes(&self, diagnostics: &mut Vec<Diagnostic>) {
        let mut reported = FxHashSet::default();
        for (index, loan) in self.flow.loans.iter().enumerate() {
            if !self.facts[loan.alias].changes {
                continue;
            }
            for path in &self.aliases.targets[index].absolute {
                let Root::Variable(root) = path.root else { continue };
                let (region, scope) = (&self.aliases.regions[index], &self.facts[root].extent);
                let outlives = region.iter().any(|range| range.start < scope.start || scope.end < range.end);
                if outlives && reported.insert(root) {
                    diagnostics.push(self.outlived(index, &self.facts[root]));
                }
            }
        }
    }

    fn outlived(&self, index: usize, owner: &Variable) -> Diagnostic {
        let loan = &self.flow.loans[index];
        let (alias, name) = (self.excerpt(self.facts[loan.alias].span), self.excerpt(owner.span));
        let name = if owner.role == Role::Temporary {
            format!("the result of `{name}`")
        } else {
            format!("`{name}`")
        };
        let message = format!("`{alias}` outlives {name}, which it points into");
        let diagnostic = Diagnostic::new(Code::MoveWhileBorrowed, loan.span, message)
            .label(format!("`{alias}` is pointed here"))
            .related(owner.end, format!("{name} is freed here"))
            .help(format!("keep {name} in a variable that is declared before `{alias}`"));
        match self.later_use(index, owner.extent.end) {
            Some(used) => diagnostic.related(used, "used afterwards, here"),
            None => diagnostic,
        }
    }
}
