//! `while`, `do` and `for`, and `break` and `continue`.

use wo_format::types::{Type, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::Checker;
use super::convert::{Reason, Untested};
use super::flow::Facts;
use super::names::Qualifier;
use super::scope::Role;
use crate::declarations::{Imported, report_repeats};
use crate::typed::*;

/// After this many rounds a loop starts from no facts at all, which bounds the work.
const MOST_ROUNDS: usize = 16;

/// What holds where a loop's body is left early.
pub struct LoopExits {
    breaks: Facts,
    continues: Facts,
}

impl<'a> Checker<'_, 'a> {
    /// Checks a turn of a loop. It leaves in the flow what holds as the next turn starts, and returns what holds after
    /// the loop. If a turn undoes something that it started from, it is checked again without that.
    fn repeat<T>(&mut self, span: Span, mut turn: impl FnMut(&mut Self) -> (T, Facts)) -> T {
        // An outer loop is being checked again, so start from what this one was already found to keep.
        if let Some(invariant) = self.flow.invariants.get(&span) {
            self.flow.facts.keep_only(invariant);
        }
        let (locals, diagnostics) = (self.scope.count(), self.diagnostics.len());
        let mut rounds = 0;
        loop {
            let mut start = self.flow.facts.clone();
            let (result, after) = turn(self);
            if self.flow.facts.implies(&start) {
                self.flow.facts = after;
                return result;
            }
            rounds += 1;
            start.keep_only(&self.flow.facts);
            if rounds >= MOST_ROUNDS {
                start.keep_only(&Facts::default());
            }
            self.flow.invariants.insert(span, start.clone());
            self.flow.facts = start;
            self.scope.truncate(locals);
            self.diagnostics.truncate(diagnostics);
        }
    }

    /// Also gives what holds at its `break`s.
    fn loop_body(&mut self, body: &'a ast::Block<'a>) -> (Block, Facts) {
        self.loops.push(LoopExits { breaks: Facts::unreachable(), continues: Facts::unreachable() });
        let body = self.block(body);
        let exits = self.loops.pop().expect("it was pushed above");
        self.flow.facts.join(&exits.continues);
        (body, exits.breaks)
    }

    fn loop_condition(&mut self, syntax: &'a ast::Expr<'a>) -> (Expr, Facts) {
        let outer = std::mem::take(&mut self.loops);
        let (condition, mut if_false) = self.condition(syntax);
        self.loops = outer;
        if_false.unreachable |= matches!(condition.kind, ExprKind::Bool(true));
        (condition, if_false)
    }

    pub(super) fn while_loop(
        &mut self,
        condition: &'a ast::Expr<'a>,
        body: &'a ast::Block<'a>,
        span: Span,
    ) -> StmtKind {
        self.repeat(span, |this| {
            let (condition, if_false) = this.loop_condition(condition);
            let (body, mut after) = this.loop_body(body);
            after.join(&if_false);
            (StmtKind::While { condition, body }, after)
        })
    }

    pub(super) fn do_loop(
        &mut self,
        body: &'a ast::Block<'a>,
        condition: &'a ast::Expr<'a>,
        span: Span,
    ) -> StmtKind {
        self.repeat(span, |this| {
            let (body, mut after) = this.loop_body(body);
            let (condition, if_false) = this.loop_condition(condition);
            after.join(&if_false);
            (StmtKind::DoWhile { body, condition }, after)
        })
    }

    /// `break` or `continue`.
    pub(super) fn leave_turn(&mut self, kind: StmtKind, span: Span) -> StmtKind {
        let is_break = matches!(kind, StmtKind::Break);
        let Some(exits) = self.loops.last_mut() else {
            let message =
                format!("`{}` outside the body of a loop", if is_break { "break" } else { "continue" });
            let note = "the arms of a `switch` do not fall through, so they need no `break`";
            let error = Diagnostic::new(Code::CannotLower, span, message);
            return StmtKind::Expr(self.fail(if is_break { error.note(note) } else { error }));
        };
        let exit = if is_break { &mut exits.breaks } else { &mut exits.continues };
        exit.join(&self.flow.facts);
        self.flow.stop();
        kind
    }

    pub(super) fn for_loop(&mut self, syntax: &'a ast::For<'a>, span: Span) -> StmtKind {
        if let Some(key) = syntax.key {
            report_repeats([key, syntax.value].into_iter(), &mut self.diagnostics);
        }
        let source = self.for_source(syntax);
        let (key_type, value_type, subject) = match &source {
            ForSource::Range { .. } => (TypeId::INT, TypeId::INT, None),
            ForSource::Lines { .. } => (TypeId::INT, TypeId::TEXT, None),
            ForSource::List { subject, .. } | ForSource::Map { subject, .. } => {
                match self.program.types[subject.ty] {
                    Type::List(element) => (TypeId::INT, element, Some(subject)),
                    Type::Map(key, value) => (key, value, Some(subject)),
                    _ => (TypeId::NEVER, TypeId::NEVER, None),
                }
            }
        };
        let (key, value) = match (&source, syntax.key) {
            (ForSource::Map { .. }, None) => (Some(syntax.value), ast::Name { text: "", ..syntax.value }),
            (_, key) => (key, syntax.value),
        };
        let scope = self.scope.enter();
        let key = key.map(|name| self.scope.declare(name, key_type, Role::Variable));
        let value = self.bind_part(value, value_type, subject.filter(|_| !syntax.takes));
        let body = self.repeat(span, |this| {
            let start = this.flow.facts.clone();
            let (body, mut after) = this.loop_body(&syntax.body);
            after.join(&start);
            (body, after)
        });
        self.scope.leave(scope);
        match source {
            ForSource::List { subject, .. } if subject.ty == TypeId::NEVER => StmtKind::Expr(subject),
            source => StmtKind::For(Box::new(For { key, value, source, body })),
        }
    }

    fn for_source(&mut self, syntax: &'a ast::For<'a>) -> ForSource {
        if let ast::ExprKind::Call { callee, args } = syntax.subject.kind
            && let Some(source) = self.generator(callee, args, syntax.subject.span)
        {
            return source;
        }
        if let ast::ExprKind::Concat([from, to]) = syntax.subject.kind {
            let [from, to] = [from, to].map(|bound| self.program.sources.text(bound.span));
            let error = Diagnostic::new(
                Code::TypeMismatch,
                syntax.subject.span,
                "`..` joins Texts, and is not a range",
            );
            return ForSource::List {
                subject: self.fail(error.help(format!("write `range({from}, {to})`"))),
                takes: false,
            };
        }
        let (subject, takes) = (self.operand(&syntax.subject, Untested::Used), syntax.takes);
        let help = match self.program.types[subject.ty] {
            Type::List(_) | Type::Never => return ForSource::List { subject, takes },
            Type::Map(..) => return ForSource::Map { subject, takes },
            Type::Int => "count with `for i in range(0, n)`",
            Type::Text => "go through `chars(t)`, `lines(t)` or `split(t, sep)`",
            _ => "`for` takes a multi, a map or `range(from, to)`",
        };
        let message = format!("`for` cannot go through `{}`", self.type_name(subject.ty));
        let subject = self.fail(Diagnostic::new(Code::TypeMismatch, subject.span, message).help(help));
        ForSource::List { subject, takes }
    }

    /// `range(…)`, `fs.lines(…)` and `io.lines()`, which exist only here.
    fn generator(
        &mut self,
        callee: &'a ast::Expr<'a>,
        args: &'a [ast::Expr<'a>],
        span: Span,
    ) -> Option<ForSource> {
        match callee.kind {
            ast::ExprKind::Name(text @ "range") => {
                match self.declared_callable(ast::Name { text, span: callee.span }, None) {
                    Some(_) => None,
                    None => Some(self.range(args, span)),
                }
            }
            ast::ExprKind::Field { object, name: ast::Name { text: "lines", .. } } => {
                let Qualifier::Module(module) = self.call_qualifier(object, "lines")? else { return None };
                let import = self.program.imports_named(self.file, module.text).next()?;
                let builtin = match (import.module, args) {
                    (Imported::Library("fs"), [_]) => Builtin::FsLines,
                    (Imported::Library("io"), []) => Builtin::IoLines,
                    _ => return None,
                };
                import.mark_used();
                let path =
                    args.first().map(|path| self.expect(path, TypeId::TEXT, Reason::Builtin(builtin, 0)));
                Some(ForSource::Lines { path })
            }
            _ => None,
        }
    }

    fn range(&mut self, args: &'a [ast::Expr<'a>], span: Span) -> ForSource {
        const FORMS: &str = "write `range(from, to)` or `range(from, to, step)`";
        let mut bound = |syntax| {
            let value = self.operand(syntax, Untested::Tolerated);
            if matches!(value.ty, TypeId::INT | TypeId::NEVER) {
                return value;
            }
            let message = format!("`range` takes Ints, not `{}`", self.type_name(value.ty));
            self.fail(self.advise(
                Diagnostic::new(Code::BuiltinArguments, value.span, message),
                &value,
                TypeId::INT,
            ))
        };
        if let [from, to, step @ ..] = args
            && step.len() <= 1
        {
            return ForSource::Range { from: bound(from), to: bound(to), step: step.first().map(bound) };
        }
        self.check_loosely(args);
        let message = format!("`range` takes 2 or 3 arguments, but is given {}", args.len());
        let from = self.fail(Diagnostic::new(Code::BuiltinArguments, span, message).help(FORMS));
        ForSource::Range { from, to: self.placeholder(span), step: None }
    }
}
