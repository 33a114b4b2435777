//! The expressions that operators join: literals, names, constructors and the database forms.

use super::recovery::syntax_error;
use super::{Context, Parsed, Parser};
use crate::ast::*;
use crate::lexer::Kind;

pub(super) fn starts_expression(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Name | Number
            | TextOpen
            | True
            | False
            | Nil
            | OpenParen
            | OpenBracket
            | OpenBrace
            | Minus
            | Not
            | Switch
            | Try
            | Error
    )
}

impl<'a> Parser<'a> {
    pub(super) fn starts_expression(&self) -> bool {
        starts_expression(self.kind())
    }

    pub(super) fn primary(&mut self) -> Parsed<Expr<'a>> {
        let start = self.span();
        let kind = match self.kind() {
            Kind::Name => self.named()?,
            Kind::Number => self.number(),
            Kind::TextOpen => return self.text_literal(),
            Kind::True => self.one_token(ExprKind::Bool(true)),
            Kind::False => self.one_token(ExprKind::Bool(false)),
            Kind::Nil => self.one_token(ExprKind::Nil),
            Kind::OpenParen => return self.parenthesised(),
            Kind::OpenBracket => {
                ExprKind::Multi(self.list(Kind::OpenBracket, Kind::CloseBracket, Self::expression)?)
            }
            Kind::OpenBrace => self.empty_map()?,
            Kind::Switch => self.switch()?,
            Kind::Try => self.try_catch()?,
            Kind::If if !self.token().starts_line => {
                let help = "`if` is a statement: assign in each branch, or use `switch c { case true: a  default: b }`";
                return Err(self.expected_with_help("an expression", help));
            }
            Kind::Fn | Kind::Bar if !self.token().starts_line => {
                let help = "there are no closures: pass an object that satisfies an `interface`";
                return Err(self.expected_with_help("an expression", help));
            }
            _ => return Err(self.expected("an expression")),
        };
        Ok(Expr { kind, span: self.span_from(start) })
    }

    fn parenthesised(&mut self) -> Parsed<Expr<'a>> {
        let opener = self.advance();
        let inner = self.within(Context::BRACKETS, Self::expression)?;
        if self.is(Kind::Comma) {
            return Err(
                self.expected_with_help("`)`", "there are no tuples: declare a record with `typedef`")
            );
        }
        if !self.eat(Kind::CloseParen) {
            return Err(self.unclosed(opener, "`)`"));
        }
        Ok(inner)
    }

    fn empty_map(&mut self) -> Parsed<ExprKind<'a>> {
        if self.peek(1).kind == Kind::CloseBrace {
            self.advance();
            self.advance();
            return Ok(ExprKind::EmptyMap);
        }
        if self.context.in_header {
            return Err(self.expected("an expression"));
        }
        let help = "a map starts as `{}` and is filled with `m[k] = v`; an object is built as `Name { field: value }`";
        Err(self.expected_with_help("an expression", help))
    }

    /// Whatever starts with a name.
    fn named(&mut self) -> Parsed<ExprKind<'a>> {
        let next = self.peek(1);
        match (self.text_of(self.token()), next.kind) {
            (_, Kind::OpenBrace) if self.starts_constructor(1) => {
                return self.constructor().map(ExprKind::Construct);
            }
            _ if next.starts_line => {}
            (_, Kind::Dot) if self.peek(2).kind == Kind::Name && self.starts_constructor(3) => {
                return self.constructor().map(ExprKind::Construct);
            }
            ("insert", Kind::Name) if self.peek(2).kind == Kind::OpenBrace => {
                self.advance();
                return self.constructor().map(ExprKind::Insert);
            }
            ("select", Kind::Name) if self.peek(2).kind == Kind::OpenBrace => {
                self.advance();
                let class = self.type_path()?;
                return self.skip_group().map(|()| ExprKind::Select(class));
            }
            ("delete", Kind::Name | Kind::Number | Kind::TextOpen) if self.text_of(next) != "otherwise" => {
                self.advance();
                return self.boxed_expression().map(ExprKind::Delete);
            }
            ("abort", Kind::TextOpen) => {
                let callee = Expr { kind: ExprKind::Name("abort"), span: self.advance() };
                let message = self.expression()?;
                return Ok(ExprKind::Call { callee: self.alloc(callee), args: self.slice(&[message]) });
            }
            ("cast", Kind::Less) if self.peek(3).kind == Kind::Greater => {
                return Err(self.expected("an expression"));
            }
            _ => {}
        }
        Ok(ExprKind::Name(self.take_name().text))
    }

    /// Whether the token `ahead` is the `{` of a constructor.
    fn starts_constructor(&self, ahead: usize) -> bool {
        let brace = self.peek(ahead);
        if brace.kind != Kind::OpenBrace || (brace.starts_line && self.context.newlines_count) {
            return false;
        }
        // No block starts `name:`, so in a header that is a constructor after all, and worth a message of its own.
        let has_field = self.peek(ahead + 1).kind == Kind::Name && self.peek(ahead + 2).kind == Kind::Colon;
        let is_capitalised = || self.text_of(self.peek(ahead - 1)).starts_with(char::is_uppercase);
        !self.context.in_header || (has_field && is_capitalised())
    }

    fn constructor(&mut self) -> Parsed<&'a Constructor<'a>> {
        let is_database_form = self.text_of(self.previous()) == "insert";
        let class = *self.type_path()?;
        let fields = self.list(Kind::OpenBrace, Kind::CloseBrace, Self::field_value)?;
        if self.context.in_header && !is_database_form {
            let span = self.span_from(class.span());
            let bare = syntax_error(span, "a constructor cannot stand directly in a header");
            self.report(bare.help("put it in parentheses, so that its `{` is not taken for the body's"));
        }
        Ok(self.alloc(Constructor { class, fields }))
    }

    fn field_value(&mut self) -> Parsed<FieldValue<'a>> {
        let name = self.field_name()?;
        if !self.eat(Kind::Colon) {
            return Err(
                self.expected_with_help("`:`", "a constructor names each field: `Name { field: value }`")
            );
        }
        Ok(FieldValue { name, value: self.expression()? })
    }
}
