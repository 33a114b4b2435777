//! Text literals and their holes.

use super::{Kind, Lexer};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

/// A literal that has been opened and not yet closed.
#[derive(Clone, Copy)]
pub(super) struct Literal {
    /// The opening quote. In a hole it may be written `\"`, and is then closed the same way.
    quote: Span,
    is_raw: bool,
    /// How many tokens came before it.
    first_token: usize,
    /// How many diagnostics came before it.
    first_diagnostic: usize,
    starts_line: bool,
    /// Whether tokens were being kept where it opened. A directive in a hole can change that.
    was_active: bool,
    hole: Option<Hole>,
}

#[derive(Clone, Copy)]
struct Hole {
    opener: Span,
    closer: &'static str,
    open_braces: u32,
}

impl Lexer<'_> {
    pub(super) fn in_one_line_literal(&self) -> bool {
        self.literals.last().is_some_and(|literal| !literal.is_raw)
    }

    pub(super) fn open_literal(&mut self, quote_length: usize) {
        self.literals.push(Literal {
            quote: Span::new(self.file, self.at..self.at + quote_length),
            is_raw: self.peek(0) == Some(b'`'),
            first_token: self.lexed.tokens.len(),
            first_diagnostic: self.diagnostics.len(),
            starts_line: self.starts_line,
            was_active: self.is_active(),
            hole: None,
        });
        self.take(Kind::TextOpen, quote_length);
        self.piece();
    }

    pub(super) fn brace_in_hole(&mut self, brace: u8) {
        let rest = self.rest();
        let Some(literal) = self.literals.last_mut() else { return };
        let Some(hole) = &mut literal.hole else { return };
        if brace == b'{' {
            hole.open_braces += 1;
            self.take(Kind::OpenBrace, 1);
        } else if hole.open_braces == 0 && rest.starts_with(hole.closer) {
            let length = hole.closer.len();
            literal.hole = None;
            self.take(Kind::HoleClose, length);
            self.piece();
        } else {
            hole.open_braces = hole.open_braces.saturating_sub(1);
            self.take(Kind::CloseBrace, 1);
        }
    }

    /// Reads the innermost literal up to its end or its next hole.
    fn piece(&mut self) {
        let Some(&Literal { quote, is_raw, .. }) = self.literals.last() else { return };
        let quote = &self.text.as_bytes()[quote.range()];
        let start = self.at;
        // What will close the hole that ends this piece, if one does.
        let closer = loop {
            match &self.text.as_bytes()[self.at..] {
                rest @ [first, ..] if *first == quote[0] && rest.starts_with(quote) => break None,
                [b'$', b'{', ..] => break Some("}"),
                [b'{', b'{', ..] if is_raw => break Some("}}"),
                [b'\\', next, ..] if !is_raw && *next != b'\n' => self.at += 2,
                [next, ..] if is_raw || *next != b'\n' => self.at += 1,
                _ => return self.abandon_literal(),
            }
        };
        if self.at > start {
            self.push(Kind::TextPiece, start);
        }
        let Some(closer) = closer else {
            self.literals.pop();
            return self.take(Kind::TextClose, quote.len());
        };
        if let Some(literal) = self.literals.last_mut() {
            let opener = Span::new(self.file, self.at..self.at + 2);
            literal.hole = Some(Hole { opener, closer, open_braces: 0 });
        }
        self.take(Kind::HoleOpen, 2);
    }

    /// Reports the literals that this line or file leaves open, once, and puts one error token in their place.
    pub(super) fn abandon_literal(&mut self) {
        let at_end = self.peek(0).is_none();
        let still_open = self.literals.iter().rposition(|literal| literal.is_raw && !at_end);
        let Some(literal) = self.literals.drain(still_open.map_or(0, |raw| raw + 1)..).next() else { return };
        self.lexed.tokens.truncate(literal.first_token);
        // A directive has had its effect, so what was wrong with it still stands.
        let inside = self.diagnostics.split_off(literal.first_diagnostic);
        self.diagnostics.extend(inside.into_iter().filter(|error| error.code == Code::MisusedDirective));
        self.starts_line = literal.starts_line;
        self.lexed.damaged |= literal.is_raw || literal.was_active != self.is_active();

        let quote = &self.text[literal.quote.range()];
        let diagnostic = match literal.hole {
            Some(Hole { opener, closer, .. }) => {
                let message = format!("this `{}` is never closed", &self.text[opener.range()]);
                Diagnostic::new(Code::Syntax, opener, message).help(if literal.is_raw {
                    format!("close it with `{closer}`")
                } else {
                    "close it with `}`, or write `\\$` for a dollar sign".to_owned()
                })
            }
            None if literal.is_raw => {
                Diagnostic::new(Code::UnclosedRawText, literal.quote, "this backtick literal is never closed")
                    .help("end it with another backtick")
            }
            None => {
                self.skip_continuation(quote);
                Diagnostic::new(
                    Code::NewlineInText,
                    literal.quote,
                    "this Text literal is not closed on its line",
                )
                .help(format!("close it with `{quote}`; for several lines write `\\n`, or use backticks"))
            }
        };
        if literal.was_active || self.is_active() {
            self.diagnostics.push(diagnostic);
        }
        self.push(Kind::Error, literal.quote.start as usize);
    }

    /// If the literal seems to close a few lines further down, moves there, so that its end is not a second error.
    fn skip_continuation(&mut self, quote: &str) {
        const LINES_SEARCHED: usize = 20;
        let mut line_start = self.at;
        for line in self.rest().split_inclusive('\n').take(LINES_SEARCHED) {
            if let Some((before, after)) = line.split_once(quote) {
                if after.matches(quote).count() % 2 == 0 && !after.starts_with(char::is_alphanumeric) {
                    self.at = line_start + before.len() + quote.len();
                }
                return;
            }
            line_start += line.len();
        }
    }
}
