//! The classes, records, unions and interfaces that the program declares.

use wo_format::type_graph::reachable;
use wo_format::types::{Class, Field, Interface, Type, TypeId, Union, Variant};
use wo_syntax::{Diagnostic, ast};

use super::predeclared::library_records;
use super::{Declarations, report_repeats};
use crate::typed::FunctionId;

pub struct TypeDecl<'a> {
    pub name: ast::Name<'a>,
    pub ty: TypeId,
    pub syntax: TypeSyntax<'a>,
    /// By field.
    pub defaults: Vec<Option<FunctionId>>,
}

#[derive(Clone, Copy)]
pub enum TypeSyntax<'a> {
    Class(&'a ast::Class<'a>),
    Record(&'a ast::Record<'a>),
    Union(&'a ast::Union<'a>),
    Interface(&'a ast::Interface<'a>),
}

impl<'a> TypeDecl<'a> {
    pub fn fields(&self) -> &'a [ast::Field<'a>] {
        match self.syntax {
            TypeSyntax::Class(class) => class.fields,
            TypeSyntax::Record(record) => record.fields,
            TypeSyntax::Union(_) | TypeSyntax::Interface(_) => &[],
        }
    }
}

impl<'a> Declarations<'a> {
    pub(super) fn declare_types(&mut self, files: &[ast::File<'a>], diagnostics: &mut Vec<Diagnostic>) {
        for (ty, fields) in library_records() {
            self.members.extend(fields.iter().zip(0..).map(|(&(name, _), index)| ((ty, name), index)));
        }
        for item in files.iter().flat_map(|file| file.items) {
            self.name_type(item, diagnostics);
        }
        self.identify_records();
        for index in 0..self.type_decls.len() {
            self.define_type(index, diagnostics);
        }
    }

    /// Makes a type known by name, so that any other may mention it.
    fn name_type(&mut self, item: &ast::Item<'a>, diagnostics: &mut Vec<Diagnostic>) {
        let (name, ty, syntax) = match *item {
            ast::Item::Class(class) => {
                let empty = Class { name: class.name.text.into(), shared: class.is_gc, ..Class::default() };
                (class.name, self.types.add_class(empty), TypeSyntax::Class(class))
            }
            ast::Item::Interface(interface) => {
                let empty = Interface { name: interface.name.text.into(), implementers: Vec::new() };
                (interface.name, self.types.add_interface(empty), TypeSyntax::Interface(interface))
            }
            ast::Item::Union(union) => {
                // Whether it is bare has to be known from the start, since that decides if it can be a map's key.
                let variant = |variant: &ast::Variant| Variant {
                    name: variant.name.text.into(),
                    fields: variant.payload.iter().map(|field| typed_field(field, TypeId::NEVER)).collect(),
                };
                let variants = union.variants.iter().map(variant).collect();
                let ty = self.types.add_union(Union { name: union.name.text.into(), variants });
                (union.name, ty, TypeSyntax::Union(union))
            }
            ast::Item::Record(record) => (record.name, TypeId::NEVER, TypeSyntax::Record(record)),
            ast::Item::Function(_) | ast::Item::Const(_) | ast::Item::Test(_) => return,
        };
        self.type_names.declare(name.text, name, self.type_decls.len(), diagnostics);
        self.type_decls.push(TypeDecl { name, ty, syntax, defaults: Vec::new() });
    }

    fn define_type(&mut self, index: usize, diagnostics: &mut Vec<Diagnostic>) {
        let TypeDecl { ty, syntax, .. } = self.type_decls[index];
        self.declared_by.entry(ty).or_insert(index);
        match (syntax, self.types[ty]) {
            (TypeSyntax::Interface(interface), _) => self.define_interface(ty, interface, diagnostics),
            (TypeSyntax::Union(union), Type::Union(id)) => {
                self.name_members(ty, union.variants.iter().map(|variant| variant.name), diagnostics);
                for (position, variant) in union.variants.iter().enumerate() {
                    report_repeats(variant.payload.iter().map(|field| field.name), diagnostics);
                    self.types[id].variants[position].fields =
                        self.resolve_fields(variant.payload, diagnostics);
                    let owners = self.variant_owners.entry(variant.name.text).or_default();
                    if owners.last() != Some(&ty) {
                        owners.push(ty);
                    }
                }
            }
            (_, Type::Class(id)) => {
                let fields = self.type_decls[index].fields();
                self.name_members(ty, fields.iter().map(|field| field.name), diagnostics);
                self.types[id].fields = self.resolve_fields(fields, diagnostics);
                if self.declared_by[&ty] == index {
                    let read_only = (0..).zip(fields).filter(|(_, field)| field.is_read_only);
                    self.read_only
                        .extend(read_only.map(|(position, field)| ((ty, position), field.name.span)));
                }
            }
            _ => unreachable!("a declaration has the kind of type that it was given when it was named"),
        }
    }

    pub(super) fn name_members(
        &mut self,
        owner: TypeId,
        names: impl Iterator<Item = ast::Name<'a>> + Clone,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        report_repeats(names.clone(), diagnostics);
        for (name, index) in names.zip(0..) {
            self.members.entry((owner, name.text)).or_insert(index);
        }
    }

    fn resolve_fields(&mut self, fields: &[ast::Field<'a>], diagnostics: &mut Vec<Diagnostic>) -> Vec<Field> {
        fields.iter().map(|field| typed_field(field, self.resolve_type(&field.ty, diagnostics))).collect()
    }

    /// None for a type that the program does not declare.
    pub fn declaration_of(&self, ty: TypeId) -> Option<&TypeDecl<'a>> {
        self.declared_by.get(&ty).map(|&index| &self.type_decls[index])
    }

    pub fn field_syntax(&self, class: TypeId, field: u32) -> Option<&'a ast::Field<'a>> {
        self.declaration_of(class)?.fields().get(field as usize)
    }

    pub fn is_bare_union(&self, ty: TypeId) -> bool {
        matches!(self.types[ty], Type::Union(union) if self.types[union].is_bare())
    }

    /// An interface that `ty` is, or holds at any depth.
    pub fn interface_within(&self, ty: TypeId) -> Option<TypeId> {
        reachable(&self.types, ty).find(|&part| matches!(self.types[part], Type::Interface(_)))
    }

    pub fn is_gc(&self, ty: TypeId) -> bool {
        self.types.class(ty).is_some_and(|class| class.shared)
    }
}

fn typed_field(field: &ast::Field, ty: TypeId) -> Field {
    Field { name: field.name.text.into(), ty, has_default: false }
}
