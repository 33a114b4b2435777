//! The checker's results as text, for `--dump-dir` and for tests.

use std::fmt::Write;

use wo_format::types::{Field, TypeId};
use wo_syntax::Sources;

use crate::typed::*;

/// What each name stands for: the types, then each function's locals and what it calls.
pub fn resolved(program: &Program, sources: &Sources) -> String {
    let types = &program.types;
    let fields = |fields: &[Field]| {
        let default = |field: &Field| if field.has_default { " = …" } else { "" };
        joined(fields, |field| format!("{}: {}{}", field.name, types.name(field.ty), default(field)))
    };
    let mut lines = Vec::new();
    for class in &types.classes {
        let marker = if class.shared { "@gc " } else { "" };
        lines.push(format!("{marker}class {} {{ {} }}", class.name, fields(&class.fields)));
    }
    for union in &types.unions {
        let variants =
            joined(&union.variants, |variant| format!("{}({})", variant.name, fields(&variant.fields)));
        lines.push(format!("union {} {{ {variants} }}", union.name));
    }
    for (interface, table) in types.interfaces.iter().zip(&program.method_tables) {
        let methods = joined(&table.methods, |method| method.name.clone());
        let classes = joined(&interface.implementers, |&class| types.name(class));
        lines.push(format!("interface {} {{ {methods} }} implemented by [{classes}]", interface.name));
    }
    for (id, function) in functions(program) {
        let printer = Printer { program, function };
        lines.push(format!("\n{} at {}", printer.heading(id), sources.location(function.span)));
        for (index, local) in function.locals.iter().enumerate() {
            let declaration = printer.declaration(LocalId::new(index));
            lines.push(format!("  local {declaration} at {}", sources.location(local.span)));
        }
        Node::Block(&function.body).for_each_expr(&mut |expr| {
            if let ExprKind::Call { callee, .. } = expr.kind {
                lines.push(format!("  calls {} at {}", printer.callee(callee), sources.location(expr.span)));
            }
        });
    }
    lines.join("\n") + "\n"
}

/// Every function's tree, a node to a line, with each expression's type.
pub fn typed(program: &Program) -> String {
    let mut text = String::new();
    for (id, function) in functions(program) {
        let printer = Printer { program, function };
        let _ = writeln!(text, "{}", printer.heading(id));
        Node::Block(&function.body).for_each_child(&mut |child| printer.tree(child, 1, &mut text));
    }
    text
}

fn functions(program: &Program) -> impl Iterator<Item = (FunctionId, &Function)> {
    program.functions.iter().enumerate().map(|(index, function)| (FunctionId::new(index), function))
}

fn joined<T>(items: impl IntoIterator<Item = T>, show: impl Fn(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(", ")
}

struct Printer<'t> {
    program: &'t Program,
    function: &'t Function,
}

