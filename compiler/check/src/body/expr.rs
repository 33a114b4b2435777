//! Expressions: the dispatch, and literals.

use wo_format::types::{Type, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::convert::{Reason, Untested};
use super::{Checker, Hint, UNKNOWN};
use crate::typed::*;

/// Whether the value of a block, a `switch` or a `try` is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Statement,
    Value(Hint),
}

impl Position {
    pub fn hint(self) -> Hint {
        match self {
            Position::Statement => None,
            Position::Value(hint) => hint,
        }
    }
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn expr(&mut self, syntax: &'a ast::Expr<'a>, hint: Hint) -> Expr {
        let span = syntax.span;
        match syntax.kind {
            ast::ExprKind::Int(value) => self.node(ExprKind::Int(value), TypeId::INT, span),
            ast::ExprKind::Float(value) => self.node(ExprKind::Float(value), TypeId::FLOAT, span),
            ast::ExprKind::Bool(value) => self.node(ExprKind::Bool(value), TypeId::BOOL, span),
            ast::ExprKind::Text(text) => self.node(ExprKind::Text(text.into()), TypeId::TEXT, span),
            ast::ExprKind::Nil => self.node(ExprKind::Nil, TypeId::NIL, span),
            ast::ExprKind::Template(parts) => self.template(parts, span),
            ast::ExprKind::Name(text) => self.name(ast::Name { text, span }, hint),
            ast::ExprKind::Multi(elements) => self.list(elements, hint, span),
            ast::ExprKind::EmptyMap => self.empty_map(hint, span),
            ast::ExprKind::Construct(constructor) => self.construct(constructor, span),
            ast::ExprKind::Field { object, name } => self.member(object, *name, hint, span),
            ast::ExprKind::Index { object, index } => self.index(object, index, span),
            ast::ExprKind::Call { callee, args } => self.call(callee, args, hint, span),
            ast::ExprKind::Negate(operand) => self.negate(operand, span),
            ast::ExprKind::Arithmetic { first, rest } => self.arithmetic(first, rest, span),
            ast::ExprKind::Concat(operands) => self.concat(operands, span),
            ast::ExprKind::Coalesce(operands) => self.coalesce(operands, hint, span),
            ast::ExprKind::Not(_)
            | ast::ExprKind::And(_)
            | ast::ExprKind::Or(_)
            | ast::ExprKind::Compare { .. } => {
                let (value, if_false) = self.condition(syntax);
                self.flow.facts.join(&if_false);
                value
            }
            ast::ExprKind::As { value, ty } => self.decode(value, ty, span),
            ast::ExprKind::Switch(switch) => self.switch(switch, Position::Value(hint), span),
            ast::ExprKind::Try(attempt) => self.try_catch(attempt, Position::Value(hint), span),
            ast::ExprKind::Insert(constructor) => self.insert(constructor, span),
            ast::ExprKind::Select(class) => self.select(class, span),
            ast::ExprKind::Delete(row) => {
                let row = self.expr(row, None);
                self.database("delete", vec![row], TypeId::INT, span)
            }
            ast::ExprKind::Error => self.placeholder(span),
        }
    }

    /// An expression that has to give a value, of any type.
    pub(super) fn value(&mut self, syntax: &'a ast::Expr<'a>, hint: Hint) -> Expr {
        let value = self.expr(syntax, hint);
        if value.ty != TypeId::UNIT {
            return value;
        }
        let message = format!(
            "{} gives no value",
            self.excerpt(value.span).map_or("this".into(), |text| format!("`{text}`"))
        );
        self.fail(Diagnostic::new(Code::TypeMismatch, value.span, message).label("a value is needed here"))
    }

    /// An expression that must not be optional.
    pub(super) fn operand(&mut self, syntax: &'a ast::Expr<'a>, untested: Untested) -> Expr {
        let value = self.value(syntax, None);
        self.require(value, untested)
    }

