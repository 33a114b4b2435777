//! Fields and elements.

use wo_format::types::{Type, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::convert::{Reason, Untested};
use super::shape::container;
use super::{Checker, Hint};
use crate::typed::*;

impl<'a> Checker<'_, 'a> {
    /// `object.name`, without a call.
    pub(super) fn member(
        &mut self,
        object: &'a ast::Expr<'a>,
        name: ast::Name<'a>,
        hint: Hint,
        span: Span,
    ) -> Expr {
        if let Some(qualifier) = self.qualifier(object) {
            return self.qualified(qualifier, name, hint, span);
        }
        let object = self.operand(object, Untested::Accessed);
        if object.ty == TypeId::NEVER {
            return object;
        }
        let Some(field) = self.field_of(object.ty, name.text) else {
            return match self.program.constant_names.get((Some(object.ty), name.text)) {
                Some(constant) if matches!(object.kind, ExprKind::Local(_)) => self.constant(constant, span),
                _ => self.fail(self.unknown_field(object.ty, name)),
            };
        };
        match self.program.types.fields(object.ty, 0)[field as usize].ty {
            TypeId::NEVER => self.placeholder(span),
            ty => {
                let place = self.node(ExprKind::Field { object: Box::new(object), field }, ty, span);
                self.read(place)
            }
        }
    }

    pub(super) fn field_of(&self, ty: TypeId, name: &str) -> Option<u32> {
        self.program.types.class(ty).and_then(|_| self.program.members.get(&(ty, name)).copied())
    }

    pub(super) fn unknown_field(&self, ty: TypeId, name: ast::Name<'a>) -> Diagnostic {
        let message = format!("`{}` has no field `{}`", self.type_name(ty), name.text);
        let error = Diagnostic::new(Code::UnknownMember, name.span, message);
        match self.program.types[ty] {
            _ if self.program.method_signature(ty, name.text).is_some() => {
                error.help(format!("it is a method: call it, as `.{}(…)`", name.text))
            }
            Type::Class(class) => {
                let fields = self.program.types[class].fields.iter().map(|field| &field.name[..]);
                self.program.suggest(self.show_declaration(error, ty), name.text, fields)
            }
            Type::Union(_) => error.help("a payload is reached through `switch`"),
            Type::Interface(_) => error.note("an interface has only methods"),
            _ if matches!(name.text, "len" | "length" | "size" | "count") => error.help("write `len(…)`"),
            _ => error,
        }
    }

    pub(super) fn show_declaration(&self, error: Diagnostic, ty: TypeId) -> Diagnostic {
        match self.program.declaration_of(ty) {
            Some(declaration) => error.related(declaration.name.span, "declared here"),
            None => error,
        }
    }

    pub(super) fn index(&mut self, object: &'a ast::Expr<'a>, index: &'a ast::Expr<'a>, span: Span) -> Expr {
        let mut object = Box::new(self.operand(object, Untested::Accessed));
        match self.program.types[object.ty] {
            Type::List(element) => {
                let index = Box::new(self.expect(index, TypeId::INT, Reason::Evident));
                self.recheck(&mut object);
                self.node(ExprKind::Element { list: object, index }, element, span)
            }
            Type::Map(key, value) => {
                let key = Box::new(self.expect(index, key, Reason::Evident));
                self.recheck(&mut object);
                let ty = self.program.types.optional(value);
                self.node(ExprKind::Lookup { map: object, key }, ty, span)
            }
            kind => {
                self.check_loosely([index]);
                let message = format!("`{}` cannot be indexed", self.type_name(object.ty));
                let error = Diagnostic::new(Code::TypeMismatch, object.span, message);
                self.fail(match kind {
                    Type::Never => return *object,
                    Type::Text => {
                        error.help("write `byte_at(t, i)` for a byte, or `substr(t, i, 1)` for a Text")
                    }
                    Type::Bytes => error.help("write `bytes_at(b, i)`"),
                    _ => error.note("only a multi or a map can be"),
                })
            }
        }
    }

    /// A lookup as the map's own slot, which can be written.
    pub(super) fn slot(&self, place: Expr) -> Expr {
        match place.kind {
            ExprKind::Lookup { map, key } => {
                let Type::Map(_, ty) = self.program.types[map.ty] else {
                    unreachable!("a lookup is in a map")
                };
                Expr { kind: ExprKind::Entry { map, key }, ty, ..place }
            }
            _ => place,
        }
    }

    /// Refuses a write to a `pub(read)` field, or to anything that it owns, from outside its class.
    ///
    /// Writes through an alias or by a method are left to the ownership pass, which knows of them.
    pub(super) fn check_writable(&mut self, place: &Expr) {
        let Some(inner) = container(place) else { return };
        if let ExprKind::Field { object, field } = &place.kind {
            if self.class != Some(object.ty)
                && let Some(&declared) = self.program.read_only.get(&(object.ty, *field))
            {
                let class = self.type_name(object.ty);
                let message = format!(
                    "only the methods of `{class}` can write `{}`",
                    self.program.sources.text(declared)
                );
                let error = Diagnostic::new(Code::ReadOnlyField, place.span, message)
                    .related(declared, "declared `pub(read)` here")
                    .help(format!("add a method to `{class}` that makes this change"));
                return self.report(error);
            }
            if self.program.is_gc(object.ty) {
                return;
            }
        }
        self.check_writable(inner);
    }
}