impl Printer<'_> {
    fn heading(&self, id: FunctionId) -> String {
        let Function { kind, params, result, has_errors, .. } = self.function;
        let keyword = match kind {
            FunctionKind::Free | FunctionKind::Method(_) => "fn",
            FunctionKind::Static(_) => "static fn",
            FunctionKind::Default(_) => "default",
            FunctionKind::Test => "test",
        };
        let params = joined(params.iter().enumerate(), |(index, mode)| {
            let mode = match mode {
                Mode::Borrow => "",
                Mode::Mut => "mut ",
                Mode::Take => "take ",
            };
            format!("{mode}{}", self.declaration(LocalId::new(index)))
        });
        let result = match *result {
            TypeId::UNIT => String::new(),
            result => format!(" -> {}", self.program.types.name(result)),
        };
        let errors = if *has_errors { " (has errors)" } else { "" };
        format!("{keyword} {}({params}){result}{errors}", self.program.qualified_name(id))
    }

    fn local(&self, local: LocalId) -> String {
        format!("{}#{}", self.function[local].name, local.0)
    }

    fn declaration(&self, local: LocalId) -> String {
        format!("{}: {}", self.local(local), self.program.types.name(self.function[local].ty))
    }

    fn callee(&self, callee: Callee) -> String {
        match callee {
            Callee::Function(function) => self.program.qualified_name(function),
            Callee::Interface { interface, method } => {
                let method = &self.program.method_tables[interface.index()].methods[method as usize];
                format!("interface {}.{}", self.program.types[interface].name, method.name)
            }
            Callee::Builtin(builtin) => format!("builtin {builtin:?}"),
            Callee::SortBy { less } => format!("sort by {}", self.program.qualified_name(less)),
        }
    }

    fn tree(&self, node: Node, depth: usize, text: &mut String) {
        let line = match node {
            Node::Block(_) => "block".to_owned(),
            Node::Stmt(stmt) => self.stmt(&stmt.kind),
            Node::Expr(expr) => format!("{} : {}", self.expr(expr), self.program.types.name(expr.ty)),
        };
        let _ = writeln!(text, "{:indent$}{line}", "", indent = 2 * depth);
        node.for_each_child(&mut |child| self.tree(child, depth + 1, text));
    }

    fn stmt(&self, stmt: &StmtKind) -> String {
        match stmt {
            StmtKind::Let { local, .. } => format!("let {}", self.declaration(*local)),
            StmtKind::Assign { .. } => "assign".into(),
            StmtKind::Update { op, .. } => format!("update {}=", op.symbol()),
            StmtKind::Expr(_) => "discard".into(),
            StmtKind::If { .. } => "if".into(),
            StmtKind::While { .. } => "while".into(),
            StmtKind::DoWhile { .. } => "do while".into(),
            StmtKind::For(each) => {
                let source = match each.source {
                    ForSource::Range { .. } => "range",
                    ForSource::Lines { .. } => "lines",
                    ForSource::List { takes: true, .. } | ForSource::Map { takes: true, .. } => "take",
                    ForSource::List { .. } => "multi",
                    ForSource::Map { .. } => "map",
                };
                let locals =
                    joined(each.key.into_iter().chain([each.value]), |local| self.declaration(local));
                format!("for {locals} in {source}")
            }
            StmtKind::Return(_) => "return".into(),
            StmtKind::Break => "break".into(),
            StmtKind::Continue => "continue".into(),
            StmtKind::Assert { .. } => "assert".into(),
            StmtKind::Block(_) => "scope".into(),
        }
    }

    fn expr(&self, expr: &Expr) -> String {
        let field_name = |class, field: u32| self.program.types.fields(class, 0)[field as usize].name.clone();
        match &expr.kind {
            ExprKind::Int(value) => value.to_string(),
            ExprKind::Float(value) => format!("{value:?}"),
            ExprKind::Bool(value) => value.to_string(),
            ExprKind::Text(text) => format!("\"{}\"", text.escape_ascii()),
            ExprKind::Nil => "nil".into(),
            ExprKind::Local(local) => self.local(*local),
            ExprKind::Field { object, field } => format!("field {}", field_name(object.ty, *field)),
            ExprKind::Element { .. } => "element".into(),
            ExprKind::Latest(_) => "latest".into(),
            ExprKind::Entry { .. } => "entry".into(),
            ExprKind::Lookup { .. } => "lookup".into(),
            ExprKind::ValueAt { .. } => "value at".into(),
            ExprKind::Wrap(_) => "wrap".into(),
            ExprKind::Unwrap { check, .. } => format!("unwrap {check:?}"),
            ExprKind::Upcast(_) => "upcast".into(),
            ExprKind::List(_) => "multi".into(),
            ExprKind::EmptyMap => "map".into(),
            ExprKind::Construct(fields) => {
                format!("construct {}", joined(fields, |value| field_name(expr.ty, value.field)))
            }
            ExprKind::Variant { variant, .. } => format!("variant {variant}"),
            ExprKind::Call { callee, .. } => format!("call {}", self.callee(*callee)),
            ExprKind::Negate(_) => "negate".into(),
            ExprKind::Not(_) => "not".into(),
            ExprKind::Arithmetic { rest, .. } => joined(rest, |step| step.op.symbol().into()),
            ExprKind::Compare { op, .. } => op.symbol().into(),
            ExprKind::IsNil(_) => "is nil".into(),
            ExprKind::Concat(_) => "concat".into(),
            ExprKind::And(_) => "and".into(),
            ExprKind::Or(_) => "or".into(),
            ExprKind::Coalesce(_) => "??".into(),
            ExprKind::Switch(switch) => {
                let arm =
                    |arm: &Arm| format!("{:?}({})", arm.labels, joined(&arm.bindings, |&b| self.local(b)));
                format!("switch {}{}", if switch.takes { "take " } else { "" }, joined(&switch.arms, arm))
            }
            ExprKind::Try(attempt) => {
                format!("try catch ({})", joined(attempt.error, |error| self.local(error)))
            }
            ExprKind::Block(_) => "scope".into(),
            ExprKind::Database { keyword, .. } => format!("database {keyword}"),
            ExprKind::Error => "error".into(),
        }
    }
}
