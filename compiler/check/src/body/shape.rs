//! Questions about a typed expression that its nodes alone can answer.

use crate::typed::{Expr, ExprKind, LocalId, NilCheck};
use crate::writes::Fields;

/// Matches each kind of place that lies in another, and each conversion, binding what is inside.
macro_rules! lies_in {
    ($inner:ident) => {
        ExprKind::Field { object: $inner, .. }
            | ExprKind::Element { list: $inner, .. }
            | ExprKind::Latest($inner)
            | ExprKind::Entry { map: $inner, .. }
            | ExprKind::Lookup { map: $inner, .. }
            | ExprKind::ValueAt { map: $inner, .. }
            | ExprKind::Unwrap { value: $inner, .. }
            | ExprKind::Wrap($inner)
            | ExprKind::Upcast($inner)
    };
}

pub fn container(place: &Expr) -> Option<&Expr> {
    if let lies_in!(inner) = &place.kind { Some(inner) } else { None }
}

pub fn container_mut(place: &mut Expr) -> Option<&mut Expr> {
    if let lies_in!(inner) = &mut place.kind { Some(inner) } else { None }
}

pub fn unconverted(value: &Expr) -> &Expr {
    match &value.kind {
        ExprKind::Unwrap { value, .. } | ExprKind::Wrap(value) | ExprKind::Upcast(value) => {
            unconverted(value)
        }
        _ => value,
    }
}

pub fn is_place(value: &Expr) -> bool {
    let value = unconverted(value);
    matches!(value.kind, ExprKind::Local(_)) || container(value).is_some()
}

/// The local that a place lies in, or is.
pub fn root(place: &Expr) -> Option<LocalId> {
    if let ExprKind::Local(local) = place.kind { Some(local) } else { root(container(place)?) }
}

/// None unless the place is a local, or is reached from one through fields alone.
pub fn field_path(place: &Expr) -> Option<(LocalId, Fields)> {
    match &unconverted(place).kind {
        ExprKind::Local(local) => Some((*local, Fields::new())),
        ExprKind::Field { object, field } => {
            let (local, mut fields) = field_path(object)?;
            fields.push(*field);
            Some((local, fields))
        }
        _ => None,
    }
}

/// What a use of a narrowed value checks. None for any other value.
pub fn narrowing_of(value: &Expr) -> Option<NilCheck> {
    match value.kind {
        ExprKind::Unwrap { check, .. } if check != NilCheck::Key => Some(check),
        _ => None,
    }
}

/// A narrowed value as the `?T` that it is declared to be.
pub fn without_narrowing(value: Expr) -> Expr {
    match value.kind {
        ExprKind::Unwrap { value, check } if check != NilCheck::Key => *value,
        _ => value,
    }
}
