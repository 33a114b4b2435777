//! Functions, methods, field defaults and tests, and the program's entry.

use std::rc::Rc;

use wo_format::types::{Type, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::{Declarations, ModuleId, report_repeats};
use crate::Options;
use crate::typed::{FunctionId, FunctionKind, Mode};

pub struct Param<'a> {
    pub name: ast::Name<'a>,
    pub mode: Mode,
    pub ty: TypeId,
}

pub struct Signature<'a> {
    pub name: ast::Name<'a>,
    /// With `self` first, in a method.
    pub params: Vec<Param<'a>>,
    pub has_self: bool,
    pub result: TypeId,
    /// The written result type, or else the name.
    pub result_span: Span,
    pub span: Span,
}

impl<'a> Signature<'a> {
    fn without_params(name: ast::Name<'a>, result: TypeId, result_span: Span) -> Rc<Signature<'a>> {
        Rc::new(Signature { name, params: Vec::new(), has_self: false, result, result_span, span: name.span })
    }

    pub fn written_params(&self) -> &[Param<'a>] {
        &self.params[usize::from(self.has_self)..]
    }

    pub fn has_errors(&self) -> bool {
        self.result == TypeId::NEVER || self.params.iter().any(|param| param.ty == TypeId::NEVER)
    }
}

pub struct FunctionDecl<'a> {
    pub kind: FunctionKind,
    pub is_pub: bool,
    pub signature: Rc<Signature<'a>>,
    pub body: FunctionBody<'a>,
}

#[derive(Clone, Copy)]
pub enum FunctionBody<'a> {
    Block(&'a ast::Body<'a>),
    Default(&'a ast::Expr<'a>),
}

