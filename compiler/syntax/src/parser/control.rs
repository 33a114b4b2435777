//! `if`, the loops, `switch` and `try`.

use super::recovery::syntax_error;
use super::{Context, List, Parsed, Parser};
use crate::ast::*;
use crate::lexer::Kind;

impl<'a> Parser<'a> {
    fn header(&mut self) -> Parsed<Expr<'a>> {
        self.within(Context { in_header: true, ..self.context }, Self::expression)
    }

    pub(super) fn if_statement(&mut self) -> Parsed<StmtKind<'a>> {
        let mut branches = List::new();
        let mut otherwise = None;
        while self.eat(Kind::If) {
            branches.push(Branch { condition: self.header()?, body: self.block()? });
            if self.is_field_name() || !self.eat(Kind::Else) {
                break;
            }
            if !self.is(Kind::If) {
                let block = self.block()?;
                otherwise = Some(self.alloc(block));
                break;
            }
        }
        Ok(StmtKind::If { branches: self.slice(&branches), otherwise })
    }

    pub(super) fn while_statement(&mut self) -> Parsed<StmtKind<'a>> {
        self.advance();
        let condition = self.header()?;
        Ok(StmtKind::While { condition: self.alloc(condition), body: self.block()? })
    }

    pub(super) fn do_statement(&mut self) -> Parsed<StmtKind<'a>> {
        self.advance();
        let body = self.block()?;
        self.expect(Kind::While)?;
        Ok(StmtKind::DoWhile { body, condition: self.boxed_expression()? })
    }

    pub(super) fn for_statement(&mut self) -> Parsed<StmtKind<'a>> {
        let forms = "write `for x in xs`, `for i, x in xs` or `for i in range(from, to)`";
        self.advance();
        if matches!(self.kind(), Kind::OpenParen | Kind::Let) {
            return Err(self.expected_with_help("a loop variable", forms));
        }
        let first = self.name("a loop variable")?;
        let (key, value) =
            if self.eat(Kind::Comma) { (Some(first), self.name("a loop variable")?) } else { (None, first) };
        if !self.eat(Kind::In) {
            return Err(self.expected_with_help("`in`", forms));
        }
        let takes = self.eat(Kind::Take);
        let each = For { key, value, takes, subject: self.header()?, body: self.block()? };
        Ok(StmtKind::For(self.alloc(each)))
    }

    pub(super) fn switch(&mut self) -> Parsed<ExprKind<'a>> {
        self.advance();
        let takes = self.eat(Kind::Take);
        let subject = self.header()?;
        let opener = self.at;
        self.expect(Kind::OpenBrace)?;
        let mut arms = List::<Arm>::new();
        let mut default = None;
        while !self.is_end_of_block() {
            let start = self.at;
            let Ok(arm) = self.arm() else {
                self.skip_arm(start);
                continue;
            };
            if arm.labels.is_empty()
                && let Some(first) = default.replace(arm.head)
            {
                let second = syntax_error(arm.head, "this `switch` already has a `default`");
                self.report(second.related(first, "the first is here"));
                continue;
            }
            arms.push(arm);
        }
        if !self.eat(Kind::CloseBrace) {
            self.missing_brace(opener);
        }
        Ok(ExprKind::Switch(self.alloc(Switch { takes, subject, arms: self.slice(&arms) })))
    }

    pub(super) fn starts_arm(&self) -> bool {
        matches!(self.kind(), Kind::Case | Kind::Default) || (self.is(Kind::Else) && self.is_field_name())
    }

    fn skip_arm(&mut self, start: usize) {
        self.skip_statement(start);
        while !self.is_end_of_block() && !self.starts_arm() {
            self.skip_statement(self.at);
        }
    }

    fn arm(&mut self) -> Parsed<Arm<'a>> {
        let form = "an arm is `case A, B: …` or `default: …`";
        if !self.starts_arm() {
            return Err(self.expected_with_help("`case` or `default`", form));
        }
        let has_labels = self.is(Kind::Case);
        let start = self.advance();
        let mut labels = List::new();
        if has_labels {
            labels.push(self.label()?);
            while self.eat(Kind::Comma) && !self.is(Kind::Colon) {
                labels.push(self.label()?);
            }
        }
        if !self.eat(Kind::Colon) {
            return Err(self.expected_with_help("`:`", form));
        }
        let head = self.span_from(start);
        let body = match self.statements(Self::starts_arm)? {
            [] => Block { stmts: &[], span: head },
            // Braces around an arm are needless, and must not stop it from yielding its last expression.
            [Stmt { kind: StmtKind::Block(block), .. }] => *block,
            stmts => Block { stmts, span: self.span_from(stmts[0].span) },
        };
        Ok(Arm { labels: self.slice(&labels), head, body })
    }

    fn label(&mut self) -> Parsed<Label<'a>> {
        let after_name = if self.peek(1).kind == Kind::Dot { 3 } else { 1 };
        if !self.is(Kind::Name) || self.peek(after_name).kind != Kind::OpenParen {
            return self
                .within(Context { newlines_count: true, in_header: true }, Self::expression)
                .map(Label::Value);
        }
        let variant = *self.type_path()?;
        let bindings = self.list(Kind::OpenParen, Kind::CloseParen, |parser| {
            if parser.kind().is_word() && parser.peek(1).kind != Kind::OpenParen {
                return parser.name("a name for this part of the payload");
            }
            let help = "patterns do not nest: name the part, and test it in the arm";
            Err(parser.expected_with_help("a name for this part of the payload", help))
        })?;
        Ok(Label::Payload { variant, bindings, span: self.span_from(variant.span()) })
    }

    pub(super) fn try_catch(&mut self) -> Parsed<ExprKind<'a>> {
        let form = "write `try BODY catch (e) HANDLER`";
        self.advance();
        let body = self.try_part()?;
        if self.is_field_name() || !self.eat(Kind::Catch) {
            return Err(self.expected_with_help("`catch`", form));
        }
        let mut error = None;
        if self.eat(Kind::OpenParen) {
            error = Some(self.name("a name for the error")?);
            self.expect(Kind::CloseParen)?;
        } else if !self.is(Kind::OpenBrace) {
            return Err(self.expected_with_help("`(`", form));
        }
        let handler = self.try_part()?;
        Ok(ExprKind::Try(self.alloc(Try { body, error, handler })))
    }

    fn try_part(&mut self) -> Parsed<Block<'a>> {
        if self.is(Kind::OpenBrace) {
            return self.block();
        }
        let stmt = self.statement()?;
        Ok(Block { stmts: self.slice(&[stmt]), span: stmt.span })
    }
}
