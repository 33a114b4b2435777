//! Operators, by precedence climbing.

use super::recovery::syntax_error;
use super::{Context, List, Parsed, Parser};
use crate::ast::*;
use crate::lexer::Kind;

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Any,
    Or,
    And,
    Compare,
    Coalesce,
    Concat,
    Sum,
    Product,
}

#[derive(Clone, Copy)]
enum Operator {
    /// The only operator of its level.
    Joining(for<'a> fn(&'a [Expr<'a>]) -> ExprKind<'a>),
    Compare(CompareOp),
    Arithmetic(ArithmeticOp),
}

fn binary_operator(kind: Kind) -> Option<(Level, Operator)> {
    use Operator::{Arithmetic, Compare, Joining};
    Some(match kind {
        Kind::Or => (Level::Or, Joining(|operands| ExprKind::Or(operands))),
        Kind::And => (Level::And, Joining(|operands| ExprKind::And(operands))),
        Kind::Equal => (Level::Compare, Compare(CompareOp::Equal)),
        Kind::NotEqual => (Level::Compare, Compare(CompareOp::NotEqual)),
        Kind::Less => (Level::Compare, Compare(CompareOp::Less)),
        Kind::LessOrEqual => (Level::Compare, Compare(CompareOp::LessOrEqual)),
        Kind::Greater => (Level::Compare, Compare(CompareOp::Greater)),
        Kind::GreaterOrEqual => (Level::Compare, Compare(CompareOp::GreaterOrEqual)),
        Kind::Coalesce => (Level::Coalesce, Joining(|operands| ExprKind::Coalesce(operands))),
        Kind::Concat => (Level::Concat, Joining(|operands| ExprKind::Concat(operands))),
        Kind::Plus => (Level::Sum, Arithmetic(ArithmeticOp::Add)),
        Kind::Minus => (Level::Sum, Arithmetic(ArithmeticOp::Subtract)),
        Kind::Bar => (Level::Sum, Arithmetic(ArithmeticOp::BitOr)),
        Kind::Caret => (Level::Sum, Arithmetic(ArithmeticOp::BitXor)),
        Kind::Star => (Level::Product, Arithmetic(ArithmeticOp::Multiply)),
        Kind::Slash => (Level::Product, Arithmetic(ArithmeticOp::Divide)),
        Kind::Percent => (Level::Product, Arithmetic(ArithmeticOp::Remainder)),
        Kind::Ampersand => (Level::Product, Arithmetic(ArithmeticOp::BitAnd)),
        Kind::ShiftLeft => (Level::Product, Arithmetic(ArithmeticOp::ShiftLeft)),
        Kind::ShiftRight => (Level::Product, Arithmetic(ArithmeticOp::ShiftRight)),
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Parsed<Expr<'a>> {
        self.nested(|parser| parser.tighter_than(Level::Any))
    }

    pub(super) fn boxed_expression(&mut self) -> Parsed<&'a Expr<'a>> {
        self.expression().map(|expr| self.alloc(expr))
    }

    pub(super) fn is_binary_operator(&self) -> bool {
        binary_operator(self.kind()).is_some()
    }

    /// The operator that continues the expression here.
    fn operator(&self) -> Option<(Level, Operator)> {
        binary_operator(self.kind()).filter(|_| !self.is_on_new_line() && !self.is_field_name())
    }

    fn tighter_than(&mut self, floor: Level) -> Parsed<Expr<'a>> {
        let start = self.span();
        // An operand's depth is measured apart from that of its neighbours.
        let neighbours = std::mem::replace(&mut self.deepest, self.depth);
        let mut left = self.unary()?;
        while let Some((level, operator)) = self.operator().filter(|&(level, _)| level > floor) {
            let kind = match operator {
                Operator::Joining(join) => join(self.joined(left, level)?),
                Operator::Arithmetic(_) => {
                    ExprKind::Arithmetic { first: self.alloc(left), rest: self.operations(level)? }
                }
                Operator::Compare(op) => {
                    self.wrap()?;
                    self.advance();
                    let right = self.tighter_than(level)?;
                    ExprKind::Compare { op, left: self.alloc(left), right: self.alloc(right) }
                }
            };
            left = Expr { kind, span: self.span_from(start) };
        }
        self.deepest = self.deepest.max(neighbours);
        Ok(left)
    }

    fn joined(&mut self, first: Expr<'a>, level: Level) -> Parsed<&'a [Expr<'a>]> {
        let mut operands = List::from([first]);
        while self.operator().is_some_and(|(found, _)| found == level) {
            self.advance();
            operands.push(self.tighter_than(level)?);
        }
        Ok(self.slice(&operands))
    }

    fn operations(&mut self, level: Level) -> Parsed<&'a [Operation<'a>]> {
        let mut operations = List::new();
        while let Some((found, Operator::Arithmetic(op))) = self.operator()
            && found == level
        {
            operations.push(Operation { op, op_span: self.advance(), operand: self.tighter_than(level)? });
        }
        Ok(self.slice(&operations))
    }

    fn unary(&mut self) -> Parsed<Expr<'a>> {
        let is_not = self.is(Kind::Not);
        if !is_not && !self.is(Kind::Minus) {
            return self.postfix();
        }
        let start = self.advance();
        let operand = self.nested(Self::unary)?;
        let kind = match operand.kind {
            _ if is_not => ExprKind::Not(self.alloc(operand)),
            ExprKind::Int(value) => ExprKind::Int(value.wrapping_neg()),
            ExprKind::Float(value) => ExprKind::Float(-value),
            _ => ExprKind::Negate(self.alloc(operand)),
        };
        Ok(Expr { kind, span: self.span_from(start) })
    }

