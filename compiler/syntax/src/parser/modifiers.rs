//! `pub`, `static` and annotations.

use super::recovery::syntax_error;
use super::{Parsed, Parser};
use crate::diagnostic::{Code, Diagnostic};
use crate::lexer::Kind;
use crate::source::Span;

/// What may come before a declaration or a member.
#[derive(Default)]
pub(super) struct Modifiers {
    pub is_pub: bool,
    pub read_only: Option<Span>,
    pub is_static: Option<Span>,
    pub gc: Option<Span>,
}

impl Parser<'_> {
    pub(super) fn modifiers(&mut self) -> Parsed<Modifiers> {
        let mut modifiers = Modifiers::default();
        while !self.is_field_name() {
            let start = self.span();
            if self.is(Kind::At) {
                self.annotation(&mut modifiers)?;
            } else if self.eat(Kind::Pub) {
                modifiers.is_pub = true;
                if self.eat(Kind::OpenParen) {
                    if !self.is_word("read") {
                        return Err(self.expected("`read`"));
                    }
                    self.advance();
                    modifiers.read_only = Some(start.to(self.expect(Kind::CloseParen)?));
                }
            } else if self.is_word("static") {
                modifiers.is_static = Some(self.advance());
            } else if self.is_word("inline") && self.peek(1).kind.is_word() {
                let inline = Diagnostic::new(Code::InlineFunction, self.advance(), "there is no `inline fn`");
                self.report(inline.help("write a plain `fn`: the compiler decides what to inline"));
            } else {
                break;
            }
        }
        Ok(modifiers)
    }

    /// Reports the modifiers that the declaration just read has not taken.
    pub(super) fn reject_unused(&mut self, modifiers: Modifiers) {
        let misplaced = [
            (modifiers.read_only, "`pub(read)` applies only to a field"),
            (modifiers.is_static, "`static` applies only to a class's functions and constants"),
            (modifiers.gc, "`@gc` applies only to a class"),
        ];
        for (span, message) in misplaced {
            if let Some(span) = span {
                self.report(syntax_error(span, message));
            }
        }
    }

    pub(super) fn annotation(&mut self, modifiers: &mut Modifiers) -> Parsed<()> {
        const KNOWN: [&str; 3] = ["gc", "table", "unique"];
        let at = self.advance();
        if !self.kind().is_word() || self.token().starts_line {
            return Err(self.expected("the name of an annotation"));
        }
        let name = self.take_name();
        let span = at.to(name.span);
        if name.text == "gc" {
            modifiers.gc = Some(span);
        } else if !KNOWN.contains(&name.text) {
            let message = format!("unknown annotation `@{}` has no effect", name.text);
            self.report(Diagnostic::new(Code::UnknownAnnotation, span, message).suggest(name.text, KNOWN));
        }
        if self.is(Kind::OpenParen) {
            self.skip_group()?;
        }
        Ok(())
    }

    pub(super) fn trailing_annotations(&mut self, modifiers: &mut Modifiers) -> Parsed<()> {
        while self.is(Kind::At) && !self.token().starts_line {
            self.annotation(modifiers)?;
        }
        Ok(())
    }
}
