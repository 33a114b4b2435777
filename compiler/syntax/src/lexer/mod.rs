//! Bytes to tokens.
//!
//! The lexer finds where tokens start and end; the parser reads the values of literals. Literals inside holes are
//! tracked on a stack, so nothing here recurses.

mod directive;
mod stray;
mod text;
mod token;

pub use token::{Kind, Token};

use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Span};

pub struct Lexed {
    /// Without those that `#if` leaves out. The last is [`Kind::End`].
    pub tokens: Vec<Token>,
    pub comments: Vec<Span>,
    /// An error may have hidden whole declarations.
    pub damaged: bool,
}

pub fn lex(file: FileId, text: &str, flags: &[String], diagnostics: &mut Vec<Diagnostic>) -> Lexed {
    let mut lexer = Lexer {
        file,
        text,
        flags,
        diagnostics,
        at: 0,
        starts_line: true,
        literals: Vec::new(),
        conditions: Vec::new(),
        lexed: Lexed { tokens: Vec::with_capacity(text.len() / 3), comments: Vec::new(), damaged: false },
    };
    if text.starts_with("#!") {
        lexer.comment();
    }
    while let Some(byte) = lexer.peek(0) {
        lexer.step(byte);
    }
    lexer.finish()
}

struct Lexer<'a> {
    file: FileId,
    text: &'a str,
    flags: &'a [String],
    diagnostics: &'a mut Vec<Diagnostic>,
    at: usize,
    /// No token has been kept since the last line end.
    starts_line: bool,
    /// The Text literals whose holes we are in, outermost first.
    literals: Vec<text::Literal>,
    /// The open `#if`s, outermost first.
    conditions: Vec<directive::Condition>,
    lexed: Lexed,
}