    fn postfix(&mut self) -> Parsed<Expr<'a>> {
        let start = self.span();
        let mut expr = self.primary()?;
        loop {
            let suffix = match self.kind() {
                Kind::Dot => Self::member,
                _ if self.is_on_new_line() => return Ok(expr),
                Kind::OpenParen => Self::call,
                Kind::OpenBracket => Self::index,
                Kind::As if !self.is_field_name() => Self::conversion,
                _ => return Ok(expr),
            };
            self.wrap()?;
            let kind = suffix(self, self.alloc(expr))?;
            expr = Expr { kind, span: self.span_from(start) };
        }
    }

    fn member(&mut self, object: &'a Expr<'a>) -> Parsed<ExprKind<'a>> {
        self.advance();
        if matches!(object.kind, ExprKind::Int(_)) && (!self.is(Kind::Name) || self.token().starts_line) {
            return Err(self.expected_with_help("a digit", "a Float has a digit after its point: `1.0`"));
        }
        if self.is_on_new_line() && self.kind().is_keyword() {
            return Err(self.expected("a field name"));
        }
        let name = self.field_name()?;
        Ok(ExprKind::Field { object, name: self.alloc(name) })
    }

    fn call(&mut self, callee: &'a Expr<'a>) -> Parsed<ExprKind<'a>> {
        Ok(ExprKind::Call { callee, args: self.list(Kind::OpenParen, Kind::CloseParen, Self::argument)? })
    }

    fn argument(&mut self) -> Parsed<Expr<'a>> {
        if self.is_field_name() {
            let named = syntax_error(self.span(), "an argument has no name");
            return Err(self
                .fail(named.help("pass the values in order; a class is built as `Name { field: value }`")));
        }
        if matches!(self.kind(), Kind::Mut | Kind::Take | Kind::Ampersand) {
            let message = format!("an argument is not marked {}", self.kind().describe());
            let marked = syntax_error(self.advance(), message);
            self.report(marked.help("remove it: the parameter says how the value is passed"));
        }
        self.expression()
    }

    fn index(&mut self, object: &'a Expr<'a>) -> Parsed<ExprKind<'a>> {
        let opener = self.advance();
        let index = self.within(Context::BRACKETS, Self::boxed_expression)?;
        if self.is(Kind::Colon) {
            return Err(self.expected_with_help(
                "`]`",
                "take a part with `slice(xs, from, to)` or `substr(t, start, length)`",
            ));
        }
        if !self.eat(Kind::CloseBracket) {
            return Err(self.unclosed(opener, "`]`"));
        }
        Ok(ExprKind::Index { object, index })
    }

    fn conversion(&mut self, value: &'a Expr<'a>) -> Parsed<ExprKind<'a>> {
        self.advance();
        Ok(ExprKind::As { value, ty: self.boxed_type()? })
    }
}
