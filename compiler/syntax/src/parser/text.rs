//! The values of Text literals: escapes, holes, and the indentation of backtick literals.

use super::recovery::syntax_error;
use super::{Context, List, Parsed, Parser};
use crate::ast::{Expr, ExprKind, TemplatePart};
use crate::diagnostic::{Code, Diagnostic};
use crate::lexer::Kind;
use crate::source::Span;

impl<'a> Parser<'a> {
    pub(super) fn text_literal(&mut self) -> Parsed<Expr<'a>> {
        let is_raw = self.text_of(self.token()) == "`";
        let start = self.advance();
        let mut parts = List::new();
        while !self.eat(Kind::TextClose) {
            parts.push(match self.kind() {
                Kind::TextPiece if is_raw => TemplatePart::Text(self.take_name().text.as_bytes()),
                Kind::TextPiece => TemplatePart::Text(self.unescaped_piece()),
                _ => self.hole()?,
            });
        }
        if is_raw {
            self.dedent(&mut parts);
        }
        let kind = match parts[..] {
            [] => ExprKind::Text(b""),
            [TemplatePart::Text(text)] => ExprKind::Text(text),
            _ => ExprKind::Template(self.slice(&parts)),
        };
        Ok(Expr { kind, span: self.span_from(start) })
    }

    fn hole(&mut self) -> Parsed<TemplatePart<'a>> {
        let is_escaped = self.text_of(self.token()) == "{{";
        let opener = self.expect(Kind::HoleOpen)?;
        if self.is(Kind::HoleClose) {
            let empty = syntax_error(opener.to(self.span()), "this hole is empty");
            return Err(self.fail(empty.help("put an expression in it, as in `${name}`")));
        }
        let value = self.within(Context::BRACKETS, Self::expression)?;
        if !self.eat(Kind::HoleClose) {
            return Err(self.unclosed(opener, if is_escaped { "`}}`" } else { "`}`" }));
        }
        Ok(if is_escaped { TemplatePart::Escaped(value) } else { TemplatePart::Hole(value) })
    }

    fn unescaped_piece(&mut self) -> &'a [u8] {
        let (mut rest, span) = (self.text_of(self.token()), self.advance());
        if !rest.contains('\\') {
            return rest.as_bytes();
        }
        let mut bytes = Vec::with_capacity(rest.len());
        while let Some((plain, after)) = rest.split_once('\\') {
            bytes.extend_from_slice(plain.as_bytes());
            let length = unescape(after, &mut bytes).unwrap_or_else(|help| {
                let letter = after.chars().next().unwrap_or('\\');
                let start = span.end - after.len() as u32 - 1;
                let place = Span { start, end: start + 1 + letter.len_utf8() as u32, ..span };
                let shown =
                    if letter.is_control() { letter.escape_unicode().to_string() } else { letter.into() };
                self.report(
                    Diagnostic::new(Code::BadEscape, place, format!("bad escape `\\{shown}`")).help(help),
                );
                0
            });
            rest = &after[length..];
        }
        bytes.extend_from_slice(rest.as_bytes());
        self.slice(&bytes)
    }

    /// Takes the source's own layout out of a backtick literal that spans lines.
    fn dedent(&self, parts: &mut List<TemplatePart<'a>>) {
        // Stands for a hole while the lines are measured. It is not blank, and no UTF-8 text holds it.
        const HOLE: u8 = 0xff;
        let mut whole = Vec::new();
        for part in parts.iter() {
            whole.extend_from_slice(if let TemplatePart::Text(text) = part { text } else { &[HOLE] });
        }
        if !whole.contains(&b'\n') {
            return;
        }
        let mut holes =
            std::mem::take(parts).into_iter().filter(|part| !matches!(part, TemplatePart::Text(_)));
        for text in self.slice(&without_margin(&whole)).split(|&byte| byte == HOLE) {
            parts.extend((!text.is_empty()).then_some(TemplatePart::Text(text)));
            parts.extend(holes.next());
        }
    }
}

/// Appends the value of the escape that follows a backslash, and returns its length or how to correct it.
fn unescape(escape: &str, bytes: &mut Vec<u8>) -> Result<usize, &'static str> {
    let hexadecimal =
        |digits: &str| u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
    match escape.as_bytes().first() {
        Some(b'n') => bytes.push(b'\n'),
        Some(b't') => bytes.push(b'\t'),
        Some(b'r') => bytes.push(b'\r'),
        Some(b'0') => bytes.push(0),
        Some(&itself @ (b'\\' | b'"' | b'\'' | b'$')) => bytes.push(itself),
        Some(b'x') => {
            let byte = escape
                .get(1..3)
                .and_then(hexadecimal)
                .ok_or("`\\x` takes two hexadecimal digits, as in `\\x1B`")?;
            bytes.push(byte as u8);
            return Ok(3);
        }
        Some(b'u') => {
            let form = "`\\u` takes a Unicode scalar value in hexadecimal between braces, as in `\\u{E9}`";
            let inside = escape.strip_prefix("u{").ok_or(form)?;
            let digits = &inside[..inside.bytes().take_while(u8::is_ascii_hexdigit).count()];
            let is_closed = inside[digits.len()..].starts_with('}');
            let character = hexadecimal(digits).filter(|_| is_closed).and_then(char::from_u32).ok_or(form)?;
            bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            return Ok("u{}".len() + digits.len());
        }
        _ => {
            return Err(
                r#"the escapes are \n \t \r \0 \\ \" \' \$ \xHH \u{H…}; between backticks none is needed"#,
            );
        }
    }
    Ok(1)
}

fn without_margin(text: &[u8]) -> Vec<u8> {
    let indent = |line: &[u8]| line.iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
    let is_blank = |line: &[u8]| indent(line) == line.len();
    let lines = text.split(|&byte| byte == b'\n');
    let mut lines: Vec<&[u8]> = lines.map(|line| line.trim_suffix(b"\r")).collect();
    if lines[0].is_empty() {
        lines.remove(0);
    }
    let margin = lines.iter().filter(|line| !is_blank(line)).map(|line| indent(line)).min().unwrap_or(0);
    for line in &mut lines {
        *line = &line[margin.min(line.len())..];
    }
    if let Some(last) = lines.last_mut().filter(|last| is_blank(last)) {
        *last = b"";
    }
    lines.join(&b'\n')
}
