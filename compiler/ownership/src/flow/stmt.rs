//! Records statements, `switch` and `try`.

use wo_check::typed::{Block, Expr, ExprKind, For, ForSource, LocalId, Stmt, StmtKind, Switch, Try};
use wo_format::types::TypeId;
use wo_syntax::Span;

use super::escapes::assigned_to_alias;
use super::recorder::{Loop, Recorder};
use super::{Intent, Label, MentionKind};
use crate::path::{Known, Step};
use crate::{Role, Site, shape};

impl<'a> Recorder<'a, '_> {
    pub(super) fn block(&mut self, block: &'a Block) {
        self.block_with(block, TypeId::UNIT, |_| {});
    }

    /// A block that yields a `ty`, and whose scope begins with what `prologue` declares.
    pub(super) fn block_with(&mut self, block: &'a Block, ty: TypeId, prologue: impl FnOnce(&mut Self)) {
        self.scope(block.span, |this| {
            prologue(this);
            block.stmts.iter().for_each(|stmt| this.stmt(stmt));
            match &block.value {
                Some(value) if ty == TypeId::UNIT => this.evaluate(value),
                Some(value) => this.consume(value),
                None => {}
            }
        });
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Let { local, value } if self.facts[*local].role == Role::Alias => {
                self.declare(*local, Role::Alias);
                self.point(*local, value, false);
            }
            StmtKind::Let { local, value } => {
                self.consume(value);
                self.declare_owned(*local);
            }
            StmtKind::Assign { place, value } | StmtKind::Update { place, value, .. } => {
                self.assign(place, value, stmt.span);
            }
            // The subject's temporaries last to the end of the enclosing block.
            StmtKind::Expr(Expr { kind: ExprKind::Switch(switch), ty, .. }) => self.switch(switch, *ty),
            StmtKind::Expr(expr) => self.evaluate(expr),
            StmtKind::If { branches, otherwise } => {
                let join = self.label();
                for branch in branches {
                    let (yes, no) = (self.label(), self.label());
                    self.condition(&branch.condition, yes, no);
                    self.enter(yes);
                    self.block(&branch.body);
                    self.link(join);
                    self.enter(no);
                }
                otherwise.iter().for_each(|block| self.block(block));
                self.fall_into(join);
            }
            StmtKind::While { condition, body } => {
                let (next, turn, exit) = (self.label(), self.label(), self.label());
                self.fall_into(next);
                self.condition(condition, turn, exit);
                self.enter(turn);
                self.loop_body(Loop { next, exit, subject: None }, body, |_| {});
                self.enter(exit);
            }
            StmtKind::DoWhile { body, condition } => {
                let (next, turn, exit) = (self.label(), self.label(), self.label());
                self.fall_into(turn);
                self.loop_body(Loop { next, exit, subject: None }, body, |_| {});
                self.enter(next);
                self.condition(condition, turn, exit);
                self.enter(exit);
            }
            StmtKind::For(each) => self.for_loop(each),
            StmtKind::Return(value) => {
                value.iter().for_each(|value| self.consume(value));
                self.stop();
            }
            StmtKind::Break => self.leave_turn(|turn| turn.exit),
            StmtKind::Continue => self.leave_turn(|turn| turn.next),
            StmtKind::Assert { condition, message } => {
                let (holds, fails) = (self.label(), self.label());
                self.condition(condition, holds, fails);
                self.enter(fails);
                message.iter().for_each(|message| self.evaluate(message));
                self.hold_subjects();
                self.enter(holds);
            }
            StmtKind::Block(block) => self.block(block),
        }
    }

    fn assign(&mut self, place: &'a Expr, value: &'a Expr, span: Span) {
        let place = match &place.kind {
            ExprKind::Unwrap { value, .. } => value,
            _ => place,
        };
        if let ExprKind::Local(local) = place.kind {
            return self.assign_variable(local, place, value, span);
        }
        let start = self.evaluate_parts(place);
        self.consume(value);
        let mut found = self.find(place, start);
        let intent = if matches!(place.kind, ExprKind::Entry { .. }) {
            found.steps.pop();
            found.ty = shape::container(place).map_or(found.ty, |(map, _)| map.ty);
            Intent::Insert
        } else {
            Intent::Assign
        };
        self.note_overwritten(place);
        self.write(found, intent, span);
    }

    fn assign_variable(&mut self, local: LocalId, place: &'a Expr, value: &'a Expr, span: Span) {
        let role = self.facts[local].role;
        if role == Role::Alias {
            if self.can_be_aliased(value) || matches!(value.kind, ExprKind::Nil) {
                self.facts.repoints = true;
                self.change(local);
                self.point(local, value, false);
            } else {
                self.evaluate(value);
                let origin = self.flow.loans.iter().find(|loan| loan.alias == local).map(|loan| loan.span);
                if value.ty != TypeId::NEVER {
                    self.diagnostics.push(assigned_to_alias(self.sources, place.span, origin));
                }
            }
            return;
        }
        if role == Role::Shared && self.is_moving(local) {
            // The write is the fault, whatever the value is.
            self.evaluate(value);
        } else {
            self.consume(value);
        }
        self.change(local);
        self.facts[local].by_slot |= role == Role::Mut;
        if self.is_moving(local) || role == Role::Receiver {
            let whole = self.whole(place, local);
            self.write(whole, Intent::Assign, span);
            self.mention(local, MentionKind::Define, place.span);
        }
    }

    fn leave_turn(&mut self, target: impl Fn(&Loop) -> Label) {
        if let Some(target) = self.loops.last().map(target) {
            self.link(target);
        }
        self.diverge();
    }

    fn loop_body(&mut self, turn: Loop, body: &'a Block, prologue: impl FnOnce(&mut Self)) {
        let next = turn.next;
        self.loops.push(turn);
        // This loop may never end.
        self.hold_subjects();
        self.block_with(body, TypeId::UNIT, prologue);
        self.loops.pop();
        self.link(next);
    }

    /// Control leaves the function, or traps.
    pub(super) fn stop(&mut self) {
        self.hold_subjects();
        self.diverge();
    }

    /// A `for` holds its subject on every path through its body, even one that never comes back to it.
    fn hold_subjects(&mut self) {
        (0..self.loops.len()).for_each(|depth| self.hold_subject(self.loops[depth].subject));
    }

    fn hold_subject(&mut self, subject: Option<(LocalId, LocalId)>) {
        if let Some((alias, _)) = subject {
            self.mention(alias, MentionKind::Use, self.facts[alias].span);
        }
    }

    fn for_loop(&mut self, each: &'a For) {
        let mut borrowed = None;
        match &each.source {
            ForSource::Range { from, to, step } => {
                [from, to].into_iter().chain(step).for_each(|bound| self.evaluate(bound));
            }
            ForSource::Lines { path } => path.iter().for_each(|path| self.evaluate(path)),
            ForSource::List { subject, takes } | ForSource::Map { subject, takes } => {
                if *takes || subject.ty == TypeId::NEVER {
                    self.consume(subject);
                } else {
                    borrowed = Some((self.unnamed_alias(subject, true), subject));
                }
            }
        }
        let subject = borrowed.map(|(alias, _)| (alias, each.value));
        let (next, exit) = (self.label(), self.label());
        self.fall_into(next);
        self.link(exit);
        self.split();
        self.loop_body(Loop { next, exit, subject }, &each.body, |this| {
            each.key.iter().for_each(|&key| this.declare_owned(key));
            let known = each.key.map_or(Known::Nothing, |key| Known::Variable(key, 0));
            this.bind_part(each.value, borrowed, Step::Index(Site::Turn(each.value), known));
        });
        self.enter(exit);
        self.hold_subject(subject);
    }

    pub(super) fn switch(&mut self, switch: &'a Switch, ty: TypeId) {
        let mut borrowed = None;
        if switch.takes {
            self.consume(&switch.subject);
        } else if switch.arms.iter().any(|arm| !arm.bindings.is_empty()) {
            borrowed = Some((self.unnamed_alias(&switch.subject, false), &switch.subject));
        } else {
            self.evaluate(&switch.subject);
        }
        let arms = switch.arms.iter().map(|arm| (&arm.bindings[..], &arm.body));
        let arms = arms.chain(switch.default.iter().map(|body| (&[][..], body)));
        let starts: Vec<Label> = arms.clone().map(|_| self.label()).collect();
        starts.iter().for_each(|&start| self.link(start));
        let join = self.label();
        for ((bindings, body), start) in arms.zip(starts) {
            self.enter(start);
            self.block_with(body, ty, |this| {
                for (field, &binding) in bindings.iter().enumerate() {
                    this.bind_part(binding, borrowed, Step::Payload(field as u32));
                }
            });
            self.link(join);
        }
        self.enter(join);
    }

    pub(super) fn try_catch(&mut self, attempt: &'a Try, ty: TypeId) {
        let (handler, join) = (self.label(), self.label());
        self.tries += 1;
        self.handlers.push(handler);
        self.split();
        self.block_with(&attempt.body, ty, |_| {});
        self.link(join);
        self.handlers.pop();
        self.enter(handler);
        self.block_with(&attempt.handler, ty, |this| {
            attempt.error.iter().for_each(|&error| this.declare_owned(error));
        });
        self.fall_into(join);
    }
}
