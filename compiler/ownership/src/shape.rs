//! How an expression stands for a place. Lowering reads the tree through these too, so the two cannot disagree.

use wo_check::typed::{Callee, Expr, ExprKind, FunctionKind, Mode, Program};
use wo_format::types::{Passing, Type, TypeId, Types};

/// Whether `ty` and `?ty` are different words.
pub fn is_scalar(types: &Types, ty: TypeId) -> bool {
    match types[ty] {
        Type::Int | Type::Float | Type::Bool => true,
        Type::Union(union) => types[union].is_bare(),
        _ => false,
    }
}

/// The operand of a conversion that leaves the word as it is.
pub fn converted<'a>(types: &Types, expr: &'a Expr) -> Option<&'a Expr> {
    match &expr.kind {
        ExprKind::Upcast(value) => Some(value),
        ExprKind::Wrap(value) if !is_scalar(types, value.ty) => Some(value),
        ExprKind::Unwrap { value, .. } if !is_scalar(types, expr.ty) => Some(value),
        _ => None,
    }
}

/// An expression without those conversions.
pub fn unconverted<'a>(types: &Types, mut expr: &'a Expr) -> &'a Expr {
    while let Some(value) = converted(types, expr) {
        expr = value;
    }
    expr
}

/// What a field, an element or an entry lies in, and its index or key.
pub fn container(expr: &Expr) -> Option<(&Expr, Option<&Expr>)> {
    match &expr.kind {
        ExprKind::Field { object, .. } | ExprKind::Latest(object) => Some((object, None)),
        ExprKind::Element { list: container, index }
        | ExprKind::Entry { map: container, key: index }
        | ExprKind::Lookup { map: container, key: index }
        | ExprKind::ValueAt { map: container, index } => Some((container, Some(index))),
        _ => None,
    }
}

pub fn is_place(types: &Types, expr: &Expr) -> bool {
    let expr = unconverted(types, expr);
    matches!(expr.kind, ExprKind::Local(_)) || container(expr).is_some()
}

/// Whether the value has one owner. A `@gc` object that is only now becoming an interface is still copied.
pub fn moves(types: &Types, expr: &Expr) -> bool {
    types.passing(unconverted(types, expr).ty) == Passing::Moves
}

/// Whether this is a field of a `@gc` object, where proofs end and claims begin.
pub fn is_shared_field(types: &Types, expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Field { object, .. } if types.passing(object.ty) == Passing::Shared)
}

/// The operands of a `??` that yields one of their places rather than a copy.
pub fn alternatives<'a>(types: &Types, expr: &'a Expr) -> Option<&'a [Expr]> {
    match &expr.kind {
        ExprKind::Coalesce(operands) if moves(types, expr) => Some(operands),
        _ => None,
    }
}

/// The type that a place is declared with, whatever it is read as.
pub fn slot_type(types: &Types, expr: &Expr) -> TypeId {
    let expr = unconverted(types, expr);
    match container(expr).map(|(container, _)| types[container.ty]) {
        Some(Type::Map(_, value)) => value,
        _ => expr.ty,
    }
}

/// How the argument at `position` is passed, or `None` for a receiver.
pub fn mode(program: &Program, callee: Callee, position: usize) -> Option<Mode> {
    match callee {
        Callee::Function(function) => {
            let function = &program[function];
            let is_receiver = position == 0 && matches!(function.kind, FunctionKind::Method(_));
            (!is_receiver).then(|| function.params[position])
        }
        Callee::Interface { interface, method } => {
            let method = &program.method_tables[interface.index()].methods[method as usize];
            position.checked_sub(1).map(|position| method.params[position].0)
        }
        Callee::Builtin(builtin) => Some(builtin.signature().parameters[position].mode),
        Callee::SortBy { .. } => Some(Mode::Mut),
    }
}
