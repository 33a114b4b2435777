//! The meaning of a type as it is written.

use wo_format::types::{Type, TypeId};
use wo_syntax::{Code, Diagnostic, ast};

use super::Declarations;
use super::predeclared::{PREDECLARED, library_type, predeclared};

impl<'a> Declarations<'a> {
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
        let file = path.name.span.file;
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
