//! Characters that start no token. Where the intent is plain, lexing goes on as if it had been written properly.

use super::{Kind, Lexer};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

impl Lexer<'_> {
    #[cold]
    pub(super) fn stray(&mut self) {
        let (start, character) = (self.at, self.character());
        let unknown = self.unknown_character();
        match character {
            '&' => self.respell("&&", "and", Kind::And),
            '|' => self.respell("||", "or", Kind::Or),
            '/' => self.foreign_comment(),
            '!' => {
                self.report(unknown.help("write `not`"));
                self.take(Kind::Not, 1);
            }
            '#' => {
                self.report(unknown.help("a comment starts with `--`"));
                self.comment();
            }
            '“' | '”' | '‘' | '’' => {
                self.report(unknown.help("write Text between straight quotes: `\"…\"`"));
                self.at = self.line_end();
                self.push(Kind::Error, start);
            }
            _ if is_invisible(character) => {
                self.report(unknown.help("it is invisible: delete it, or type a plain space in its place"));
                self.at += self.rest().len() - self.rest().trim_start_matches(is_invisible).len();
            }
            _ if character.is_alphabetic() => self.accented_name(start),
            _ => {
                self.report(unknown);
                self.at += self.rest().len() - self.rest().trim_start_matches(character).len();
                self.push(Kind::Error, start);
            }
        }
    }

    /// A name that began at `start` and has reached a letter outside ASCII.
    #[cold]
    pub(super) fn accented_name(&mut self, start: usize) {
        self.report(self.unknown_character().help("a name is made of ASCII letters, digits and `_`"));
        let after = self.rest().trim_start_matches(|next: char| next.is_alphanumeric() || next == '_');
        self.at = self.text.len() - after.len();
        self.push(Kind::Name, start);
    }

    /// `x--` is a valid statement and a comment, so without a warning it would silently do nothing.
    pub(super) fn warn_of_decrement(&mut self) {
        let touches_a_place = self.lexed.tokens.last().is_some_and(|last| {
            last.end as usize == self.at && matches!(last.kind, Kind::Name | Kind::CloseBracket)
        });
        let after = self.rest()[2..].trim_start_matches([' ', '\t', '\r']);
        let ends_there = after.chars().next().is_none_or(|next| matches!(next, '\n' | ';' | '}'));
        let is_subtraction = self.rest()[2..].starts_with(|next: char| next.is_ascii_digit());
        if touches_a_place && (ends_there || is_subtraction) {
            let span = Span::new(self.file, self.at..self.at + 2);
            let comment = Diagnostic::new(
                Code::DecrementIsComment,
                span,
                "`--` starts a comment, and subtracts nothing",
            );
            self.report(comment.help(if ends_there { "write `x -= 1`" } else { "write `x - -1`" }));
        }
    }

    fn unknown_character(&self) -> Diagnostic {
        let character = self.character();
        let number = format!("U+{:04X}", u32::from(character));
        let shown = match character {
            _ if character.is_ascii_graphic() => format!("`{character}`"),
            _ if character.is_control() || is_invisible(character) => number,
            _ => format!("`{character}` ({number})"),
        };
        let span = Span::new(self.file, self.at..self.at + character.len_utf8());
        Diagnostic::new(Code::UnknownCharacter, span, format!("unknown character {shown}"))
    }

    fn respell(&mut self, written: &str, meant: &str, kind: Kind) {
        let start = self.at;
        self.take(kind, written.len());
        let message = format!("`{written}` is not an operator");
        self.report(
            Diagnostic::new(Code::Syntax, self.span_from(start), message).help(format!("write `{meant}`")),
        );
    }

    fn foreign_comment(&mut self) {
        let opener = &self.rest()[..2];
        let span = Span::new(self.file, self.at..self.at + 2);
        let wrong = Diagnostic::new(Code::Syntax, span, format!("`{opener}` does not start a comment"));
        self.report(wrong.help("a comment starts with `--`, and runs to the end of the line"));
        if opener == "//" {
            return self.comment();
        }
        let end = self.rest().find("*/");
        self.lexed.damaged |= end.is_none();
        self.at = end.map_or(self.text.len(), |length| self.at + length + 2);
    }
}

fn is_invisible(character: char) -> bool {
    let has_no_width = matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
    has_no_width || (character.is_whitespace() && !character.is_ascii())
}