    fn template(&mut self, parts: &'a [ast::TemplatePart<'a>], span: Span) -> Expr {
        let parts = parts.iter().map(|part| match part {
            ast::TemplatePart::Text(text) => self.node(ExprKind::Text((*text).into()), TypeId::TEXT, span),
            ast::TemplatePart::Hole(hole) => {
                let value = self.value(hole, None);
                self.hole(value)
            }
            ast::TemplatePart::Escaped(hole) => {
                let value = self.value(hole, None);
                let parts = vec![self.hole(value)];
                let text = self.node(ExprKind::Concat(parts), TypeId::TEXT, hole.span);
                let escaped = self.escape(text);
                self.hole(escaped)
            }
        });
        let parts = parts.collect();
        self.node(ExprKind::Concat(parts), TypeId::TEXT, span)
    }

    fn hole(&mut self, value: Expr) -> Expr {
        let ty = self.required(value.ty);
        let is_scalar =
            matches!(ty, TypeId::TEXT | TypeId::INT | TypeId::FLOAT | TypeId::BOOL | TypeId::NEVER);
        if ty == TypeId::JSON {
            let value = self.require(value, Untested::Tolerated);
            return self.coerce(value, TypeId::TEXT, Reason::Evident);
        }
        if value.ty != TypeId::NIL && (is_scalar || self.program.is_bare_union(ty)) {
            return self.require(value, Untested::Tolerated);
        }
        let message = format!("`{}` cannot be interpolated", self.type_name(value.ty));
        let error = Diagnostic::new(Code::TypeMismatch, value.span, message)
            .note("`${}` takes a Text, an Int, a Float, a Bool, or a union without payloads");
        self.fail(match ty {
            TypeId::BYTES => error.help("write `hex(…)` or `text_of_bytes(…)`"),
            TypeId::TEXT_LIST => error.help("write `join(…, \", \")`"),
            TypeId::NEVER | TypeId::UNIT => error,
            _ => error.help("`json.encode(…)` shows any value"),
        })
    }

    pub(super) fn list(&mut self, elements: &'a [ast::Expr<'a>], hint: Hint, span: Span) -> Expr {
        let wanted = hint.map(|ty| self.required(ty));
        if let Some(ty) = wanted
            && let Type::List(element) = self.program.types[ty]
        {
            let elements =
                elements.iter().map(|value| self.expect(value, element, Reason::Evident)).collect();
            return self.node(ExprKind::List(elements), ty, span);
        }
        if hint == UNKNOWN {
            self.check_loosely(elements);
            return self.placeholder(span);
        }
        let mut element_hint = None;
        let mut values = Vec::with_capacity(elements.len());
        for element in elements {
            let value = self.value(element, element_hint);
            element_hint = element_hint.or(Some(value.ty).filter(|&ty| ty != TypeId::NIL));
            values.push(value);
        }
        match self.unify(values, None) {
            (values, _) if values.is_empty() => self.untyped_container("multi", "multi Int", hint, span),
            (_, TypeId::NIL) => self.untyped_container("multi", "multi ?Int", hint, span),
            (values, TypeId::NEVER) => self.abandon(values, span),
            (values, element) => {
                let ty = self.program.types.intern(Type::List(element));
                self.node(ExprKind::List(values), ty, span)
            }
        }
    }

    pub(super) fn empty_map(&mut self, hint: Hint, span: Span) -> Expr {
        match hint.map(|ty| self.required(ty)) {
            Some(ty) if matches!(self.program.types[ty], Type::Map(..)) => {
                self.node(ExprKind::EmptyMap, ty, span)
            }
            _ if hint == UNKNOWN => self.placeholder(span),
            _ => self.untyped_container("map", "map<Text, Int>", hint, span),
        }
    }

    fn untyped_container(&mut self, kind: &str, example: &str, hint: Hint, span: Span) -> Expr {
        self.fail(match hint {
            Some(wanted) => {
                let message = format!("expected `{}`, found a {kind}", self.type_name(wanted));
                Diagnostic::new(Code::TypeMismatch, span, message)
            }
            None => {
                let written = self.excerpt(span).unwrap_or("…");
                Diagnostic::new(Code::CannotLower, span, format!("nothing says what this {kind} holds"))
                    .help(format!("give it a type, as in `let x: {example} = {written}`"))
            }
        })
    }
}
