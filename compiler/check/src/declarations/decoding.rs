//! Which defaults `json.decode` uses. Records with the same fields are one type, but each has defaults of its own, and a
//! type has one set at run time: that of the record which the program decodes.

use rustc_hash::FxHashSet;
use wo_format::types::Type;
use wo_syntax::{Code, Diagnostic, ast};

use super::{Declarations, TypeSyntax};

impl<'a> Declarations<'a> {
    /// Takes the defaults of each declaration that decoding `target` can meet.
    pub fn note_decoded(&mut self, target: &'a ast::Type<'a>, diagnostics: &mut Vec<Diagnostic>) {
        let (mut pending, mut seen) = (vec![target], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            match ty.kind {
                ast::TypeKind::Optional(inner)
                | ast::TypeKind::Multi(inner)
                | ast::TypeKind::Map(_, inner) => pending.push(inner),
                ast::TypeKind::Named(path)
                    if let Some(index) = self.find_type_decl(path)
                        && seen.insert(index) =>
                {
                    pending.extend(self.type_decls[index].fields().iter().map(|field| &field.ty));
                    if let TypeSyntax::Union(union) = self.type_decls[index].syntax {
                        let payloads = union.variants.iter().flat_map(|variant| variant.payload);
                        pending.extend(payloads.map(|field| &field.ty));
                    }
                    let chosen = *self.decoded_as.entry(self.type_decls[index].ty).or_insert(index);
                    if chosen == index {
                        self.adopt_defaults(index);
                    } else if !self.spelled_defaults(chosen).eq(self.spelled_defaults(index)) {
                        return diagnostics.push(self.differing_defaults(target, [chosen, index]));
                    }
                }
                _ => {}
            }
        }
    }

    fn adopt_defaults(&mut self, index: usize) {
        let declaration = &self.type_decls[index];
        let Type::Class(class) = self.types[declaration.ty] else { return };
        for ((position, field), default) in
            (0..).zip(&mut self.types[class].fields).zip(&declaration.defaults)
        {
            field.has_default = default.is_some();
            match *default {
                Some(default) => self.defaults.insert((declaration.ty, position), default),
                None => self.defaults.remove(&(declaration.ty, position)),
            };
        }
    }

    fn spelled_defaults(&self, index: usize) -> impl Iterator<Item = Option<&str>> {
        let defaults = self.type_decls[index].fields().iter().map(|field| field.default);
        defaults.map(|default| default.map(|default| self.sources.text(default.span)))
    }

    fn differing_defaults(&self, target: &ast::Type, records: [usize; 2]) -> Diagnostic {
        let [one, other] = records.map(|index| self.type_decls[index].name);
        let message = format!(
            "`{}` and `{}` are both decoded, and are one type with different defaults",
            one.text, other.text
        );
        Diagnostic::new(Code::TypeMismatch, target.span, message)
            .related(one.span, "one is declared here")
            .related(other.span, "and the other here")
            .help("declare either as a `class`, which is a type of its own")
    }
}
