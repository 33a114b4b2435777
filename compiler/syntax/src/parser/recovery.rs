//! Reporting a syntax error, and finding the place to go on from.
//!
//! Indentation means nothing in a correct program, but in a broken one it is the best guide to what was meant.

use super::{Parser, Reported};
use crate::diagnostic::{Code, Diagnostic};
use crate::foreign::foreign_syntax;
use crate::lexer::{Kind, Token};
use crate::source::Span;

pub(super) fn syntax_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Syntax, span, message)
}

impl Parser<'_> {
    /// Reports a mistake whose meaning is so plain that the tree is still the one that was meant.
    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports a mistake that ends the current rule, unless it only echoes an earlier one.
    #[cold]
    pub(super) fn fail(&mut self, diagnostic: Diagnostic) -> Reported {
        let is_echo = self.last_failure == Some(self.at)
            || self.is(Kind::Error)
            || (self.is(Kind::End) && (self.lost_tokens || self.declaration_has_failed()));
        if !is_echo {
            self.report(diagnostic);
        }
        self.last_failure = Some(self.at);
        Reported
    }

    pub(super) fn declaration_has_failed(&self) -> bool {
        self.last_failure.is_some_and(|failure| failure > self.declaration_start)
    }

    #[cold]
    pub(super) fn expected(&mut self, what: &str) -> Reported {
        self.fail(self.foreign_word().unwrap_or_else(|| self.with_hint(self.mismatch(what))))
    }

    #[cold]
    pub(super) fn expected_with_help(&mut self, what: &str, help: &str) -> Reported {
        self.fail(self.foreign_word().unwrap_or_else(|| self.mismatch(what).help(help)))
    }

    /// The bracket at `opener` goes on with something other than `what`.
    #[cold]
    pub(super) fn unclosed(&mut self, opener: Span, what: &str) -> Reported {
        let label = format!("to close this `{}`", &self.text[opener.range()]);
        self.fail(
            self.foreign_word().unwrap_or_else(|| self.with_hint(self.mismatch(what).related(opener, label))),
        )
    }

    /// "Expected this, found that". What is missing at the end of a line is reported there, not on the next.
    fn mismatch(&self, what: &str) -> Diagnostic {
        let (token, previous) = (self.token(), self.previous());
        let line_was_complete =
            matches!(previous.kind, Kind::OpenBrace | Kind::CloseBrace | Kind::Semicolon | Kind::Comma);
        let (span, found) = match token.kind {
            Kind::End => (self.span(), Kind::End.describe().to_owned()),
            _ if token.starts_line && self.at > self.declaration_start && !line_was_complete => {
                (self.span_of(previous).after(), "the end of the line".to_owned())
            }
            _ => (self.span(), self.describe_token()),
        };
        syntax_error(span, format!("expected {what}, found {found}"))
    }

    pub(super) fn describe_token(&self) -> String {
        match self.kind() {
            Kind::Name | Kind::Number => format!("`{}`", self.text_of(self.token())),
            kind => kind.describe().to_owned(),
        }
    }

    /// Blames a word from another language, if one stands here or just before.
    fn foreign_word(&self) -> Option<Diagnostic> {
        let before = (!self.token().starts_line && self.kind().is_word()).then_some(self.previous());
        let mut suspects = before.into_iter().chain([self.token()]).filter(|token| token.kind == Kind::Name);
        suspects.find_map(|token| foreign_syntax(self.text_of(token), self.span_of(token)))
    }

    /// Adds the fix for punctuation from another language.
    fn with_hint(&self, diagnostic: Diagnostic) -> Diagnostic {
        let hint = match (self.previous().kind, self.kind()) {
            (Kind::Plus, Kind::Plus) => "write `x += 1`",
            (Kind::Star, Kind::Star) => "raise to a power with `math.pow(x, y)`",
            (Kind::Equal | Kind::NotEqual, Kind::Assign) => "compare with `==` or `!=`",
            (
                Kind::Ampersand | Kind::Bar | Kind::Caret | Kind::ShiftLeft | Kind::ShiftRight,
                Kind::Assign,
            ) => "only `+ - * / %` combine with `=`: write `x = x & y`",
            (Kind::Concat, Kind::Assign) => {
                "append with `text = text .. more`, and count with `range(from, to)`"
            }
            (_, Kind::Assign) if self.peek(1).kind == Kind::Greater => {
                "there are no closures, and an arm of a `switch` is `case A: …`"
            }
            (_, Kind::Assign) => "an assignment is a statement of its own; compare with `==`",
            (_, Kind::Colon) if self.peek(1).kind == Kind::Colon => "reach into a module or a class with `.`",
            (_, Kind::Colon) if self.peek(1).kind == Kind::Assign => {
                "declare a local with `let name = value`"
            }
            (_, Kind::Question) => {
                "there is no `?` operator: use `if`, or `a ?? b` for a value that may be nil"
            }
            (_, Kind::Dot) if self.peek(1).kind == Kind::Number => {
                "a Float has a digit before its point: `0.5`"
            }
            (_, Kind::In) => "test with `contains(xs, x)` or `has(m, k)`",
            _ => return diagnostic,
        };
        diagnostic.help(hint)
    }

    /// A block or a class has met the end of the file, or the next declaration, before its `}`.
    #[cold]
    pub(super) fn missing_brace(&mut self, opener: usize) {
        if !self.declaration_has_failed() {
            let culprit = self.span_of(self.tokens[self.misaligned_brace(opener).unwrap_or(opener)]);
            let unclosed = syntax_error(culprit, "this `{` is never closed");
            self.fail(unclosed.related(self.span_of(self.previous()).after(), "a `}` is missing by here"));
        }
        self.last_failure = Some(self.at);
    }

    /// The first `{` after `opener` that was paired with a `}` less indented than its own line.
    fn misaligned_brace(&self, opener: usize) -> Option<usize> {
        let mut open = Vec::new();
        let mut indent = self.indent(opener);
        for (index, token) in self.tokens.iter().enumerate().take(self.at).skip(opener + 1) {
            if token.starts_line {
                indent = self.indent(index);
            }
            match token.kind {
                Kind::OpenBrace => open.push((index, indent)),
                Kind::CloseBrace => match open.pop() {
                    Some((brace, opened_at)) if indent < opened_at => return Some(brace),
                    _ => {}
                },
                _ => {}
            }
        }
        None
    }

    /// The indentation of the line that holds a token.
    pub(super) fn indent(&self, token: usize) -> usize {
        // Far enough for any real line, and it keeps many errors on one huge line from costing its length each.
        const SEARCHED: usize = 1024;
        let before = &self.text.as_bytes()[..self.tokens[token].start as usize];
        let before = &before[before.len().saturating_sub(SEARCHED)..];
        let line = memchr::memrchr(b'\n', before).map_or(before, |newline| &before[newline + 1..]);
        line.iter().take_while(|byte| byte.is_ascii_whitespace()).count()
    }

    /// Whether this is the next declaration or method, which means that a `}` is missing before it.
    pub(super) fn is_next_declaration(&self) -> bool {
        self.token().starts_line
            && self.starts_declaration()
            && self.indent(self.at) <= self.indent(self.declaration_start)
    }

    pub(super) fn starts_declaration(&self) -> bool {
        match self.kind() {
            Kind::Fn
            | Kind::Class
            | Kind::Interface
            | Kind::Typedef
            | Kind::Const
            | Kind::Use
            | Kind::Using => self.is_followed_by(Kind::Name),
            Kind::Pub | Kind::At => self.peek(1).kind.is_word(),
            Kind::Name => match self.text_of(self.token()) {
                "type" => self.is_followed_by(Kind::Name),
                "test" => self.is_followed_by(Kind::TextOpen),
                "static" | "inline" => self.is_followed_by(Kind::Fn) || self.is_followed_by(Kind::Const),
                _ => false,
            },
            _ => false,
        }
    }

    /// Skips the rest of the broken statement or member that began at token `start`.
    #[cold]
    pub(super) fn skip_statement(&mut self, start: usize) {
        let indent = self.indent(start);
        let mut braces = self.tokens[start..self.at].iter().fold(0, open_braces);
        while !self.is(Kind::End) {
            let token = self.token();
            let is_fresh_line =
                token.starts_line && !continues_statement(token.kind) && self.indent(self.at) <= indent;
            let is_boundary =
                is_fresh_line || matches!(token.kind, Kind::CloseBrace | Kind::Case | Kind::Default);
            if self.at > start && ((braces == 0 && is_boundary) || self.is_next_declaration()) {
                break;
            }
            self.damaged |= self.at > start && token.starts_line && self.starts_declaration();
            braces = open_braces(braces, &token);
            self.advance();
        }
    }

    /// Skips to the top-level declaration after the broken one that began at token `start`.
    #[cold]
    pub(super) fn skip_declaration(&mut self, start: usize) {
        self.damaged = true;
        self.declaration_start = start;
        while !self.is(Kind::End) && (self.at == start || !self.is_next_declaration()) {
            self.advance();
        }
    }
}

fn open_braces(before: usize, token: &Token) -> usize {
    match token.kind {
        Kind::OpenBrace => before + 1,
        Kind::CloseBrace => before.saturating_sub(1),
        _ => before,
    }
}

fn continues_statement(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        CloseParen | CloseBracket | OpenBrace | Else | Catch | Dot | Concat | Plus | And | Or | HoleClose
    )
}
