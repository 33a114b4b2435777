//! The values of number literals.

use std::borrow::Cow;
use std::num::IntErrorKind;

use super::Parser;
use super::recovery::syntax_error;
use crate::ast::ExprKind;
use crate::diagnostic::{Code, Diagnostic};
use crate::lexer::Kind;
use crate::source::Span;

impl<'a> Parser<'a> {
    pub(super) fn number(&mut self) -> ExprKind<'a> {
        let is_negated = self.previous().kind == Kind::Minus;
        let (written, span) = (self.text_of(self.token()), self.advance());
        let plain =
            if written.contains('_') { Cow::Owned(written.replace('_', "")) } else { Cow::Borrowed(written) };
        let value = match plain.as_bytes() {
            [b'0', b'x' | b'X', ..] => integer(&plain[2..], 16, span),
            [b'0', b'b' | b'B', ..] => integer(&plain[2..], 2, span),
            digits if digits.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E')) => float(&plain, span),
            _ => integer(&plain, 10, span).inspect(|value| match *value {
                ExprKind::Int(i64::MIN) if is_negated => {}
                ExprKind::Int(wrapped @ ..0) => self.report(wraps(written, wrapped, span)),
                _ => {}
            }),
        };
        value.unwrap_or_else(|diagnostic| {
            self.report(*diagnostic);
            ExprKind::Error
        })
    }
}

type Value = Result<ExprKind<'static>, Box<Diagnostic>>;

fn integer(digits: &str, radix: u32, span: Span) -> Value {
    match u64::from_str_radix(digits, radix) {
        Ok(bits) => Ok(ExprKind::Int(bits.cast_signed())),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => {
            let help = format!("the greatest Int is {}; add `.0` for a Float", i64::MAX);
            Err(syntax_error(span, "this integer does not fit in 64 bits").help(help).into())
        }
        Err(_) => Err(malformed(span)),
    }
}

fn float(digits: &str, span: Span) -> Value {
    match digits.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(ExprKind::Float(value)),
        Ok(_) => Err(syntax_error(span, "this number is too large for a Float").into()),
        Err(_) => Err(malformed(span)),
    }
}

fn malformed(span: Span) -> Box<Diagnostic> {
    let forms = "numbers are written `42`, `1_000`, `0xFF`, `0b101`, `1.5` or `2e9`, and a name cannot start with a digit";
    syntax_error(span, "malformed number").help(forms).into()
}

fn wraps(written: &str, wrapped: i64, span: Span) -> Diagnostic {
    Diagnostic::new(
        Code::IntegerWraps,
        span,
        format!("`{written}` is above the greatest Int, and wraps to {wrapped}"),
    )
    .help(format!("if the bits are what you mean, write {wrapped:#X}"))
}