impl<'a> Lexer<'a> {
    fn step(&mut self, byte: u8) {
        match byte {
            b' ' | b'\t' | b'\r' | 0x0c => {
                self.skip_while(|byte| matches!(byte, b' ' | b'\t' | b'\r' | 0x0c))
            }
            b'\n' if self.in_one_line_literal() => self.abandon_literal(),
            b'\n' => {
                self.at += 1;
                self.starts_line = true;
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.word(),
            b'0'..=b'9' => self.number(),
            b'"' | b'\'' | b'`' => self.open_literal(1),
            b'\\' if self.in_one_line_literal() && matches!(self.peek(1), Some(b'"' | b'\'')) => {
                self.open_literal(2)
            }
            b'{' | b'}' if !self.literals.is_empty() => self.brace_in_hole(byte),
            b'-' if self.peek(1) == Some(b'-') => {
                self.warn_of_decrement();
                self.comment();
            }
            b'#' if self.peek(1).is_some_and(|next| next.is_ascii_alphabetic()) => self.directive(),
            _ => match punctuation(byte, self.peek(1).unwrap_or(0)) {
                Some((kind, length)) => self.take(kind, length),
                None => self.stray(),
            },
        }
    }

    fn word(&mut self) {
        let start = self.at;
        let word = self.skip_word();
        if self.peek(0).is_some_and(|byte| !byte.is_ascii()) && self.character().is_alphanumeric() {
            return self.accented_name(start);
        }
        self.push(Kind::of_word(word), start);
    }

    fn number(&mut self) {
        let start = self.at;
        let is_digit = |byte: Option<u8>| byte.is_some_and(|byte| byte.is_ascii_digit());
        if !self.skip_word().contains(['x', 'X']) {
            if self.peek(0) == Some(b'.') && is_digit(self.peek(1)) {
                self.at += 1;
                self.skip_word();
            }
            let after_exponent = self.text[..self.at].ends_with(['e', 'E']);
            if after_exponent && matches!(self.peek(0), Some(b'+' | b'-')) && is_digit(self.peek(1)) {
                self.at += 1;
                self.skip_word();
            }
        }
        self.push(Kind::Number, start);
    }

    fn comment(&mut self) {
        let start = self.at;
        self.at = self.line_end();
        self.lexed.comments.push(self.span_from(start));
    }

    fn finish(mut self) -> Lexed {
        while !self.literals.is_empty() {
            self.abandon_literal();
        }
        self.close_conditions();
        let end = self.lexed.tokens.last().map_or(0, |last| last.end);
        self.lexed.tokens.push(Token { kind: Kind::End, starts_line: true, start: end, end });
        self.lexed
    }

    fn peek(&self, ahead: usize) -> Option<u8> {
        self.text.as_bytes().get(self.at + ahead).copied()
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn character(&self) -> char {
        self.rest().chars().next().unwrap_or('\0')
    }

    fn line_end(&self) -> usize {
        self.rest().find('\n').map_or(self.text.len(), |length| self.at + length)
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.text.as_bytes()[self.at..].iter().take_while(|&&byte| wanted(byte)).count();
    }

    fn skip_word(&mut self) -> &'a str {
        let start = self.at;
        self.skip_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        &self.text[start..self.at]
    }

    fn span_from(&self, start: usize) -> Span {
        Span::new(self.file, start..self.at)
    }

    /// Makes a token of the next `length` bytes.
    fn take(&mut self, kind: Kind, length: usize) {
        self.at += length;
        self.push(kind, self.at - length);
    }

    /// Makes a token of the bytes from `start` to here.
    fn push(&mut self, kind: Kind, start: usize) {
        if self.is_active() {
            let starts_line = std::mem::take(&mut self.starts_line);
            self.lexed.tokens.push(Token { kind, starts_line, start: start as u32, end: self.at as u32 });
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if self.is_active() {
            self.diagnostics.push(diagnostic);
        }
    }
}

/// The token that starts with these two bytes, and its length.
fn punctuation(first: u8, second: u8) -> Option<(Kind, usize)> {
    Some(match (first, second) {
        (b'&', b'&') | (b'|', b'|') | (b'/', b'/' | b'*') => return None,
        (b'-', b'>') => (Kind::Arrow, 2),
        (b'.', b'.') => (Kind::Concat, 2),
        (b'?', b'?') => (Kind::Coalesce, 2),
        (b'<', b'<') => (Kind::ShiftLeft, 2),
        (b'>', b'>') => (Kind::ShiftRight, 2),
        (b'=', b'=') => (Kind::Equal, 2),
        (b'!', b'=') => (Kind::NotEqual, 2),
        (b'<', b'=') => (Kind::LessOrEqual, 2),
        (b'>', b'=') => (Kind::GreaterOrEqual, 2),
        (b'+', b'=') => (Kind::PlusAssign, 2),
        (b'-', b'=') => (Kind::MinusAssign, 2),
        (b'*', b'=') => (Kind::StarAssign, 2),
        (b'/', b'=') => (Kind::SlashAssign, 2),
        (b'%', b'=') => (Kind::PercentAssign, 2),
        (b'(', _) => (Kind::OpenParen, 1),
        (b')', _) => (Kind::CloseParen, 1),
        (b'[', _) => (Kind::OpenBracket, 1),
        (b']', _) => (Kind::CloseBracket, 1),
        (b'{', _) => (Kind::OpenBrace, 1),
        (b'}', _) => (Kind::CloseBrace, 1),
        (b',', _) => (Kind::Comma, 1),
        (b':', _) => (Kind::Colon, 1),
        (b';', _) => (Kind::Semicolon, 1),
        (b'.', _) => (Kind::Dot, 1),
        (b'@', _) => (Kind::At, 1),
        (b'?', _) => (Kind::Question, 1),
        (b'+', _) => (Kind::Plus, 1),
        (b'-', _) => (Kind::Minus, 1),
        (b'*', _) => (Kind::Star, 1),
        (b'/', _) => (Kind::Slash, 1),
        (b'%', _) => (Kind::Percent, 1),
        (b'&', _) => (Kind::Ampersand, 1),
        (b'|', _) => (Kind::Bar, 1),
        (b'^', _) => (Kind::Caret, 1),
        (b'<', _) => (Kind::Less, 1),
        (b'>', _) => (Kind::Greater, 1),
        (b'=', _) => (Kind::Assign, 1),
        _ => return None,
    })
}