impl<'a> Declarations<'a> {
    pub(super) fn declare_values(
        &mut self,
        files: &[ast::File<'a>],
        options: Options,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let mut type_decls = 0..self.type_decls.len();
        for (file, item) in files.iter().flat_map(|file| file.items.iter().map(|item| (file.id, item))) {
            match *item {
                ast::Item::Function(function) => {
                    let id = self.declare_function(function, FunctionKind::Free, diagnostics);
                    let (module, name) = (self.module_of(file), function.signature.name);
                    self.function_names.declare((module, name.text), name, id, diagnostics);
                    self.function_homes.entry(name.text).or_default().push(module);
                }
                ast::Item::Const(constant) => self.declare_constant(constant, None, diagnostics),
                ast::Item::Test(test) if options.with_tests => {
                    let signature = Signature::without_params(test.name, TypeId::UNIT, test.name.span);
                    self.add_function(FunctionKind::Test, false, signature, FunctionBody::Block(&test.body));
                }
                ast::Item::Test(_) => self.files[file.index()].has_skipped_code = true,
                ast::Item::Class(_)
                | ast::Item::Record(_)
                | ast::Item::Union(_)
                | ast::Item::Interface(_) => {
                    let index = type_decls.next().expect("each type was named, in this order");
                    self.declare_defaults(index);
                    if let ast::Item::Class(class) = *item {
                        self.declare_class_members(class, self.type_decls[index].ty, diagnostics);
                    }
                }
            }
        }
    }

    fn declare_class_members(
        &mut self,
        class: &ast::Class<'a>,
        ty: TypeId,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        for constant in class.consts {
            self.declare_constant(constant, Some(ty), diagnostics);
        }
        for method in class.methods {
            let kind = if method.is_static { FunctionKind::Static(ty) } else { FunctionKind::Method(ty) };
            let id = self.declare_function(method, kind, diagnostics);
            let name = method.signature.name;
            self.methods.declare((ty, name.text), name, id, diagnostics);
        }
    }

    fn declare_defaults(&mut self, index: usize) {
        let ty = self.type_decls[index].ty;
        let Type::Class(class) = self.types[ty] else { return };
        for (position, field) in self.type_decls[index].fields().iter().enumerate() {
            let default = field.default.map(|value| {
                let typed = &mut self.types[class].fields[position];
                typed.has_default = true;
                let signature = Signature::without_params(field.name, typed.ty, field.ty.span);
                let id = self.add_function(
                    FunctionKind::Default(ty),
                    false,
                    signature,
                    FunctionBody::Default(value),
                );
                self.defaults.entry((ty, position as u32)).or_insert(id);
                id
            });
            self.type_decls[index].defaults.push(default);
        }
    }

    fn declare_function(
        &mut self,
        function: &'a ast::Function<'a>,
        kind: FunctionKind,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> FunctionId {
        let receiver = if let FunctionKind::Method(class) = kind { Some(class) } else { None };
        let signature = self.resolve_signature(&function.signature, receiver, diagnostics);
        self.add_function(kind, function.is_pub, signature, FunctionBody::Block(&function.body))
    }

    fn add_function(
        &mut self,
        kind: FunctionKind,
        is_pub: bool,
        signature: Rc<Signature<'a>>,
        body: FunctionBody<'a>,
    ) -> FunctionId {
        if matches!(body, FunctionBody::Block(body) if body.damaged) {
            self.files[signature.span.file.index()].has_skipped_code = true;
        }
        self.functions.push(FunctionDecl { kind, is_pub, signature, body });
        FunctionId::new(self.functions.len() - 1)
    }

    pub(super) fn resolve_signature(
        &mut self,
        syntax: &ast::Signature<'a>,
        receiver: Option<TypeId>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Rc<Signature<'a>> {
        let name = syntax.name;
        let mut params = Vec::with_capacity(syntax.params.len() + 1);
        params.extend(receiver.map(|ty| Param {
            name: ast::Name { text: "self", ..name },
            mode: Mode::Borrow,
            ty,
        }));
        for param in syntax.params {
            let mode = match param.mode {
                ast::Mode::Shared => Mode::Borrow,
                ast::Mode::Mut => Mode::Mut,
                ast::Mode::Take => Mode::Take,
            };
            params.push(Param { name: param.name, mode, ty: self.resolve_type(&param.ty, diagnostics) });
        }
        if params.len() > 1 {
            report_repeats(params.iter().map(|param| param.name), diagnostics);
        }
        Rc::new(Signature {
            name,
            params,
            has_self: receiver.is_some(),
            result: syntax.result.map_or(TypeId::UNIT, |ty| self.resolve_type(ty, diagnostics)),
            result_span: syntax.result.map_or(name.span, |ty| ty.span),
            span: syntax.span,
        })
    }

    pub fn signature(&self, function: FunctionId) -> &Rc<Signature<'a>> {
        &self.functions[function.index()].signature
    }

    /// The method of this name that takes `self`.
    pub fn instance_method(&self, class: TypeId, name: &'a str) -> Option<FunctionId> {
        self.methods.get((class, name)).filter(|&method| self.signature(method).has_self)
    }

    /// The program's `main`, if it has a proper one.
    pub fn entry(&self, options: Options, diagnostics: &mut Vec<Diagnostic>) -> Option<FunctionId> {
        const FORMS: &str = "write `fn main()` or `fn main(args: multi Text)`, returning nothing or an Int";
        let Some(main) = self.function_names.get((ModuleId::ROOT, "main")) else {
            if options.needs_main {
                let mut error = Diagnostic::new(Code::BadMain, Span::default(), "the program has no `main`");
                let elsewhere = self.modules_declaring("main").iter().copied();
                for span in elsewhere.filter_map(|module| self.function_names.span((module, "main"))).take(3)
                {
                    error = error.related(span, "this one is not in the project's root directory");
                }
                diagnostics.push(error.help(FORMS));
            }
            return None;
        };
        let signature = self.signature(main);
        let fault = match &signature.params[..] {
            _ if signature.has_errors() => return None,
            [] | [Param { ty: TypeId::TEXT_LIST, .. }] => match signature.result {
                TypeId::UNIT | TypeId::INT => return Some(main),
                result => format!("`main` cannot return `{}`", self.types.name(result)),
            },
            _ => "`main` takes nothing, or one `multi Text`".to_owned(),
        };
        diagnostics.push(Diagnostic::new(Code::BadMain, signature.name.span, fault).help(FORMS));
        None
    }
}
