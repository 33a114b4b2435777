//! Records are structural: two with the same fields in the same order are one type.

use rustc_hash::FxHashMap;
use wo_format::types::{Class, TypeId};
use wo_syntax::ast;

use super::partition::refine;
use super::predeclared::library_records;
use super::{Declarations, TypeSyntax};

/// The fields of a record, written out in prefix order.
type Shape<'a> = Vec<Part<'a>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part<'a> {
    Record,
    Field(&'a str),
    Optional,
    Multi,
    Map,
    Type(TypeId),
    /// A record that has no type yet, by its declaration.
    Pending(usize),
    /// Some record, whichever it is.
    AnyRecord,
}

impl<'a> Declarations<'a> {
    /// Gives each record its type. Two are taken to be the same until their fields, at some depth, tell them apart.
    pub(super) fn identify_records(&mut self) {
        let shapes: Vec<Shape> = (0..self.type_decls.len()).map(|index| self.shape(index)).collect();
        // The library's records hold no records, so their shapes alone identify them.
        let library: FxHashMap<Shape, TypeId> = library_records()
            .map(|(ty, fields)| {
                let parts = fields.iter().flat_map(|&(name, ty)| [Part::Field(name), Part::Type(ty)]);
                ([Part::Record].into_iter().chain(parts).collect(), ty)
            })
            .collect();
        let from_library: Vec<_> = shapes.iter().map(|shape| library.get(shape).copied()).collect();

        let mut outlines = FxHashMap::default();
        let mut mentions = vec![Vec::new(); shapes.len()];
        let by_outline = shapes.iter().zip(&mut mentions).map(|(shape, mentions)| {
            let blur = |&part: &Part<'a>| {
                let Part::Pending(index) = part else { return part };
                from_library[index].map(Part::Type).unwrap_or_else(|| {
                    mentions.push(index);
                    Part::AnyRecord
                })
            };
            let next = outlines.len();
            *outlines.entry(shape.iter().map(blur).collect::<Shape>()).or_insert(next)
        });
        let groups = refine(by_outline.collect(), &mentions);

        let mut types = FxHashMap::default();
        for index in (0..shapes.len()).filter(|&index| !shapes[index].is_empty()) {
            let record = &mut self.type_decls[index];
            let new = || self.types.add_class(Class { name: record.name.text.into(), ..Class::default() });
            record.ty =
                from_library[index].unwrap_or_else(|| *types.entry(groups[index]).or_insert_with(new));
        }
    }

    /// Empty for anything but a record.
    fn shape(&self, index: usize) -> Shape<'a> {
        let TypeSyntax::Record(record) = self.type_decls[index].syntax else { return Shape::new() };
        let mut shape = vec![Part::Record];
        for field in record.fields {
            shape.push(Part::Field(field.name.text));
            self.spell(&field.ty, &mut shape);
        }
        shape
    }

    fn spell(&self, ty: &ast::Type<'a>, shape: &mut Shape<'a>) {
        let (part, inner) = match ty.kind {
            ast::TypeKind::Optional(inner) => (Part::Optional, [Some(inner), None]),
            ast::TypeKind::Multi(element) => (Part::Multi, [Some(element), None]),
            ast::TypeKind::Map(key, value) => (Part::Map, [Some(key), Some(value)]),
            ast::TypeKind::Ref(_) => (Part::Type(TypeId::INT), [None; 2]),

            ast::TypeKind::Named(path) => match self.find_type_decl(path) {
                Some(index) if matches!(self.type_decls[index].syntax, TypeSyntax::Record(_)) => {
                    (Part::Pending(index), [None; 2])
                }
                _ => (Part::Type(self.find_type(path).unwrap_or(TypeId::NEVER)), [None; 2]),
            },
        };
        shape.push(part);
        inner.into_iter().flatten().for_each(|inner| self.spell(inner, shape));
    }
}
