//! WO-E304, WO-E305 and WO-E307: a borrow cannot be given away, and an alias cannot own.

use wo_check::typed::{Expr, ExprKind};
use wo_format::types::{Type, Types};
use wo_syntax::{Code, Diagnostic, Sources, Span};

use crate::excerpt::excerpt;
use crate::{Role, Variable};

/// `place` would move, but is only borrowed. It starts at `owner`, or lies in a `@gc` object if there is none.
pub fn escapes(sources: &Sources, types: &Types, place: &Expr, owner: Option<&Variable>) -> Diagnostic {
    let text = excerpt(sources, place.span);
    let name = owner.map_or_default(|owner| excerpt(sources, owner.span));
    let diagnostic = match owner {
        Some(owner) if owner.role == Role::Owned => {
            Diagnostic::new(Code::MoveOutOfPlace, place.span, format!("cannot move `{text}` out of `{name}`"))
                .related(owner.span, format!("`{name}` owns it, and has to stay whole"))
        }
        _ => {
            let message = format!("cannot move `{text}`, which is only borrowed");
            let diagnostic = Diagnostic::new(Code::BorrowEscapes, place.span, message);
            match owner {
                None => diagnostic.note("it lies in a `@gc` object, which others may share"),
                Some(owner) if owner.role == Role::Receiver => {
                    diagnostic.note("a method only borrows `self`")
                }
                Some(owner) if owner.role == Role::Alias => diagnostic
                    .related(owner.span, format!("`{name}` is an alias: it points at what another owns")),
                Some(owner) => {
                    diagnostic.related(owner.span, format!("`{name}` is borrowed from the caller"))
                }
            }
        }
    };
    let diagnostic =
        diagnostic.label("this would need its own owner").help(format!("copy it with `clone({text})`"));
    let filler = match types[place.ty] {
        Type::Optional(_) => "nil",
        Type::List(_) => "[]",
        Type::Map(..) => "{}",
        _ => "new_value",
    };
    let exchange = format!("`replace({text}, {filler})`");
    let other_way = match (&place.kind, owner.map(|owner| owner.role)) {
        (ExprKind::Local(_), Some(Role::Receiver)) => return diagnostic,
        (ExprKind::Local(_), Some(Role::Alias)) => {
            "or move it out of its place: with `replace` or `pop`, `for x in take xs` or `switch take x`"
                .into()
        }
        (_, Some(Role::Shared)) | (ExprKind::Local(_), _) => {
            format!("or declare the parameter as `take {name}`, so that the caller gives it away")
        }
        (ExprKind::Element { list, .. } | ExprKind::Latest(list), _) => {
            let list = excerpt(sources, list.span);
            format!("or move it out with `pop({list})`, `remove_at({list}, i)` or {exchange}")
        }
        _ => format!("or move it out and leave something in its place, with {exchange}"),
    };
    diagnostic.help(other_way)
}

/// `origin` is what the alias was first pointed at.
pub fn assigned_to_alias(sources: &Sources, alias: Span, origin: Option<Span>) -> Diagnostic {
    let name = excerpt(sources, alias);
    let message = format!("cannot assign a new value to `{name}`, which is an alias");
    let diagnostic = Diagnostic::new(Code::AssignToAlias, alias, message).label("an alias owns nothing");
    let place = origin.map(|origin| excerpt(sources, origin)).filter(|place| *place != name);
    let diagnostic = match &place {
        Some(place) => diagnostic.help(format!("assign the place instead: `{place} = …`")),
        None => diagnostic.help(format!("assign the place instead, or write `replace({name}, …)`")),
    };
    let diagnostic = diagnostic.help(format!("for a value of its own, start again with `let {name} = …`"));
    match origin {
        Some(origin) => diagnostic.related(origin, format!("`{name}` became an alias here")),
        None => diagnostic,
    }
}
