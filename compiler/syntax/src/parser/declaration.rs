//! What stands at the top level of a file.

use super::recovery::syntax_error;
use super::{List, Parsed, Parser};
use crate::ast::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::lexer::Kind;
use crate::source::Span;

impl<'a> Parser<'a> {
    pub(super) fn file(&mut self) -> File<'a> {
        let (mut imports, mut items) = (Vec::new(), Vec::new());
        loop {
            while self.eat(Kind::Semicolon) {}
            let start = self.at;
            self.declaration_start = start;
            let parsed = match self.kind() {
                Kind::End => break,
                Kind::Use | Kind::Using => self.import().map(|import| imports.push(import)),
                _ => self.item().map(|item| items.push(item)),
            };
            if parsed.is_err() {
                self.skip_declaration(start);
            }
        }
        File {
            id: self.file,
            imports: self.slice(&imports),
            items: self.slice(&items),
            damaged: self.damaged,
        }
    }

    fn import(&mut self) -> Parsed<Import<'a>> {
        let is_using = self.is(Kind::Using);
        self.advance();
        let in_path = |kind: Kind| {
            kind.is_word() || matches!(kind, Kind::Number | Kind::Slash | Kind::Minus | Kind::Dot)
        };
        let help = "name one library module or directory, as in `use fs` or `use shared/util`";
        if self.token().starts_line || !in_path(self.kind()) {
            return Err(self.expected_with_help("a module", help));
        }
        let start = self.advance();
        while in_path(self.kind()) && self.token().start == self.previous().end {
            self.advance();
        }
        if !self.token().starts_line && !self.is(Kind::Semicolon) {
            return Err(self.expected_with_help("the end of the line", help));
        }
        let span = self.span_from(start);
        let path = &self.text[span.range()];
        let last = path.rsplit('/').next().unwrap_or(path);
        let name = Name { text: last, span: Span { start: span.end - last.len() as u32, ..span } };
        Ok(Import { path: Name { text: path, span }, name, is_using })
    }

    fn item(&mut self) -> Parsed<Item<'a>> {
        let mut modifiers = self.modifiers()?;
        let is_type = self.is_word("type") && self.peek(1).kind.is_word();
        let item = match self.kind() {
            Kind::Fn => {
                let function = self.function(modifiers.is_pub, false)?;
                Item::Function(self.alloc(function))
            }
            Kind::Const => {
                let constant = self.constant()?;
                self.end_of_statement()?;
                Item::Const(self.alloc(constant))
            }
            Kind::Interface => self.interface()?,
            Kind::Typedef => self.type_definition()?,
            Kind::Name if is_type && self.peek(2).kind == Kind::Assign => self.type_definition()?,
            Kind::Name if is_type => self.class(&mut modifiers)?,
            Kind::Class => self.class(&mut modifiers)?,
            Kind::Name if self.is_word("test") => self.test()?,
            Kind::Let => {
                let global = syntax_error(self.span(), "there are no global variables");
                return Err(self.fail(global.help("write `const`, or declare it in `main` and pass it on")));
            }
            Kind::CloseBrace => return Err(self.fail(syntax_error(self.span(), "this `}` closes nothing"))),
            _ => {
                let help = "a file holds `fn`, `class`, `type`, `typedef`, `interface`, `const`, `use` and `test`; \
                            statements go in `fn main() { … }`";
                return Err(self.expected_with_help("a declaration", help));
            }
        };
        self.reject_unused(modifiers);
        Ok(item)
    }

    pub(super) fn function(&mut self, is_pub: bool, is_static: bool) -> Parsed<Function<'a>> {
        Ok(Function { is_pub, is_static, signature: self.signature()?, body: self.body()? })
    }

    pub(super) fn signature(&mut self) -> Parsed<Signature<'a>> {
        let start = self.expect(Kind::Fn)?;
        let name = self.name("the function's name")?;
        if self.is(Kind::Less) {
            return Err(self.expected_with_help("`(`", "there are no generic functions: take an `interface`"));
        }
        let params = self.list(Kind::OpenParen, Kind::CloseParen, Self::param)?;
        self.transaction();
        if !self.token().starts_line && matches!(self.kind(), Kind::Colon | Kind::Name) {
            return Err(
                self.expected_with_help("`->` or `{`", "a result type follows an arrow: `fn f() -> Int`")
            );
        }
        let result = if self.eat(Kind::Arrow) { Some(self.boxed_type()?) } else { None };
        let span = self.span_from(start);
        self.transaction();
        Ok(Signature { name, params, result, span })
    }

    /// `in txn`, with any words that qualify it.
    fn transaction(&mut self) {
        if self.is(Kind::In) && self.text_of(self.peek(1)) == "txn" {
            let start = self.advance();
            while self.is(Kind::Name) && !self.token().starts_line {
                self.advance();
            }
            self.ignored(self.span_from(start), "`in txn`");
        }
    }

    pub(super) fn ignored(&mut self, span: Span, what: &str) {
        self.report(Diagnostic::new(
            Code::IgnoredDeclaration,
            span,
            format!("{what} is ignored: there is no database"),
        ));
    }

    fn param(&mut self) -> Parsed<Param<'a>> {
        let mode = match self.kind() {
            Kind::Mut if !self.is_field_name() => Mode::Mut,
            Kind::Take if !self.is_field_name() => Mode::Take,
            _ => Mode::Shared,
        };
        if mode != Mode::Shared {
            self.advance();
        }
        let name = self.name("a parameter")?;
        if name.text == "self" && !self.is(Kind::Colon) {
            let explicit = syntax_error(name.span, "`self` is not written as a parameter");
            return Err(
                self.fail(explicit.help("remove it: every method has `self`, unless it is a `static fn`"))
            );
        }
        if !self.eat(Kind::Colon) {
            return Err(self.expected_with_help("`:` and a type", "a parameter is written `name: Type`"));
        }
        if matches!(self.kind(), Kind::Mut | Kind::Take) {
            let help = format!("it goes before the name: `{} {}: …`", self.text_of(self.token()), name.text);
            return Err(self.expected_with_help("a type", &help));
        }
        let ty = self.ty()?;
        if self.is(Kind::Assign) {
            return Err(
                self.expected_with_help("`,` or `)`", "a parameter has no default; take a `?T` and use `??`")
            );
        }
        Ok(Param { mode, name, ty })
    }

    fn body(&mut self) -> Parsed<Body<'a>> {
        let block = self.block()?;
        Ok(Body { block, damaged: self.declaration_has_failed() })
    }

    pub(super) fn constant(&mut self) -> Parsed<Const<'a>> {
        self.advance();
        let name = self.name("the constant's name")?;
        let ty = if self.eat(Kind::Colon) { Some(self.boxed_type()?) } else { None };
        self.expect(Kind::Assign)?;
        Ok(Const { name, ty, value: self.expression()? })
    }

    fn test(&mut self) -> Parsed<Item<'a>> {
        self.advance();
        if !self.is(Kind::TextOpen) {
            return Err(self.expected_with_help("the test's name", "write `test \"what it checks\" { … }`"));
        }
        let title = self.text_literal()?;
        let ExprKind::Text(bytes) = title.kind else {
            return Err(self.fail(syntax_error(title.span, "a test's name cannot hold `${…}`")));
        };
        let name = Name { text: self.arena.alloc_str(&String::from_utf8_lossy(bytes)), span: title.span };
        let body = self.body()?;
        Ok(Item::Test(self.alloc(Test { name, body })))
    }

    /// `typedef R = { … }` or `type U = A | B`.
    fn type_definition(&mut self) -> Parsed<Item<'a>> {
        let is_typedef = self.is(Kind::Typedef);
        self.advance();
        let name = self.name("the type's name")?;
        self.expect(Kind::Assign)?;
        if self.is(Kind::OpenBrace) {
            return self.record(name);
        }
        let no_aliases =
            "a type has no second name: declare a record, `typedef R = { … }`, or a union, `type U = A | B`";
        if is_typedef || self.is_word("multi") || self.is_word("map") {
            return Err(self.expected_with_help("`{`", no_aliases));
        }
        self.eat(Kind::Bar);
        let mut variants = List::from([self.variant()?]);
        while self.eat(Kind::Bar) {
            variants.push(self.variant()?);
        }
        self.end_of_statement()?;
        Ok(Item::Union(self.alloc(Union { name, variants: self.slice(&variants) })))
    }

    fn variant(&mut self) -> Parsed<Variant<'a>> {
        let name = self.name("a variant")?;
        if !self.is(Kind::OpenParen) {
            return Ok(Variant { name, payload: &[] });
        }
        let payload = self.list(Kind::OpenParen, Kind::CloseParen, |parser| {
            if !parser.is_field_name() && !parser.is(Kind::Question) {
                let help = "each part of a payload has a name: `Circle(radius: Float)`";
                return Err(parser.expected_with_help("`name: Type`", help));
            }
            parser.typed_field()
        })?;
        Ok(Variant { name, payload })
    }
}
