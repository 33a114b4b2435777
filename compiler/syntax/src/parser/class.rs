//! The members of classes, records and interfaces.

use super::modifiers::Modifiers;
use super::recovery::syntax_error;
use super::{Parsed, Parser};
use crate::ast::*;
use crate::diagnostic::Diagnostic;
use crate::foreign::foreign_name;
use crate::lexer::Kind;

impl<'a> Parser<'a> {
    pub(super) fn class(&mut self, modifiers: &mut Modifiers) -> Parsed<Item<'a>> {
        self.advance();
        let name = self.name("the class's name")?;
        while self.is(Kind::At) {
            self.annotation(modifiers)?;
        }
        let (mut fields, mut methods, mut consts) = (Vec::new(), Vec::new(), Vec::new());
        self.members(|parser| {
            let mut modifiers = parser.modifiers()?;
            match parser.kind() {
                _ if parser.is_field_name() => fields.push(parser.field(&mut modifiers)?),
                Kind::Fn => {
                    methods.push(parser.function(modifiers.is_pub, modifiers.is_static.take().is_some())?)
                }
                Kind::Const => {
                    modifiers.is_static = None;
                    consts.push(parser.constant()?);
                }
                Kind::Question => fields.push(parser.field(&mut modifiers)?),
                _ if parser.starts_database_block() => parser.database_block()?,
                _ => {
                    let help = "a class holds fields (`name: Type`), methods (`fn`) and constants (`const`)";
                    return Err(parser.expected_with_help("a member", help));
                }
            }
            parser.reject_unused(modifiers);
            Ok(())
        })?;
        let is_gc = modifiers.gc.take().is_some();
        let (fields, methods, consts) = (self.slice(&fields), self.slice(&methods), self.slice(&consts));
        Ok(Item::Class(self.alloc(Class { name, is_gc, fields, methods, consts })))
    }

    pub(super) fn record(&mut self, name: Name<'a>) -> Parsed<Item<'a>> {
        let mut fields = Vec::new();
        self.members(|parser| {
            if !parser.is_field_name() && matches!(parser.kind(), Kind::Fn | Kind::Const) {
                return Err(
                    parser.expected_with_help("a field", "a record has only fields: declare a `class`")
                );
            }
            let mut modifiers = parser.modifiers()?;
            fields.push(parser.field(&mut modifiers)?);
            parser.reject_unused(modifiers);
            Ok(())
        })?;
        Ok(Item::Record(self.alloc(Record { name, fields: self.slice(&fields) })))
    }

    pub(super) fn interface(&mut self) -> Parsed<Item<'a>> {
        self.advance();
        let name = self.name("the interface's name")?;
        let mut methods = Vec::new();
        self.members(|parser| {
            let modifiers = parser.modifiers()?;
            parser.reject_unused(modifiers);
            if !parser.is(Kind::Fn) {
                return Err(
                    parser.expected_with_help("`fn`", "an interface holds only the signatures of methods")
                );
            }
            methods.push(parser.signature()?);
            if parser.is(Kind::OpenBrace) {
                let body = syntax_error(parser.span(), "a method of an interface has no body");
                return Err(parser.fail(body.help("write the body in each class")));
            }
            Ok(())
        })?;
        Ok(Item::Interface(self.alloc(Interface { name, methods: self.slice(&methods) })))
    }

    /// Braces around members, which newlines, commas or semicolons separate.
    fn members(&mut self, mut member: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        if matches!(self.kind(), Kind::Colon | Kind::OpenParen)
            && let Some(inheritance) = foreign_name("extends", self.span())
        {
            return Err(
                self.fail(Diagnostic { message: "a type cannot extend another".into(), ..inheritance })
            );
        }
        if self.is(Kind::Less) {
            return Err(
                self.expected_with_help("`{`", "there are no generic types: hold an `interface` or a union")
            );
        }
        let (owner, opener) = (self.declaration_start, self.at);
        self.expect(Kind::OpenBrace)?;
        loop {
            while self.eat(Kind::Comma) || self.eat(Kind::Semicolon) {}
            self.declaration_start = owner;
            if self.eat(Kind::CloseBrace) {
                return Ok(());
            }
            let is_never_a_member =
                !matches!(self.kind(), Kind::Fn | Kind::Const | Kind::Pub | Kind::At | Kind::Name);
            if self.is(Kind::End) || (is_never_a_member && self.is_next_declaration()) {
                self.missing_brace(opener);
                self.damaged = true;
                return Ok(());
            }
            let start = self.at;
            self.declaration_start = start;
            if member(self).and_then(|()| self.end_of_member()).is_err() {
                self.damaged = true;
                self.skip_statement(start);
            }
        }
    }

    fn end_of_member(&mut self) -> Parsed<()> {
        let is_separated = matches!(self.kind(), Kind::Comma | Kind::Semicolon | Kind::CloseBrace | Kind::Fn);
        if is_separated || self.token().starts_line || self.previous().kind == Kind::CloseBrace {
            return Ok(());
        }
        Err(self.expected("a new line or `,`"))
    }

    fn field(&mut self, modifiers: &mut Modifiers) -> Parsed<Field<'a>> {
        let field = self.typed_field()?;
        self.trailing_annotations(modifiers)?;
        let default = if self.eat(Kind::Assign) { Some(self.boxed_expression()?) } else { None };
        self.trailing_annotations(modifiers)?;
        Ok(Field { default, is_read_only: modifiers.read_only.take().is_some(), ..field })
    }

    /// `name: T` or `?name: T`.
    pub(super) fn typed_field(&mut self) -> Parsed<Field<'a>> {
        let is_optional = self.eat(Kind::Question);
        let name = self.field_name()?;
        self.expect(Kind::Colon)?;
        let ty = self.ty()?;
        let ty = if is_optional { self.optional(ty, ty.span) } else { ty };
        Ok(Field { name, ty, default: None, is_read_only: false })
    }

    fn starts_database_block(&self) -> bool {
        self.is(Kind::Name) && matches!(self.text_of(self.token()), "service" | "policy" | "on")
    }

    /// A `service`, `policy` or `on` block has no fixed form. It runs, with or without braces, to the next member.
    fn database_block(&mut self) -> Parsed<()> {
        let word = self.take_name();
        self.ignored(word.span, &format!("this `{}` block", word.text));
        loop {
            let may_end = self.token().starts_line
                || matches!(self.previous().kind, Kind::CloseBrace | Kind::Semicolon);
            let starts_member = self.is_field_name()
                || self.starts_declaration()
                || self.starts_database_block()
                || matches!(self.kind(), Kind::Pub | Kind::Question);
            match self.kind() {
                Kind::CloseBrace | Kind::End => return Ok(()),
                _ if may_end && starts_member => return Ok(()),
                Kind::OpenBrace | Kind::OpenParen | Kind::OpenBracket => self.skip_group()?,
                Kind::Comma | Kind::Semicolon if self.previous().kind == Kind::CloseBrace => return Ok(()),
                _ => drop(self.advance()),
            }
        }
    }
}
