//! `#if`, `#else` and `#end`, which decide what tokens are kept.

use super::Lexer;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

pub(super) struct Condition {
    opener: Span,
    otherwise: Option<Span>,
    /// Whether tokens were kept before the `#if`.
    outer_is_active: bool,
    holds: bool,
}

impl Lexer<'_> {
    pub(super) fn is_active(&self) -> bool {
        self.conditions.last().is_none_or(|condition| condition.outer_is_active && condition.holds)
    }

    pub(super) fn directive(&mut self) {
        let start = self.at;
        self.at += 1;
        let word = self.skip_word();
        let span = self.span_from(start);
        match word {
            "if" => self.open_condition(span),
            "else" => self.flip_condition(span),
            "end" => {
                if self.conditions.pop().is_none() {
                    self.misused(misuse(span, "this `#end` has no `#if`"));
                }
            }
            _ => {
                self.at = self.line_end();
                match word {
                    "endif" => drop(self.conditions.pop()),
                    "ifdef" | "ifndef" => self.push_condition(span, true),
                    _ => {}
                }
                let unknown = misuse(span, format!("unknown directive `#{word}`"));
                self.misused(
                    unknown.help(
                        "the directives are `#if NAME`, `#else` and `#end`; a comment starts with `--`",
                    ),
                );
            }
        }
    }

    fn open_condition(&mut self, opener: Span) {
        self.skip_while(|byte| byte == b' ' || byte == b'\t');
        let flag = self.skip_word();
        let after = self.rest().trim_start_matches([' ', '\t']);
        let is_name = flag.starts_with(|first: char| !first.is_ascii_digit()) && flag != "not";
        if !is_name
            || ["and ", "or ", "&&", "||", "==", "!="].iter().any(|operator| after.starts_with(operator))
        {
            self.at = self.line_end();
            let help = "write `#if NAME`, and set it with `woc -D NAME`; nest them to combine flags";
            self.misused(misuse(opener, "`#if` takes the name of one flag").help(help));
        }
        self.push_condition(opener, self.flags.iter().any(|set| set == flag));
    }

    fn push_condition(&mut self, opener: Span, holds: bool) {
        self.conditions.push(Condition { opener, otherwise: None, outer_is_active: self.is_active(), holds });
    }

    fn flip_condition(&mut self, span: Span) {
        let Some(condition) = self.conditions.last_mut() else {
            return self.misused(misuse(span, "this `#else` has no `#if`"));
        };
        if let Some(first) = condition.otherwise {
            condition.holds = false;
            return self.misused(
                misuse(span, "this `#if` already has an `#else`").related(first, "the first is here"),
            );
        }
        condition.otherwise = Some(span);
        condition.holds = !condition.holds;
    }

    pub(super) fn close_conditions(&mut self) {
        while let Some(condition) = self.conditions.pop() {
            self.misused(misuse(condition.opener, "this `#if` is never closed").help("close it with `#end`"));
        }
    }

    /// Reported whether or not tokens are being kept, since that is what is in doubt.
    fn misused(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
        self.lexed.damaged = true;
    }
}

fn misuse(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::MisusedDirective, span, message)
}
