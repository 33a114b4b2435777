//! Blocks, and the statements that hold no block.

use super::recovery::syntax_error;
use super::{Context, List, Parsed, Parser, Reported};
use crate::ast::*;
use crate::foreign::foreign_syntax;
use crate::lexer::Kind;

impl<'a> Parser<'a> {
    pub(super) fn block(&mut self) -> Parsed<Block<'a>> {
        if self.is(Kind::Colon) || (self.kind().is_word() && !self.is(Kind::In)) {
            return Err(self.expected_with_help("`{`", "a body always stands between braces"));
        }
        let opener = self.at;
        let start = self.expect(Kind::OpenBrace)?;
        let stmts = self.statements(|_| false)?;
        if !self.eat(Kind::CloseBrace) {
            self.missing_brace(opener);
        }
        Ok(Block { stmts, span: self.span_from(start) })
    }

    /// Reads up to a `}`, or to where `ends` holds.
    pub(super) fn statements(&mut self, ends: fn(&Self) -> bool) -> Parsed<&'a [Stmt<'a>]> {
        self.within(Context::BLOCK, |parser| {
            parser.nested(|parser| {
                let mut stmts = List::new();
                loop {
                    while parser.eat(Kind::Semicolon) {}
                    if parser.is_end_of_block() || ends(parser) {
                        return Ok(parser.slice(&stmts));
                    }
                    stmts.push(parser.whole_statement());
                }
            })
        })
    }

    pub(super) fn is_end_of_block(&self) -> bool {
        matches!(self.kind(), Kind::CloseBrace | Kind::End) || self.is_next_declaration()
    }

    fn whole_statement(&mut self) -> Stmt<'a> {
        let (first, start) = (self.at, self.span());
        let parsed = self.statement().and_then(|stmt| self.end_of(&stmt, first).map(|()| stmt));
        parsed.unwrap_or_else(|_| {
            self.skip_statement(first);
            Stmt { kind: StmtKind::Error, span: self.span_from(start) }
        })
    }

    fn end_of(&mut self, stmt: &Stmt, first: usize) -> Parsed<()> {
        let ends_with_block = match stmt.kind {
            StmtKind::If { .. } | StmtKind::While { .. } | StmtKind::For(_) | StmtKind::Block(_) => true,
            StmtKind::Expr(Expr { kind: ExprKind::Switch(_) | ExprKind::Try(_), .. }) => {
                self.previous().kind == Kind::CloseBrace
            }
            _ => false,
        };
        if ends_with_block || self.is_end_of_statement() {
            return Ok(());
        }
        // Such as `elif (x) {`, which has been read as a call.
        let first = self.tokens[first];
        match foreign_syntax(self.text_of(first), self.span_of(first)) {
            Some(foreign) if matches!(stmt.kind, StmtKind::Expr(_)) => Err(self.fail(foreign)),
            _ => self.end_of_statement(),
        }
    }

    fn is_end_of_statement(&self) -> bool {
        self.token().starts_line
            || matches!(self.kind(), Kind::Semicolon | Kind::CloseBrace)
            || self.starts_arm()
    }

    pub(super) fn end_of_statement(&mut self) -> Parsed<()> {
        if self.is_end_of_statement() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub(super) fn statement(&mut self) -> Parsed<Stmt<'a>> {
        let start = self.span();
        let kind = match self.kind() {
            Kind::Let => self.let_statement()?,
            Kind::If => self.if_statement()?,
            Kind::While => self.while_statement()?,
            Kind::Do => self.do_statement()?,
            Kind::For => self.for_statement()?,
            Kind::Return => {
                self.advance();
                let has_value = !self.token().starts_line && (self.starts_expression() || self.is(Kind::If));
                StmtKind::Return(if has_value { Some(self.boxed_expression()?) } else { None })
            }
            Kind::Break => self.one_token(StmtKind::Break),
            Kind::Continue => self.one_token(StmtKind::Continue),
            Kind::OpenBrace if self.peek(1).kind != Kind::CloseBrace => StmtKind::Block(self.block()?),
            Kind::Name if self.is_word("assert") && self.starts_assertion() => self.assertion()?,
            Kind::Name if self.is_word("loop") && self.is_followed_by(Kind::OpenBrace) => {
                return Err(self.expected("a statement"));
            }
            _ if self.starts_expression() => self.expression_or_assignment()?,
            _ => return Err(self.not_a_statement()),
        };
        Ok(Stmt { kind, span: self.span_from(start) })
    }

    #[cold]
    fn not_a_statement(&mut self) -> Reported {
        let found =
            syntax_error(self.span(), format!("expected a statement, found {}", self.describe_token()));
        let help = match self.kind() {
            Kind::Const => "a constant is declared at the top level or in a class; here, write `let`",
            Kind::Else => "`else` follows the `}` of an `if`",
            Kind::Catch => "`catch` follows a `try`",
            Kind::Case | Kind::Default => "an arm stands directly inside a `switch`",
            _ if self.starts_declaration() => {
                self.damaged = true;
                "declarations do not nest: move it to the top level"
            }
            _ if self.is_binary_operator() && self.token().starts_line => {
                "to continue an expression, end the line before with the operator"
            }
            _ => return self.fail(found),
        };
        self.fail(found.help(help))
    }

    fn let_statement(&mut self) -> Parsed<StmtKind<'a>> {
        self.advance();
        if self.is(Kind::Mut) && self.is_followed_by(Kind::Name) {
            let needless = syntax_error(self.advance(), "a local is not marked `mut`");
            self.report(needless.help("remove it: any local can be reassigned"));
        }
        let name = self.name("a name")?;
        let ty = if self.eat(Kind::Colon) { Some(self.boxed_type()?) } else { None };
        if !self.eat(Kind::Assign) {
            return Err(self.expected_with_help("`=`", "a `let` declares one local, and gives it a value"));
        }
        Ok(StmtKind::Let { name, ty, value: self.boxed_expression()? })
    }

    fn expression_or_assignment(&mut self) -> Parsed<StmtKind<'a>> {
        let place = self.boxed_expression()?;
        let op = match self.kind() {
            _ if self.token().starts_line => return Ok(StmtKind::Expr(place)),
            Kind::Assign => None,
            Kind::PlusAssign => Some(ArithmeticOp::Add),
            Kind::MinusAssign => Some(ArithmeticOp::Subtract),
            Kind::StarAssign => Some(ArithmeticOp::Multiply),
            Kind::SlashAssign => Some(ArithmeticOp::Divide),
            Kind::PercentAssign => Some(ArithmeticOp::Remainder),
            _ => return Ok(StmtKind::Expr(place)),
        };
        if !matches!(place.kind, ExprKind::Name(_) | ExprKind::Field { .. } | ExprKind::Index { .. }) {
            let unassignable = syntax_error(place.span, "this cannot be assigned to");
            return Err(self.fail(unassignable.help("the left side is a local, a field or an element")));
        }
        self.advance();
        Ok(StmtKind::Assign { place, op, value: self.boxed_expression()? })
    }

    /// Tells the statement from a variable or a function that is named `assert`.
    fn starts_assertion(&self) -> bool {
        let next = self.peek(1);
        let is_spaced = next.start > self.token().end;
        match next.kind {
            _ if next.starts_line => false,
            Kind::OpenParen => self.holds_one_argument(),
            Kind::OpenBracket => is_spaced,
            Kind::Minus => is_spaced && self.peek(2).start == next.end,
            kind => super::primary::starts_expression(kind),
        }
    }

    /// Whether the parentheses that follow are neither empty nor hold a comma.
    fn holds_one_argument(&self) -> bool {
        let mut depth = 0;
        for token in &self.tokens[self.at + 2..] {
            match token.kind {
                Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace => depth += 1,
                Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace if depth == 0 => break,
                Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace => depth -= 1,
                Kind::Comma if depth == 0 => return false,
                _ => {}
            }
        }
        self.peek(2).kind != Kind::CloseParen
    }

    fn assertion(&mut self) -> Parsed<StmtKind<'a>> {
        self.advance();
        let opens_with_paren = self.is(Kind::OpenParen);
        let condition = self.boxed_expression()?;
        let form = "write `assert condition otherwise abort \"why\"`";
        if self.is(Kind::Comma) && self.context.newlines_count {
            return Err(self.expected_with_help("`otherwise`", form));
        }
        let abort_follows = self.text_of(self.peek(1)) == "abort";
        if !self.is_word("otherwise") || (self.token().starts_line && !abort_follows) {
            let like_call = opens_with_paren && condition.span.end < self.previous().end;
            return Ok(StmtKind::Assert { condition, message: None, like_call });
        }
        self.advance();
        if !abort_follows {
            return Err(self.expected_with_help("`abort`", form));
        }
        self.advance();
        let message = if self.is_end_of_statement() { None } else { Some(self.boxed_expression()?) };
        Ok(StmtKind::Assert { condition, message, like_call: false })
    }
}
