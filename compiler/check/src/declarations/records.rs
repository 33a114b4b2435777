//! Records are structural: two with the same fields in the same order are one type.

use rustc_hash::FxHashMap;
use wo_format::graph::strongly_connected;
use wo_format::types::{Class, TypeId};
use wo_syntax::ast;

use super::types::library_records;
use super::{Declarations, TypeSyntax};

/// The fields of a record, or of records that mention one another, written out in prefix order.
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
    /// One of the records of this very shape, by its position.
    Member(usize),
}

impl<'a> Declarations<'a> {
    /// Gives each record its type, after those that it mentions.
    pub(super) fn identify_records(&mut self) {
        let shapes: Vec<Shape> = (0..self.type_decls.len()).map(|index| self.shape(index)).collect();
        let pending = |part: &Part| if let Part::Pending(index) = *part { Some(index as u32) } else { None };
        let mentions: Vec<Vec<u32>> =
            shapes.iter().map(|shape| shape.iter().filter_map(pending).collect()).collect();

        let mut known: FxHashMap<Shape, Vec<TypeId>> = FxHashMap::default();
        for (ty, fields) in library_records() {
            let parts = fields.iter().flat_map(|&(name, ty)| [Part::Field(name), Part::Type(ty)]);
            known.insert([Part::Record].into_iter().chain(parts).collect(), vec![ty]);
        }
        strongly_connected(&mentions, |group| {
            let mut group: Vec<usize> = group.iter().map(|&index| index as usize).collect();
            group.retain(|&index| !shapes[index].is_empty());
            group.sort_unstable();
            let settle = |&part: &Part<'a>| match part {
                Part::Pending(index) => {
                    group.binary_search(&index).map_or(Part::Type(self.type_decls[index].ty), Part::Member)
                }
                part => part,
            };
            let shape = group.iter().flat_map(|&index| &shapes[index]).map(settle).collect();
            let types = known.entry(shape).or_insert_with(|| {
                let names = group.iter().map(|&index| self.type_decls[index].name.text.into());
                names.map(|name| self.types.add_class(Class { name, ..Class::default() })).collect()
            });
            for (&index, &ty) in group.iter().zip(&*types) {
                self.type_decls[index].ty = ty;
            }
        });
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
            ast::TypeKind::Error => (Part::Type(TypeId::NEVER), [None; 2]),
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
