//! Declared types, and the meaning of a type as it is written.

use rustc_hash::FxHashSet;
use wo_format::type_graph::parts;
use wo_format::types::{Class, Field, Interface, LIBRARY_RECORDS, Type, TypeId, Union, Variant};
use wo_syntax::{Code, Diagnostic, FileId, ast};

use super::{Declarations, report_repeats};
use crate::typed::FunctionId;

const PREDECLARED: [(&str, TypeId); 13] = [
    ("Int", TypeId::INT),
    ("Float", TypeId::FLOAT),
    ("Bool", TypeId::BOOL),
    ("Text", TypeId::TEXT),
    ("Bytes", TypeId::BYTES),
    ("Money", TypeId::INT),
    ("Timestamp", TypeId::INT),
    ("Id", TypeId::INT),
    ("SKU", TypeId::TEXT),
    ("Error", TypeId::ERROR),
    ("Stat", TypeId::STAT),
    ("Proc", TypeId::PROC),
    ("TimeParts", TypeId::TIME_PARTS),
];

pub fn library_records() -> impl Iterator<Item = (TypeId, &'static [(&'static str, TypeId)])> {
    LIBRARY_RECORDS.into_iter().filter_map(|(name, fields)| Some((predeclared(name)?, fields)))
}

fn predeclared(name: &str) -> Option<TypeId> {
    PREDECLARED.iter().find(|(known, _)| *known == name).map(|&(_, ty)| ty)
}

fn library_type(module: &str, name: &str) -> Option<TypeId> {
    match (module, name) {
        ("json", "Value") => Some(TypeId::JSON),
        ("net", "Conn") => Some(TypeId::INT),
        ("fs", "Stat") | ("proc", "Proc") | ("time", "TimeParts") => predeclared(name),
        _ => None,
    }
}

/// What this language calls a type that others spell so.
fn usual_name(foreign: &str) -> Option<&'static str> {
    Some(match foreign.to_ascii_lowercase().as_str() {
        "string" | "str" | "char" => "Text",
        "integer" | "long" | "i32" | "i64" | "u64" | "int64" | "usize" => "Int",
        "double" | "f32" | "f64" | "float64" => "Float",
        "boolean" => "Bool",
        "list" | "array" | "vec" => "multi T",
        "dict" | "map" | "hashmap" => "map<K, V>",
        _ => return None,
    })
}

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

    /// `NEVER` if any part of it is wrong.
    pub fn resolve_type(&mut self, ty: &ast::Type<'a>, diagnostics: &mut Vec<Diagnostic>) -> TypeId {
        match ty.kind {
            ast::TypeKind::Named(path) => self.resolve_path(path, diagnostics),
            ast::TypeKind::Ref(path) => {
                self.resolve_path(path, diagnostics);
                TypeId::INT
            }
            ast::TypeKind::Optional(inner) => match self.resolve_type(inner, diagnostics) {
                TypeId::NEVER => TypeId::NEVER,
                inner => self.types.optional(inner),
            },
            ast::TypeKind::Multi(element) => match self.resolve_type(element, diagnostics) {
                TypeId::NEVER => TypeId::NEVER,
                element => self.types.intern(Type::List(element)),
            },
            ast::TypeKind::Map(key, value) => {
                match (self.resolve_key(key, diagnostics), self.resolve_type(value, diagnostics)) {
                    (TypeId::NEVER, _) | (_, TypeId::NEVER) => TypeId::NEVER,
                    (key, value) => self.types.intern(Type::Map(key, value)),
                }
            }
            ast::TypeKind::Error => TypeId::NEVER,
        }
    }

    fn resolve_key(&mut self, key: &ast::Type<'a>, diagnostics: &mut Vec<Diagnostic>) -> TypeId {
        let ty = self.resolve_type(key, diagnostics);
        if self.is_bare_union(ty)
            || matches!(ty, TypeId::INT | TypeId::BOOL | TypeId::TEXT | TypeId::BYTES | TypeId::NEVER)
        {
            return ty;
        }
        let message = format!("`{}` cannot be a map's key", self.types.name(ty));
        let note = "a key is an Int, a Bool, a Text, Bytes, or a union without payloads";
        diagnostics.push(Diagnostic::new(Code::TypeMismatch, key.span, message).note(note));
        TypeId::NEVER
    }

    fn resolve_path(&self, path: &ast::Path<'a>, diagnostics: &mut Vec<Diagnostic>) -> TypeId {
        self.find_type(path).unwrap_or_else(|| {
            let (name, span) = (path.name.text, path.span());
            let message = format!("there is no type `{}`", self.sources.text(span));
            let error = Diagnostic::new(Code::UnknownType, span, message);
            diagnostics.push(match usual_name(name) {
                Some(usual) => error.help(format!("write `{usual}`")),
                None if name == "Never" => error.help(
                    "only `abort` and `env.exit` never return: have this function give the message or the status, \
                     and pass that to one of them",
                ),
                None => self.suggest(error, name, self.all_type_names()),
            });
            TypeId::NEVER
        })
    }

    pub fn all_type_names(&self) -> impl Iterator<Item = &'a str> {
        self.type_names.keys().copied().chain(PREDECLARED.map(|(name, _)| name))
    }

    /// The program's own declaration that a path names.
    pub fn find_type_decl(&self, path: &ast::Path<'a>) -> Option<usize> {
        let index = self.type_names.get(path.name.text)?;
        let home = self.path_of(self.module_of(self.type_decls[index].name.span.file));
        path.qualifier.is_none_or(|module| home.rsplit('/').next() == Some(module.text)).then_some(index)
    }

    pub fn find_type(&self, path: &ast::Path<'a>) -> Option<TypeId> {
        let file: FileId = path.name.span.file;
        if let Some(module) = path.qualifier {
            self.imports_named(file, module.text).for_each(|import| import.mark_used());
        }
        if let Some(index) = self.find_type_decl(path) {
            let declaration = &self.type_decls[index];
            self.note_use(file, declaration.name.span);
            return Some(declaration.ty);
        }
        match path.qualifier {
            Some(module) => library_type(module.text, path.name.text),
            None => predeclared(path.name.text),
        }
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
        let (mut seen, mut open) = (FxHashSet::default(), vec![ty]);
        while let Some(ty) = open.pop() {
            if matches!(self.types[ty], Type::Interface(_)) {
                return Some(ty);
            }
            open.extend(
                parts(&self.types, ty).into_iter().rev().filter(|&part| seen.insert(part)).map(TypeId),
            );
        }
        None
    }

    pub fn is_gc(&self, ty: TypeId) -> bool {
        self.types.class(ty).is_some_and(|class| class.shared)
    }
}

fn typed_field(field: &ast::Field, ty: TypeId) -> Field {
    Field { name: field.name.text.into(), ty, has_default: false }
}
