//! Computes the value of a typed expression at compile time, for a constant or a label.

use std::cell::Cell;
use std::cmp::Ordering;
use std::sync::Arc;

use wo_format::arithmetic;
use wo_format::float::Shortest;
use wo_format::types::TypeId;
use wo_syntax::{Code, Diagnostic, Span};

use crate::typed::{ArithmeticOp, Builtin, Callee, CompareOp, Expr, ExprKind};

/// The most Text that all constants together may make by joining. Each line can double it, so there has to be an end.
pub const MAX_JOINED_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Value {
    Int(i64),
    Float(f64),
    Bool(bool),
    Text(Arc<[u8]>),
}

impl Value {
    pub fn literal(&self) -> (TypeId, ExprKind) {
        match self {
            Value::Int(value) => (TypeId::INT, ExprKind::Int(*value)),
            Value::Float(value) => (TypeId::FLOAT, ExprKind::Float(*value)),
            Value::Bool(value) => (TypeId::BOOL, ExprKind::Bool(*value)),
            Value::Text(text) => (TypeId::TEXT, ExprKind::Text(text.clone())),
        }
    }
}

/// Why an expression has no value at compile time.
pub enum NotConstant {
    Unknown(Span),
    Traps(Span),
    TooLarge(Span),
}

impl NotConstant {
    pub fn report(&self, name: &str) -> Diagnostic {
        let (span, reason) = match *self {
            Self::Unknown(span) => (span, "this is not known at compile time"),
            Self::Traps(span) => (span, "this would trap"),
            Self::TooLarge(span) => {
                let message =
                    format!("with `{name}`, constants join more than {} MiB of Text", MAX_JOINED_BYTES >> 20);
                return Diagnostic::new(Code::Limit, span, message)
                    .help("make it at run time, or embed it as an asset");
            }
        };
        Diagnostic::new(Code::CannotLower, span, format!("the constant `{name}` cannot be computed"))
            .label(reason)
            .note("a constant is a number, a Bool or a Text, made of literals, operators and other constants")
    }
}

/// `room` is how many more bytes of Text may be made.
pub fn fold(expr: &Expr, room: &Cell<usize>) -> Result<Value, NotConstant> {
    let unknown = || NotConstant::Unknown(expr.span);
    let fold = |operand| fold(operand, room);
    let truth = |operand| Ok(fold(operand)? == Value::Bool(true));
    Ok(match &expr.kind {
        ExprKind::Int(value) => Value::Int(*value),
        ExprKind::Float(value) => Value::Float(*value),
        ExprKind::Bool(value) => Value::Bool(*value),
        ExprKind::Text(text) => Value::Text(text.clone()),
        ExprKind::Negate(operand) => match fold(operand)? {
            Value::Int(value) => Value::Int(value.wrapping_neg()),
            Value::Float(value) => Value::Float(-value),
            _ => return Err(unknown()),
        },
        ExprKind::Not(operand) => Value::Bool(!truth(operand)?),
        ExprKind::And(operands) => {
            Value::Bool(operands.iter().try_fold(true, |all, next| Ok(all && truth(next)?))?)
        }
        ExprKind::Or(operands) => {
            Value::Bool(operands.iter().try_fold(false, |any, next| Ok(any || truth(next)?))?)
        }
        ExprKind::Arithmetic { first, rest } => rest.iter().try_fold(fold(first)?, |left, step| {
            let traps = NotConstant::Traps(step.op_span.to(step.operand.span));
            apply(step.op, left, fold(&step.operand)?).ok_or(traps)
        })?,
        ExprKind::Compare { op, left, right } => {
            Value::Bool(holds(*op, fold(left)?.partial_cmp(&fold(right)?)))
        }
        ExprKind::Concat(parts) => {
            let parts = parts.iter().map(|part| fold(part).map(into_text)).collect::<Result<Vec<_>, _>>()?;
            let left = parts.iter().try_fold(room.get(), |left, part| left.checked_sub(part.len()));
            room.set(left.ok_or(NotConstant::TooLarge(expr.span))?);
            Value::Text(parts.concat().into())
        }
        ExprKind::Call { callee: Callee::Builtin(builtin), args } => {
            let args: Result<Vec<_>, _> = args.iter().map(fold).collect();
            call(*builtin, &args?).ok_or_else(unknown)?
        }
        _ => return Err(unknown()),
    })
}

fn apply(op: ArithmeticOp, left: Value, right: Value) -> Option<Value> {
    use ArithmeticOp::*;
    Some(match (left, right) {
        (Value::Int(left), Value::Int(right)) => Value::Int(match op {
            Add => left.wrapping_add(right),
            Subtract => left.wrapping_sub(right),
            Multiply => left.wrapping_mul(right),
            Divide => arithmetic::divide(left, right)?,
            Remainder => arithmetic::remainder(left, right)?,
            BitAnd => left & right,
            BitOr => left | right,
            BitXor => left ^ right,
            ShiftLeft => arithmetic::shift_left(left, right)?,
            ShiftRight => arithmetic::shift_right(left, right)?,
        }),
        (Value::Float(left), Value::Float(right)) => {
            let result = match op {
                Add => left + right,
                Subtract => left - right,
                Multiply => left * right,
                Divide => left / right,
                _ => return None,
            };
            // CPUs give a new NaN different signs, and the image must be the same on every host.
            Value::Float(if result.is_nan() { f64::NAN } else { result })
        }
        _ => return None,
    })
}

fn holds(op: CompareOp, order: Option<Ordering>) -> bool {
    match op {
        CompareOp::Equal => order.is_some_and(Ordering::is_eq),
        CompareOp::NotEqual => order.is_none_or(Ordering::is_ne),
        CompareOp::Less => order.is_some_and(Ordering::is_lt),
        CompareOp::LessOrEqual => order.is_some_and(Ordering::is_le),
        CompareOp::Greater => order.is_some_and(Ordering::is_gt),
        CompareOp::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
    }
}

/// The builtins that are as plain as operators.
fn call(builtin: Builtin, args: &[Value]) -> Option<Value> {
    use Value::{Float, Int, Text};
    Some(match (builtin, args) {
        (Builtin::Float, &[Int(n)]) => Float(n as f64),
        (Builtin::Trunc, &[Float(x)]) => Int(arithmetic::truncate(x)?),
        (Builtin::AbsInt, &[Int(n)]) => Int(n.wrapping_abs()),
        (Builtin::AbsFloat, &[Float(x)]) => Float(x.abs()),
        (Builtin::MinInt, &[Int(a), Int(b)]) => Int(a.min(b)),
        (Builtin::MaxInt, &[Int(a), Int(b)]) => Int(a.max(b)),
        (Builtin::MinFloat, &[Float(a), Float(b)]) => Float(arithmetic::float_min(a, b)),
        (Builtin::MaxFloat, &[Float(a), Float(b)]) => Float(arithmetic::float_max(a, b)),
        (Builtin::Sqrt, &[Float(x)]) if x >= 0.0 => Float(x.sqrt()),
        (Builtin::TextLen, [Text(text)]) => Int(text.len() as i64),
        (Builtin::IntToText | Builtin::FloatToText, [number]) => Text(into_text(number.clone())),
        _ => return None,
    })
}

fn into_text(value: Value) -> Arc<[u8]> {
    match value {
        Value::Int(value) => value.to_string().as_bytes().into(),
        Value::Float(value) => Shortest::of(value)[..].into(),
        Value::Bool(value) => value.to_string().as_bytes().into(),
        Value::Text(text) => text,
    }
}
