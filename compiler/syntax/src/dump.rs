//! The tree as text: much like the source, with one statement to a line and every operation in parentheses.

use std::fmt::{self, Display, Formatter, Write};

use crate::ast::*;

pub fn dump(file: &File) -> String {
    let mut printer = Printer { text: String::new(), depth: 0 };
    for import in file.imports {
        printer.put(if import.is_using { "using " } else { "use " }).put(import.path).put("\n");
    }
    for item in file.items {
        printer.item(item).put("\n");
    }
    printer.text
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(self.text)
    }
}

impl Display for Path<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.qualifier {
            Some(qualifier) => write!(f, "{qualifier}.{}", self.name),
            None => self.name.fmt(f),
        }
    }
}

impl Display for Type<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.kind {
            TypeKind::Named(path) => path.fmt(f),
            TypeKind::Optional(inner) => write!(f, "?{inner}"),
            TypeKind::Multi(element) => write!(f, "multi {element}"),
            TypeKind::Map(key, value) => write!(f, "map<{key}, {value}>"),
            TypeKind::Ref(class) => write!(f, "ref {class}"),
        }
    }
}

struct Printer {
    text: String,
    depth: usize,
}

impl Printer {
    fn put(&mut self, piece: impl Display) -> &mut Self {
        // Writing to a `String` cannot fail.
        let _ = write!(self.text, "{piece}");
        self
    }

    fn put_if(&mut self, condition: bool, piece: &str) -> &mut Self {
        if condition { self.put(piece) } else { self }
    }

    fn maybe<T>(&mut self, node: Option<T>, print: impl FnOnce(&mut Self, T) -> &mut Self) -> &mut Self {
        match node {
            Some(node) => print(self, node),
            None => self,
        }
    }

