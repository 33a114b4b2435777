//! Constructors, variants and the database forms.

use wo_format::types::{Type, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::Checker;
use super::convert::Reason;
use crate::declarations::{TypeSyntax, declared_twice};
use crate::typed::*;
use crate::wording::{counted, listed};

impl<'a> Checker<'_, 'a> {
    pub(super) fn construct(&mut self, syntax: &'a ast::Constructor<'a>, span: Span) -> Expr {
        let Some(ty) = self.class_named(&syntax.class, syntax.fields) else { return self.placeholder(span) };
        let (mut values, given) = self.field_values(ty, syntax.fields);
        // An unknown field is most likely a misspelling of the one that is missing.
        let all_known = syntax.fields.iter().all(|field| self.field_of(ty, field.name.text).is_some());

        let declaration = self.program.find_type_decl(&syntax.class);
        let mut missing = Vec::new();
        for field in (0..given.len()).filter(|&field| given[field].is_none()) {
            match self.omitted_value(ty, declaration, field, span) {
                Some(value) => values.push(FieldValue { field: field as u32, value }),
                None => missing.push(field),
            }
        }
        if !missing.is_empty() && all_known {
            self.report(self.missing_fields(ty, &missing, syntax.class.span()));
        }
        self.node(ExprKind::Construct(values), ty, span)
    }

    /// The class or record that a constructor names. If there is none, its fields are only checked.
    fn class_named(&mut self, path: &ast::Path<'a>, fields: &'a [ast::FieldValue<'a>]) -> Option<TypeId> {
        let found = self.program.find_type(path);
        if let Some(ty) = found.filter(|&ty| self.program.types.class(ty).is_some()) {
            return Some(ty);
        }
        let (name, span) = (self.program.sources.text(path.span()), path.span());
        let error = |message| Diagnostic::new(Code::UnknownClass, span, message);
        self.report(match found.map(|ty| self.program.types[ty]) {
            Some(Type::Union(_)) => {
                error(format!("`{name}` is a union, not a class")).help("build one of its variants")
            }
            Some(Type::Interface(_)) => error(format!("`{name}` is an interface, not a class"))
                .help("build a class that has its methods"),
            Some(_) => error(format!("`{name}` is not a class")),
            None if self.program.variant_owners.contains_key(path.name.text) => {
                error(format!("`{name}` is a variant, not a class")).help(format!("write `{name}(…)`"))
            }
            None => self.program.suggest(
                error(format!("there is no class `{name}`")),
                name,
                self.program.all_type_names(),
            ),
        });
        self.check_loosely(fields.iter().map(|field| &field.value));
        None
    }

    /// The values that are written, and for each field where it is.
    fn field_values(
        &mut self,
        ty: TypeId,
        written: &'a [ast::FieldValue<'a>],
    ) -> (Vec<FieldValue>, Vec<Option<Span>>) {
        let mut given = vec![None; self.program.types.fields(ty, 0).len()];
        let mut values = Vec::with_capacity(given.len());
        for ast::FieldValue { name, value } in written {
            let Some(field) = self.field_of(ty, name.text) else {
                self.report(self.unknown_field(ty, *name));
                self.check_loosely([value]);
                continue;
            };
            if let Some(first) = given[field as usize].replace(name.span) {
                let message = format!("the field `{}` is given twice", name.text);
                self.report(Diagnostic { message, ..declared_twice(*name, first) });
            }
            let declared = self.program.field_syntax(ty, field);
            let reason = declared.map_or(Reason::Evident, |field| Reason::Declared(field.ty.span));
            let value = self.expect(value, self.program.types.fields(ty, 0)[field as usize].ty, reason);
            values.push(FieldValue { field, value });
        }
        (values, given)
    }

    /// Defaults belong to the declaration that was named, since records of one type can each have their own.
    fn omitted_value(
        &mut self,
        class: TypeId,
        declaration: Option<usize>,
        field: usize,
        span: Span,
    ) -> Option<Expr> {
        let declared = &self.program.types.fields(class, 0)[field];
        let ty = declared.ty;
        let is_duplicate = self.field_of(class, &declared.name) != Some(field as u32);
        if ty == TypeId::NEVER || is_duplicate {
            return Some(self.placeholder(span));
        }
        let declaration = declaration.map(|index| &self.program.type_decls[index]);
        let default = declaration
            .and_then(|declaration| declaration.defaults[field].zip(declaration.fields()[field].default));
        let Some((function, syntax)) = default else {
            return self.accepts_nil(ty).then(|| self.node(ExprKind::Nil, ty, span));
        };
        let kind = match (syntax.kind, self.program.types[ty]) {
            (ast::ExprKind::Int(value), Type::Int) => ExprKind::Int(value),
            (ast::ExprKind::Float(value), Type::Float) => ExprKind::Float(value),
            (ast::ExprKind::Bool(value), Type::Bool) => ExprKind::Bool(value),
            (ast::ExprKind::Text(text), Type::Text) => ExprKind::Text(text.into()),
            (ast::ExprKind::Nil, Type::Optional(_)) => ExprKind::Nil,
            (ast::ExprKind::Multi([]), Type::List(_)) => ExprKind::List(Vec::new()),
            (ast::ExprKind::EmptyMap, Type::Map(..)) => ExprKind::EmptyMap,
            _ => ExprKind::Call { callee: Callee::Function(function), args: Vec::new() },
        };
        Some(self.node(kind, ty, span))
    }

    fn missing_fields(&self, ty: TypeId, missing: &[usize], span: Span) -> Diagnostic {
        let fields = self.program.types.fields(ty, 0);
        let names = listed(missing.iter().map(|&field| &fields[field].name), "and");
        let noun = if missing.len() == 1 { "field" } else { "fields" };
        let message = format!("this `{}` lacks the {noun} {names}", self.program.sources.text(span));
        let declared =
            missing.iter().take(3).filter_map(|&field| self.program.field_syntax(ty, field as u32));
        declared
            .fold(Diagnostic::new(Code::MissingField, span, message), |error, field| {
                error.related(field.name.span, "it has no default, and is not optional")
            })
            .help(format!("add `{}: …`", fields[missing[0]].name))
    }

    pub(super) fn variant(
        &mut self,
        union: TypeId,
        variant: u32,
        args: &'a [ast::Expr<'a>],
        span: Span,
    ) -> Expr {
        let declared = self.variant_syntax(union, variant);
        self.program.note_use(self.file, declared.name.span);
        if args.len() != declared.payload.len() {
            self.report(wrong_payload_count(declared, args.len(), span));
            self.check_loosely(args);
            return self.node(ExprKind::Error, union, span);
        }
        let payload = args.iter().zip(declared.payload).enumerate().map(|(index, (value, field))| {
            self.expect(
                value,
                self.program.types.fields(union, variant)[index].ty,
                Reason::Declared(field.ty.span),
            )
        });
        let payload = payload.collect();
        self.node(ExprKind::Variant { variant, payload }, union, span)
    }

    pub(super) fn variant_syntax(&self, union: TypeId, variant: u32) -> &'a ast::Variant<'a> {
        match self.program.declaration_of(union).map(|declaration| declaration.syntax) {
            Some(TypeSyntax::Union(syntax)) => &syntax.variants[variant as usize],
            _ => unreachable!("every union is declared by the program"),
        }
    }

    /// `insert C { … }` gives the new row's Id. A database would fill in the fields that are left out.
    pub(super) fn insert(&mut self, syntax: &'a ast::Constructor<'a>, span: Span) -> Expr {
        let class = self.class_named(&syntax.class, syntax.fields);
        let fields = class.map(|ty| self.field_values(ty, syntax.fields).0).unwrap_or_default();
        self.database("insert", fields.into_iter().map(|field| field.value).collect(), TypeId::INT, span)
    }

    pub(super) fn select(&mut self, class: &ast::Path<'a>, span: Span) -> Expr {
        let Some(class) = self.class_named(class, &[]) else { return self.placeholder(span) };
        let rows = self.program.types.intern(Type::List(class));
        self.database("select", Vec::new(), rows, span)
    }

    pub(super) fn database(
        &mut self,
        keyword: &'static str,
        operands: Vec<Expr>,
        ty: TypeId,
        span: Span,
    ) -> Expr {
        let message = format!("there is no database, so this `{keyword}` traps DB when it is reached");
        self.report(Diagnostic::new(Code::DatabaseStub, span, message));
        self.node(ExprKind::Database { keyword, operands }, ty, span)
    }
}

pub fn wrong_payload_count(variant: &ast::Variant, given: usize, span: Span) -> Diagnostic {
    let expected = counted(variant.payload.len(), "value");
    let message = format!("the variant `{}` holds {expected}, not {given}", variant.name.text);
    Diagnostic::new(Code::ArgumentCount, span, message).related(variant.name.span, "declared here")
}
