//! `switch`: labels, payload bindings and exhaustiveness.

use rustc_hash::FxHashSet;
use wo_format::types::{Type, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::Checker;
use super::construct::wrong_payload_count;
use super::convert::{Reason, Untested};
use super::expr::Position;
use super::flow::Facts;
use super::stmt::Part;
use crate::declarations::report_repeats;
use crate::fold::{Value, fold};
use crate::typed::*;
use crate::wording::listed;

/// The names that a label binds, and their types.
type Bindings<'a> = Vec<(ast::Name<'a>, TypeId)>;

impl<'a> Checker<'_, 'a> {
    pub(super) fn switch(&mut self, syntax: &'a ast::Switch<'a>, mut position: Position, span: Span) -> Expr {
        let subject = self.subject(&syntax.subject);
        let outer_hint = position.hint();
        let start = self.flow.facts.clone();
        let mut after = Facts::unreachable();
        let mut covered = FxHashSet::default();
        let mut all_labels_known = true;
        let mut heads = Vec::with_capacity(syntax.arms.len());
        let mut parts: Vec<Part> = Vec::with_capacity(syntax.arms.len());
        for arm in syntax.arms {
            self.flow.facts.clone_from(&start);
            let (labels, bindings) = self.labels(arm, &subject);
            all_labels_known &= labels.len() == arm.labels.len();
            let labels: Vec<Label> =
                labels.into_iter().filter(|label| covered.insert(label.clone())).collect();

            let scope = self.scope.enter();
            let borrowed = (!syntax.takes).then_some(&subject);
            let bindings =
                bindings.into_iter().map(|(name, ty)| self.bind_part(name, ty, borrowed)).collect();
            let part = self.part(&arm.body, position);
            self.scope.leave(scope);
            after.join(&self.flow.facts);

            // Without a hint from outside, the first arm that has a type gives one to the others.
            if let (Position::Value(None), Some(value)) = (position, &part.block.value)
                && value.ty != TypeId::NIL
            {
                position = Position::Value(Some(value.ty));
            }
            heads.push((labels, bindings));
            parts.push(part);
        }
        self.flow.facts = if parts.is_empty() { start } else { after };
        let ty = self.unify_parts(&mut parts, outer_hint);
        if subject.ty == TypeId::NEVER {
            return subject;
        }

        let mut switch = Switch { takes: syntax.takes, subject, arms: Vec::new(), default: None };
        for ((arm, (labels, bindings)), Part { block: body, .. }) in syntax.arms.iter().zip(heads).zip(parts)
        {
            match arm.labels {
                [] => switch.default = Some(body),
                _ => switch.arms.push(Arm { labels, bindings, body }),
            }
        }
        self.check_default(syntax);
        if switch.default.is_none() && all_labels_known {
            self.check_exhaustive(&switch.subject, &covered, span);
        }
        self.node(ExprKind::Switch(Box::new(switch)), ty, span)
    }

    fn subject(&mut self, syntax: &'a ast::Expr<'a>) -> Expr {
        let subject = self.operand(syntax, Untested::Used);
        if let Type::Int | Type::Text | Type::Bool | Type::Union(_) | Type::Never =
            self.program.types[subject.ty]
        {
            return subject;
        }
        let message = format!("`switch` cannot choose by `{}`", self.type_name(subject.ty));
        let note = "it takes an Int, a Text, a Bool or a union";
        self.fail(Diagnostic::new(Code::TypeMismatch, subject.span, message).note(note))
    }

    /// The arm's labels, without any that are wrong, and what they bind.
    fn labels(&mut self, arm: &'a ast::Arm<'a>, subject: &Expr) -> (Vec<Label>, Bindings<'a>) {
        let mut labels = Vec::with_capacity(arm.labels.len());
        let mut each_bindings = Vec::new();
        for label in arm.labels {
            let (label, bindings) = match label {
                ast::Label::Value(value) => (self.value_label(value, subject), Vec::new()),
                ast::Label::Payload { variant, bindings, span } => {
                    self.payload_label(variant, bindings, *span, subject)
                }
            };
            labels.extend(label);
            each_bindings.push(bindings);
        }
        let named = |bindings: &Bindings| bindings.iter().any(|(name, _)| name.text != "_");
        let Some(first) = each_bindings.iter().find(|bindings| named(bindings)) else {
            return (labels, Vec::new());
        };
        let same = |other: &Bindings| {
            other.iter().map(|(name, ty)| (name.text, ty)).eq(first.iter().map(|(name, ty)| (name.text, ty)))
        };
        if labels.len() == arm.labels.len() && !each_bindings.iter().all(same) {
            let message = "the labels of one arm must bind the same names, with the same types";
            self.report(
                Diagnostic::new(Code::TypeMismatch, arm.head, message)
                    .help("give each variant an arm of its own"),
            );
            return (labels, each_bindings.concat());
        }
        (labels, first.clone())
    }

    fn value_label(&mut self, syntax: &'a ast::Expr<'a>, subject: &Expr) -> Option<Label> {
        if subject.ty == TypeId::NEVER {
            return None;
        }
        if let Some(path) =
            as_path(syntax).filter(|_| matches!(self.program.types[subject.ty], Type::Union(_)))
        {
            return self.variant_label(&path, subject).map(Label::Variant);
        }
        let value = self.expr(syntax, Some(subject.ty));
        let error = |message: String| Diagnostic::new(Code::TypeMismatch, syntax.span, message);
        let value = match value.ty {
            TypeId::NIL => {
                self.fail(error(format!("a label of type `{}` cannot be nil", self.type_name(subject.ty))))
            }
            _ => self.coerce(value, subject.ty, Reason::Earlier(subject.span)),
        };
        match fold(&value, &self.program.room_for_text) {
            _ if value.ty == TypeId::NEVER && self.flow.is_reachable() => self.tainted = true,
            Ok(Value::Int(value)) => return Some(Label::Int(value)),
            Ok(Value::Bool(value)) => return Some(Label::Bool(value)),
            Ok(Value::Text(text)) => return Some(Label::Text(text[..].into())),
            _ => self.report(
                error("a label must be a literal or a constant".into()).help("compare with `if` instead"),
            ),
        }
        None
    }

    fn payload_label(
        &mut self,
        path: &ast::Path<'a>,
        names: &'a [ast::Name<'a>],
        span: Span,
        subject: &Expr,
    ) -> (Option<Label>, Bindings<'a>) {
        report_repeats(names.iter().copied(), &mut self.diagnostics);
        let mut bindings: Bindings = names.iter().map(|&name| (name, TypeId::NEVER)).collect();
        let variant = if subject.ty == TypeId::NEVER { None } else { self.variant_label(path, subject) };
        if let Some(variant) = variant {
            let fields = self.program.types.fields(subject.ty, variant);
            if fields.len() == names.len() {
                self.tainted |= fields.iter().any(|field| field.ty == TypeId::NEVER);
                bindings.iter_mut().zip(fields).for_each(|((_, ty), field)| *ty = field.ty);
            } else {
                self.report(wrong_payload_count(self.variant_syntax(subject.ty, variant), names.len(), span));
            }
        }
        (variant.map(Label::Variant), bindings)
    }

    fn variant_label(&mut self, path: &ast::Path<'a>, subject: &Expr) -> Option<u32> {
        let (name, span) = (path.name.text, path.span());
        let in_subject = path.qualifier.is_none_or(|owner| {
            match self.program.find_type(&ast::Path { qualifier: None, name: owner }) {
                Some(ty) => ty == subject.ty,
                None => self.is_imported(owner.text),
            }
        });
        if let Some(variant) = self.variant_of(subject.ty, name).filter(|_| in_subject) {
            self.program.note_use(self.file, self.variant_syntax(subject.ty, variant).name.span);
            return Some(variant);
        }
        let is_known = self.program.variant_owners.contains_key(name)
            || self.scope.find(name).is_some()
            || self.program.constant_names.get((None, name)).is_some();
        let code = if is_known { Code::TypeMismatch } else { Code::UnknownName };
        let owner = self.type_name(subject.ty);
        let message = format!("`{}` is not a variant of `{owner}`", self.program.sources.text(span));
        let error = Diagnostic::new(code, span, message).related(subject.span, format!("this is `{owner}`"));
        self.report(self.program.suggest(error, name, self.variant_names(subject.ty)));
        None
    }

    fn variant_names(&self, ty: TypeId) -> impl Iterator<Item = &str> {
        let union = if let Type::Union(union) = self.program.types[ty] {
            Some(&self.program.types[union])
        } else {
            None
        };
        union.into_iter().flat_map(|union| &union.variants).map(|variant| &variant.name[..])
    }

    fn check_default(&mut self, syntax: &ast::Switch) {
        if let Some([default, next]) = syntax.arms.array_windows().find(|[arm, _]| arm.labels.is_empty()) {
            let warning =
                Diagnostic::new(Code::DefaultNotLast, default.head, "`default` is not the last arm")
                    .related(next.head, "this is still tried first")
                    .help("move `default` to the end");
            self.report(warning);
        }
    }

    fn check_exhaustive(&mut self, subject: &Expr, covered: &FxHashSet<Label>, span: Span) {
        let missing: Vec<&str> = match self.program.types[subject.ty] {
            Type::Bool => {
                let missing = [(true, "true"), (false, "false")].into_iter();
                missing
                    .filter(|&(value, _)| !covered.contains(&Label::Bool(value)))
                    .map(|(_, name)| name)
                    .collect()
            }
            Type::Union(_) => {
                let is_missing = |&(name, index): &(&str, u32)| {
                    !covered.contains(&Label::Variant(index))
                        && self.program.members.get(&(subject.ty, name)) == Some(&index)
                };
                self.variant_names(subject.ty).zip(0..).filter(is_missing).map(|(name, _)| name).collect()
            }
            _ => {
                let message = format!("a `switch` over `{}` needs a `default`", self.type_name(subject.ty));
                let error =
                    Diagnostic::new(Code::NotExhaustive, Span { end: subject.span.end, ..span }, message);
                return self.report(error.help("add `default: …` as the last arm"));
            }
        };
        if let Some(first) = missing.first() {
            let message = format!("this `switch` does not cover {}", listed(&missing, "or"));
            let error = Diagnostic::new(Code::NotExhaustive, Span { end: subject.span.end, ..span }, message);
            self.report(error.help(format!("add `case {first}: …`, or a `default`")));
        }
    }
}

/// `A`, `U.A` or `module.U.A`.
fn as_path<'a>(syntax: &ast::Expr<'a>) -> Option<ast::Path<'a>> {
    match syntax.kind {
        ast::ExprKind::Name(text) => {
            Some(ast::Path { qualifier: None, name: ast::Name { text, span: syntax.span } })
        }
        ast::ExprKind::Field { object, name } => {
            Some(ast::Path { qualifier: Some(as_path(object)?.name), name: *name })
        }
        _ => None,
    }
}