    fn separated<T>(
        &mut self,
        nodes: &[T],
        separator: &str,
        print: impl for<'p> Fn(&'p mut Self, &T) -> &'p mut Self,
    ) -> &mut Self {
        for (index, node) in nodes.iter().enumerate() {
            print(self.put_if(index > 0, separator), node);
        }
        self
    }

    /// One node to a line, indented.
    fn lines<T>(
        &mut self,
        nodes: &[T],
        print: impl for<'p> Fn(&'p mut Self, &T) -> &'p mut Self,
    ) -> &mut Self {
        self.depth += 1;
        for node in nodes {
            print(self.new_line(), node);
        }
        self.depth -= 1;
        self
    }

    fn new_line(&mut self) -> &mut Self {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n("  ", self.depth));
        self
    }

    fn close(&mut self) -> &mut Self {
        if self.text.ends_with('{') { self.put("}") } else { self.new_line().put("}") }
    }

    fn item(&mut self, item: &Item) -> &mut Self {
        match item {
            Item::Function(function) => self.function(function),
            Item::Class(class) => {
                self.put_if(class.is_gc, "@gc ").put("class ").put(class.name).put(" {");
                self.lines(class.consts, Self::constant).lines(class.fields, Self::field);
                self.lines(class.methods, Self::function).close()
            }
            Item::Interface(Interface { name, methods }) => {
                self.put("interface ").put(name).put(" {").lines(methods, Self::signature).close()
            }
            Item::Record(Record { name, fields }) => {
                self.put("typedef ").put(name).put(" = {").lines(fields, Self::field).close()
            }
            Item::Union(Union { name, variants }) => {
                self.put("type ").put(name).put(" = ").separated(variants, " | ", Self::variant)
            }
            Item::Const(constant) => self.constant(constant),
            Item::Test(test) => self.put(format_args!("test {:?}", test.name.text)).block(&test.body.block),
        }
    }

    fn variant(&mut self, Variant { name, payload }: &Variant) -> &mut Self {
        let has_payload = !payload.is_empty();
        self.put(name).put_if(has_payload, "(").separated(payload, ", ", Self::field).put_if(has_payload, ")")
    }

    fn field(&mut self, field: &Field) -> &mut Self {
        self.put_if(field.is_read_only, "pub(read) ").binding(field.name, Some(&field.ty), field.default)
    }

    fn constant(&mut self, constant: &Const) -> &mut Self {
        self.put("const ").binding(constant.name, constant.ty, Some(&constant.value))
    }

    fn binding(&mut self, name: Name, ty: Option<&Type>, value: Option<&Expr>) -> &mut Self {
        self.put(name)
            .maybe(ty, |out, ty| out.put(": ").put(ty))
            .maybe(value, |out, value| out.put(" = ").expr(value))
    }

    fn function(&mut self, function: &Function) -> &mut Self {
        self.put_if(function.is_pub, "pub ").put_if(function.is_static, "static ");
        self.signature(&function.signature).block(&function.body.block)
    }

    fn signature(&mut self, signature: &Signature) -> &mut Self {
        self.put("fn ").put(signature.name).put("(").separated(signature.params, ", ", |out, param| {
            out.put_if(param.mode == Mode::Mut, "mut ").put_if(param.mode == Mode::Take, "take ");
            out.binding(param.name, Some(&param.ty), None)
        });
        self.put(")").maybe(signature.result, |out, result| out.put(" -> ").put(result))
    }

    fn block(&mut self, block: &Block) -> &mut Self {
        let needs_space = !self.text.ends_with(' ');
        self.put_if(needs_space, " ").put("{").lines(block.stmts, Self::stmt).close()
    }

    fn stmt(&mut self, stmt: &Stmt) -> &mut Self {
        match stmt.kind {
            StmtKind::Let { name, ty, value } => self.put("let ").binding(name, ty, Some(value)),
            StmtKind::Assign { place, op, value } => {
                self.expr(place).put(" ").put(op.map_or("", ArithmeticOp::symbol)).put("= ").expr(value)
            }
            StmtKind::Expr(expr) => self.expr(expr),
            StmtKind::If { branches, otherwise } => self
                .separated(branches, " else ", |out, branch| {
                    out.put("if ").expr(&branch.condition).block(&branch.body)
                })
                .maybe(otherwise, |out, block| out.put(" else").block(block)),
            StmtKind::While { condition, body } => self.put("while ").expr(condition).block(&body),
            StmtKind::DoWhile { body, condition } => {
                self.put("do").block(&body).put(" while ").expr(condition)
            }
            StmtKind::For(each) => {
                self.put("for ").maybe(each.key, |out, key| out.put(key).put(", ")).put(each.value);
                self.put(" in ").put_if(each.takes, "take ").expr(&each.subject).block(&each.body)
            }
            StmtKind::Return(value) => self.put("return").maybe(value, |out, value| out.put(" ").expr(value)),
            StmtKind::Break => self.put("break"),
            StmtKind::Continue => self.put("continue"),
            StmtKind::Assert { condition, message, .. } => self
                .put("assert ")
                .expr(condition)
                .maybe(message, |out, why| out.put(" otherwise abort ").expr(why)),
            StmtKind::Block(block) => self.block(&block),
            StmtKind::Error => self.put("<error>"),
        }
    }

    fn expr(&mut self, expr: &Expr) -> &mut Self {
        match expr.kind {
            ExprKind::Int(value) => self.put(value),
            ExprKind::Float(value) => self.put(format_args!("{value:?}")),
            ExprKind::Bool(value) => self.put(value),
            ExprKind::Nil => self.put("nil"),
            ExprKind::Text(bytes) => self.template(&[TemplatePart::Text(bytes)]),
            ExprKind::Template(parts) => self.template(parts),
            ExprKind::Name(name) => self.put(name),
            ExprKind::Multi(elements) => self.put("[").separated(elements, ", ", Self::expr).put("]"),
            ExprKind::EmptyMap => self.put("{}"),
            ExprKind::Construct(constructor) => self.constructor(constructor),
            ExprKind::Field { object, name } => self.expr(object).put(".").put(name),
            ExprKind::Index { object, index } => self.expr(object).put("[").expr(index).put("]"),
            ExprKind::Call { callee, args } => {
                self.expr(callee).put("(").separated(args, ", ", Self::expr).put(")")
            }
            ExprKind::Negate(operand) => self.put("(-").expr(operand).put(")"),
            ExprKind::Not(operand) => self.put("(not ").expr(operand).put(")"),
            ExprKind::Arithmetic { first, rest } => {
                self.put("(").expr(first);
                self.separated(rest, "", |out, step| out.operator(step.op.symbol()).expr(&step.operand))
                    .put(")")
            }
            ExprKind::Compare { op, left, right } => {
                self.put("(").expr(left).operator(op.symbol()).expr(right).put(")")
            }
            ExprKind::Concat(operands) => self.chain(operands, " .. "),
            ExprKind::Coalesce(operands) => self.chain(operands, " ?? "),
            ExprKind::And(operands) => self.chain(operands, " and "),
            ExprKind::Or(operands) => self.chain(operands, " or "),
            ExprKind::As { value, ty } => self.put("(").expr(value).operator("as").put(ty).put(")"),
            ExprKind::Switch(switch) => {
                self.put("switch ").put_if(switch.takes, "take ").expr(&switch.subject);
                self.put(" {").lines(switch.arms, Self::arm).close()
            }
            ExprKind::Try(Try { body, error, handler }) => {
                self.put("try").block(body).put(" catch");
                self.maybe(*error, |out, name| out.put(" (").put(name).put(")")).block(handler)
            }
            ExprKind::Insert(constructor) => self.put("insert ").constructor(constructor),
            ExprKind::Select(class) => self.put("select ").put(class).put(" {}"),
            ExprKind::Delete(row) => self.put("delete ").expr(row),
            ExprKind::Error => self.put("<error>"),
        }
    }

    fn operator(&mut self, symbol: &str) -> &mut Self {
        self.put(" ").put(symbol).put(" ")
    }

    fn chain(&mut self, operands: &[Expr], operator: &str) -> &mut Self {
        self.put("(").separated(operands, operator, Self::expr).put(")")
    }

    fn template(&mut self, parts: &[TemplatePart]) -> &mut Self {
        self.put('"').separated(parts, "", |out, part| match part {
            TemplatePart::Text(bytes) => out.put(bytes.escape_ascii().to_string().replace("${", "\\${")),
            TemplatePart::Hole(value) => out.put("${").expr(value).put("}"),
            TemplatePart::Escaped(value) => out.put("${esc(\"${").expr(value).put("}\")}"),
        });
        self.put('"')
    }

    fn constructor(&mut self, Constructor { class, fields }: &Constructor) -> &mut Self {
        self.put(class).put(" {");
        self.separated(fields, ",", |out, field| out.put(" ").put(field.name).put(": ").expr(&field.value))
            .put(" }")
    }

    fn arm(&mut self, arm: &Arm) -> &mut Self {
        self.put(if arm.labels.is_empty() { "default" } else { "case " });
        self.separated(arm.labels, ", ", |out, label| match label {
            Label::Value(value) => out.expr(value),
            Label::Payload { variant, bindings, .. } => {
                out.put(variant).put("(").separated(bindings, ", ", |out, name| out.put(name)).put(")")
            }
        });
        self.put(":").lines(arm.body.stmts, Self::stmt)
    }
}
