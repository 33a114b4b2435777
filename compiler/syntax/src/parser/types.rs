//! Types.

use super::recovery::syntax_error;
use super::{Parsed, Parser};
use crate::ast::{Path, Type, TypeKind};
use crate::lexer::{Kind, Token};
use crate::source::Span;

const CONTAINERS: &str = "a list is `multi T`, and a map is `map<K, V>`";

impl<'a> Parser<'a> {
    pub(super) fn boxed_type(&mut self) -> Parsed<&'a Type<'a>> {
        self.ty().map(|ty| self.alloc(ty))
    }

    pub(super) fn ty(&mut self) -> Parsed<Type<'a>> {
        let ty = self.nested(Self::plain_type)?;
        match self.kind() {
            _ if self.token().starts_line => Ok(ty),
            Kind::Question => {
                let help = format!("write `?{}`", &self.text[ty.span.range()]);
                let mark = self.advance();
                self.report(syntax_error(mark, "the `?` goes before the type").help(help));
                Ok(self.optional(ty, ty.span.to(mark)))
            }
            Kind::Less | Kind::OpenBracket => {
                let arguments =
                    syntax_error(self.span(), format!("a type is not followed by {}", self.describe_token()));
                Err(self.fail(arguments.help(CONTAINERS)))
            }
            _ => Ok(ty),
        }
    }

    pub(super) fn optional(&self, inner: Type<'a>, span: Span) -> Type<'a> {
        match inner.kind {
            TypeKind::Optional(_) => Type { span, ..inner },
            _ => Type { kind: TypeKind::Optional(self.alloc(inner)), span },
        }
    }

    fn plain_type(&mut self) -> Parsed<Type<'a>> {
        let start = self.span();
        let operand_follows = [Kind::Name, Kind::Question, Kind::Coalesce, Kind::OpenParen]
            .iter()
            .any(|&kind| self.is_followed_by(kind));
        let kind = match self.kind() {
            Kind::Question | Kind::Coalesce => {
                self.advance();
                let inner = self.ty()?;
                return Ok(self.optional(inner, self.span_from(start)));
            }
            Kind::OpenParen => {
                self.advance();
                let inner = self.ty()?;
                if !self.eat(Kind::CloseParen) {
                    return Err(self
                        .expected_with_help("`)`", "there are no tuples: declare a record with `typedef`"));
                }
                inner.kind
            }
            Kind::Name if operand_follows && self.is_word("multi") => {
                self.advance();
                TypeKind::Multi(self.boxed_type()?)
            }
            Kind::Name if operand_follows && self.is_word("ref") => {
                self.advance();
                TypeKind::Ref(self.type_path()?)
            }
            Kind::Name if self.is_followed_by(Kind::Less) && self.is_word("map") => self.map_type()?,
            Kind::Name if !(self.token().starts_line && self.is_field_name()) => {
                TypeKind::Named(self.type_path()?)
            }
            Kind::OpenBracket => return Err(self.expected_with_help("a type", CONTAINERS)),
            Kind::Fn => {
                return Err(
                    self.expected_with_help("a type", "a function is not a value: take an `interface`")
                );
            }
            Kind::Ampersand | Kind::Star => {
                return Err(self
                    .expected_with_help("a type", "there are no pointers: a parameter is already a borrow"));
            }
            _ => return Err(self.expected("a type")),
        };
        Ok(Type { kind, span: self.span_from(start) })
    }

    fn map_type(&mut self) -> Parsed<TypeKind<'a>> {
        self.advance();
        let opener = self.advance();
        let key = self.boxed_type()?;
        if !self.eat(Kind::Comma) {
            return Err(self.expected_with_help("`,` and the type of the values", CONTAINERS));
        }
        let value = self.boxed_type()?;
        self.eat(Kind::Comma);
        match self.kind() {
            Kind::Greater => drop(self.advance()),
            Kind::ShiftRight => self.take_first_byte(Kind::Greater),
            Kind::GreaterOrEqual => self.take_first_byte(Kind::Assign),
            _ => return Err(self.unclosed(opener, "`>`")),
        }
        Ok(TypeKind::Map(key, value))
    }

    /// Takes the `>` off the front of `>>` or `>=`. It replaces the token before, which has been used.
    fn take_first_byte(&mut self, rest: Kind) {
        let both = self.token();
        self.tokens[self.at - 1] = Token { kind: Kind::Greater, end: both.start + 1, ..both };
        self.tokens[self.at] = Token { kind: rest, starts_line: false, start: both.start + 1, end: both.end };
    }

    pub(super) fn type_path(&mut self) -> Parsed<&'a Path<'a>> {
        let mut path = Path { qualifier: None, name: self.name("a type")? };
        if !self.token().starts_line && self.eat(Kind::Dot) {
            path = Path { qualifier: Some(path.name), name: self.name("a type")? };
        }
        Ok(self.alloc(path))
    }
}
