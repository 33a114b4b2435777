//! What to say about a name that means nothing here.

use wo_syntax::{Code, Diagnostic, Span, ast};

use crate::body::Checker;
use crate::declarations::Imported;
use crate::library;

impl<'a> Checker<'_, 'a> {
    pub(super) fn unknown_function(&self, name: ast::Name<'a>, library_module: Option<&str>) -> Diagnostic {
        let ast::Name { text, span } = name;
        let error = Diagnostic::new(Code::UnknownName, span, format!("there is no function `{text}`"));
        if let Some(foreign) = wo_syntax::foreign_name(text, span) {
            foreign
        } else if let Some(class) = self.class
            && let Some(method) = self.program.methods.get((class, text))
        {
            let owner =
                if self.program.signature(method).has_self { "self".into() } else { self.type_name(class) };
            error.help(format!("to call the method, write `{owner}.{text}(…)`"))
        } else if self.program.type_names.get(text).is_some() {
            error.help(format!("an object is built with braces: `{text} {{ field: value }}`"))
        } else if let Some(module) = library_module {
            error.help(format!("add `use {module}`, and write `{module}.{text}(…)`"))
        } else if text == "assert" {
            error.help("write `assert condition otherwise abort \"why\"`")
        } else if let Some(local) = self.scope.find(text) {
            error.related(self.scope[local].span, "this is a variable, which cannot be called")
        } else {
            let own = self.program.module_of(self.file);
            let in_sight = |module| {
                module == own || self.program.import_of(self.file, Imported::Project(module)).is_some()
            };
            let functions = self.program.function_names.keys().filter(|key| in_sight(key.0)).map(|key| key.1);
            let builtins = library::members("").map(|name| -> &str { name });
            self.program.suggest(
                error,
                text,
                functions.chain(builtins).chain(self.program.variant_owners.keys().copied()),
            )
        }
    }

    pub(super) fn unknown_name(&self, name: ast::Name<'a>) -> Diagnostic {
        let ast::Name { text, span } = name;
        let program = &self.program;
        let error =
            Diagnostic::new(Code::UnknownName, span, format!("there is no variable or constant `{text}`"));
        if let Some(foreign) = wo_syntax::foreign_name(text, span) {
            foreign
        } else if text == "self" {
            Diagnostic::new(Code::UnknownName, span, "`self` exists only in a method that is not `static`")
        } else if self.class.is_some_and(|class| program.members.contains_key(&(class, text))) {
            error.help(format!("a method reaches the field as `self.{text}`"))
        } else if matches!(text, "null" | "None" | "undefined" | "NULL") {
            error.help("write `nil`")
        } else if program.type_names.get(text).is_some() {
            Diagnostic::new(Code::UnknownName, span, format!("`{text}` is a type, not a value"))
        } else if !program.modules_declaring(text).is_empty() {
            function_as_value(text, span)
        } else if program.may_search()
            && let Some(ended) = self.scope.last_named(text)
        {
            error.related(ended.span, "this one's block has ended").help("declare it before that block")
        } else {
            let constants =
                program.constant_names.keys().filter(|key| key.0.is_none() || key.0 == self.class);
            let names = self.scope.names().chain(constants.map(|key| key.1));
            program.suggest(error, text, names.chain(program.variant_owners.keys().copied()))
        }
    }
}

pub fn function_as_value(name: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::UnknownName, span, format!("`{name}` is a function, and a function is not a value"))
        .help(format!("call it: `{name}(…)`"))
}
