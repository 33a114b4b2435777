//! What the diagnostics share.

use wo_syntax::{Diagnostic, Span};

use super::Subject;
use crate::effects::Effect;
use crate::excerpt::excerpt;

/// How many calls of a chain are shown before it skips to the access.
const MAX_CHAIN: usize = 8;

impl Subject<'_, '_> {
    pub(super) fn excerpt(&self, span: Span) -> String {
        excerpt(self.sources, span)
    }

    /// A use that keeps a loan in force after `position`.
    pub(super) fn later_use(&self, loan: usize, position: u32) -> Option<Span> {
        let uses = self.flow.mentions_during(self.flow.loans[loan].alias, &self.aliases.regions[loan]);
        uses.min_by_key(|used| (used.at < position, used.at)).map(|used| used.span)
    }

    pub(super) fn touched_field(&self, effect: Effect) -> Option<&str> {
        let fields = self.program.types.fields(effect.touch.class, 0);
        effect.touch.field.map(|field| fields[field as usize].name.as_str())
    }

    /// Shows the calls from a method down to its access of `self`.
    pub(super) fn with_chain(&self, mut diagnostic: Diagnostic, effect: Option<Effect>) -> Diagnostic {
        let chain: Vec<Effect> = effect.into_iter().flat_map(|effect| self.effects.chain(effect)).collect();
        let Some((&last, calls)) = chain.split_last() else { return diagnostic };
        let name = |effect: &Effect| format!("`{}`", self.program.qualified_name(effect.function));
        for [caller, callee] in chain.array_windows().take(MAX_CHAIN) {
            diagnostic = diagnostic.related(caller.span, format!("{} calls {}", name(caller), name(callee)));
        }
        let verb = if last.touch.writes { "writes" } else { "reads" };
        let field = self.touched_field(last).map_or("self".into(), |field| format!("self.{field}"));
        let mut names: Vec<String> = calls.iter().take(MAX_CHAIN).map(name).collect();
        if calls.len() > MAX_CHAIN {
            names.push("…".into());
        }
        names.push(name(&last));
        diagnostic = diagnostic.related(last.span, format!("{} {verb} `{field}` here", name(&last)));
        if calls.is_empty() {
            return diagnostic;
        }
        diagnostic.note(format!("the chain of calls is {}", names.join(" -> ")))
    }
}
