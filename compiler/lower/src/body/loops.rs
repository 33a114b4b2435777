//! Loops. No `for` allocates.

use wo_check::typed::{Block, Builtin, Expr, For, ForSource, LocalId};
use wo_format::trap::TrapCode;
use wo_format::types::TypeId;
use wo_ir::{BinaryOp, BlockId, Terminator, Value};
use wo_ownership::{Role, Site};

use super::Body;
use super::cleanup::{Cleanup, Mark};
use super::hold::Hold;
use super::slot::Slot;

#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub next: BlockId,
    pub exit: BlockId,
    mark: Mark,
}

impl<'a> Body<'_, 'a> {
    pub(super) fn leave_turn(&mut self, target: impl Fn(Loop) -> BlockId) {
        let turn = *self.loops.last().expect("`break` and `continue` lie in a loop");
        self.unwind(turn.mark);
        self.ir.diverge(Terminator::jump(target(turn)));
    }

    /// Runs the body after `bind` has declared the loop's variables, and goes on where `continue` leads.
    fn turn(&mut self, body: &'a Block, exit: BlockId, bind: impl FnOnce(&mut Self)) {
        self.prolong_claims();
        let next = self.ir.new_block();
        self.loops.push(Loop { next, exit, mark: self.mark() });
        self.scoped(|this| {
            bind(this);
            this.block_value(body, TypeId::UNIT);
        });
        self.loops.pop();
        self.ir.fall_into(next);
    }

    pub(super) fn while_loop(&mut self, condition: &'a Expr, body: &'a Block) {
        let (header, exit) = (self.ir.new_block(), self.ir.new_block());
        self.ir.fall_into(header);
        self.guard(condition, exit);
        self.turn(body, exit, |_| {});
        self.ir.terminate(Terminator::jump(header), exit);
    }

    pub(super) fn do_loop(&mut self, body: &'a Block, condition: &'a Expr) {
        let (header, exit) = (self.ir.new_block(), self.ir.new_block());
        self.ir.fall_into(header);
        self.turn(body, exit, |_| {});
        self.branch(condition, header, exit);
        self.ir.enter(exit);
    }

    pub(super) fn for_loop(&mut self, each: &'a For) {
        match &each.source {
            ForSource::Range { from, to, step } => self.range_loop(each, from, to, step.as_ref()),
            ForSource::List { subject, .. } | ForSource::Map { subject, .. }
                if subject.ty == TypeId::NEVER =>
            {
                self.discard(subject);
            }
            ForSource::List { subject, takes } => {
                self.over(subject, *takes, |this, it| this.list_loop(each, it))
            }
            ForSource::Map { subject, takes } => {
                self.over(subject, *takes, |this, it| this.map_loop(each, it))
            }
            ForSource::Lines { path } => self.scoped(|this| this.lines_loop(each, path.as_ref())),
        }
    }

    /// A loop on a counter. `start` leaves for the exit or starts a turn, and `step` gives the next counter.
    fn counted<T: Copy>(
        &mut self,
        each: &'a For,
        first: Value,
        start: impl FnOnce(&mut Self, Value, BlockId) -> T,
        bind: impl FnOnce(&mut Self, T),
        step: impl FnOnce(&mut Self, T) -> Value,
    ) {
        // A map's key, and a multi's index, are bound by their own loops.
        let is_numbered = matches!(each.source, ForSource::Range { .. } | ForSource::Lines { .. });
        let zero = self.ir.int(0);
        let number =
            each.key.filter(|_| is_numbered).map(|key| (key, self.new_slot(TypeId::INT, zero, false)));

        let (header, exit) = (self.ir.join(TypeId::INT), self.ir.new_block());
        self.ir.arrive(header, first);
        let counter = self.ir.resume(header);
        let state = start(self, counter, exit);
        self.turn(&each.body, exit, |this| {
            if let Some((key, turns)) = number {
                let turn = this.read(turns);
                let next = this.ir.plus(turn, 1);
                this.store(turns, next);
                this.declare(key, turn);
            }
            bind(this, state);
        });
        let next = step(self, state);
        self.ir.arrive(header, next);
        self.ir.enter(exit);
    }

    /// Goes on while `left < right`.
    fn while_below(&mut self, left: Value, right: Value, exit: BlockId) {
        let goes_on = self.ir.test(BinaryOp::Lt, left, right);
        self.ir.guard(goes_on, exit);
    }

    fn range_loop(&mut self, each: &'a For, from: &'a Expr, to: &'a Expr, step: Option<&'a Expr>) {
        let (first, to) = (self.value(from), self.value(to));
        let step = match step {
            Some(step) => self.value(step),
            None => self.ir.int(1),
        };
        let Some(constant) = self.ir.function.word(step).map(|word| word as i64).filter(|&step| step != 0)
        else {
            self.at(from.span);
            return self.range_by_unknown_step(each, first, to, step);
        };
        let bound = self.ir.function.word(to).map(|word| word as i64);
        let may_overflow =
            constant.unsigned_abs() > 1 && bound.is_none_or(|bound| bound.checked_add(constant).is_none());
        let start = |this: &mut Self, counter, exit| {
            let (left, right) = if constant > 0 { (counter, to) } else { (to, counter) };
            this.while_below(left, right, exit);
            counter
        };
        // Near Int's extremes the counter stops there, which ends the loop, rather than wrapping round.
        let advance = |this: &mut Self, mut counter| {
            if may_overflow {
                let (op, extreme) =
                    if constant > 0 { (BinaryOp::Min, i64::MAX) } else { (BinaryOp::Max, i64::MIN) };
                let last = this.ir.int(extreme - constant);
                counter = this.ir.arithmetic(op, counter, last);
            }
            this.ir.plus(counter, constant)
        };
        self.counted(each, first, start, |this, counter| this.declare(each.value, counter), advance);
    }

    /// Flipping every bit reverses the order of the Ints, so one upward loop serves both directions.
    fn range_by_unknown_step(&mut self, each: &'a For, from: Value, to: Value, step: Value) {
        let [zero, sign_bit, greatest] = [0, 63, i64::MAX].map(|number| self.ir.int(number));
        let is_zero = self.ir.test(BinaryOp::Eq, step, zero);
        self.trap_if(is_zero, TrapCode::Bounds, "the step of a range is zero");
        let flip = self.ir.arithmetic(BinaryOp::Shr, step, sign_bit);
        let [from, to, flipped] =
            [from, to, step].map(|number| self.ir.arithmetic(BinaryOp::Xor, number, flip));
        let stride = self.ir.arithmetic(BinaryOp::Sub, flipped, flip);
        let last = self.ir.arithmetic(BinaryOp::Sub, greatest, stride);
        let start = |this: &mut Self, counter, exit| {
            this.while_below(counter, to, exit);
            counter
        };
        let bind = |this: &mut Self, counter| {
            let number = this.ir.arithmetic(BinaryOp::Xor, counter, flip);
            this.declare(each.value, number);
        };
        self.counted(each, from, start, bind, |this, counter| {
            let capped = this.ir.arithmetic(BinaryOp::Min, counter, last);
            this.ir.arithmetic(BinaryOp::Add, capped, stride)
        });
    }

    /// Takes or borrows a container for the whole of a loop.
    fn over(&mut self, subject: &'a Expr, takes: bool, run: impl FnOnce(&mut Self, Subject)) {
        let alias = (!takes).then(|| self.unnamed_alias(subject));
        self.scoped(|this| {
            let word = this.subject_word(subject, alias);
            match alias.and_then(|alias| this.facts[alias].keeper) {
                Some(keeper) => this.defer(Cleanup::Using(keeper)),
                None if takes => _ = this.hold(word),
                None => {}
            }
            this.at(subject.span);
            run(this, Subject { word, alias });
        });
    }

    /// The word of a subject that `alias` borrows, or else the subject's own value.
    pub(super) fn subject_word(&mut self, subject: &'a Expr, alias: Option<LocalId>) -> Value {
        let Some(alias) = alias else { return self.value(subject) };
        let slot = self.alias_slot(alias);
        self.read(slot)
    }

    fn list_loop(&mut self, each: &'a For, list: Subject) {
        // Nothing can change the length during the loop.
        let (zero, length) = (self.ir.int(0), self.ir.length(list.word));
        let start = |this: &mut Self, index, exit| {
            this.while_below(index, length, exit);
            index
        };
        let bind = |this: &mut Self, index| {
            if let Some(key) = each.key {
                this.declare(key, index);
            }
            let element = this.element(list.word, index, this.facts[each.value].ty, Site::Turn(each.value));
            this.bind_element(each.value, list, element);
        };
        self.counted(each, zero, start, bind, |this, index| this.ir.plus(index, 1));
    }

    fn map_loop(&mut self, each: &'a For, map: Subject) {
        let zero = self.ir.int(0);
        let start = |this: &mut Self, from, exit| {
            let cursor = this.ir.builtin(Builtin::MapNext, &[map.word, from], TypeId::INT);
            let goes_on = this.ir.test(BinaryOp::Le, zero, cursor);
            this.ir.guard(goes_on, exit);
            cursor
        };
        let bind = |this: &mut Self, cursor| {
            if let Some(key) = each.key {
                let value = this.ir.builtin(Builtin::MapKey, &[map.word, cursor], this.facts[key].ty);
                this.declare(key, value);
            }
            let entry = this.entry_at(map.word, cursor, this.facts[each.value].ty, Site::Turn(each.value));
            this.bind_element(each.value, map, entry);
        };
        self.counted(each, zero, start, bind, |this, cursor| this.ir.plus(cursor, 1));
    }

    fn bind_element(&mut self, local: LocalId, subject: Subject, element: Slot) {
        let variable = &self.facts[local];
        match subject.alias {
            Some(alias) if variable.role == Role::Alias => {
                self.declare_alias(local, None);
                self.point_into(local, alias, element);
            }
            None if self.types.needs_drop(variable.ty) => {
                let value = self.take(element);
                self.declare(local, value);
            }
            _ => {
                let word = self.read(element);
                self.declare_copy(local, word);
            }
        }
    }

    fn lines_loop(&mut self, each: &'a For, path: Option<&'a Expr>) {
        let reader = path.map(|path| {
            let reader = self.scoped(|this| {
                let name = this.operand(path, Hold::Brief);
                this.at(path.span);
                this.ir.builtin(Builtin::OpenLines, &[name], TypeId::HANDLE)
            });
            self.hold(reader)
        });
        let line_type = self.unit.lowered.types.optional(TypeId::TEXT);
        let start = |this: &mut Self, _, exit| {
            this.at(path.map_or(each.body.span, |path| path.span));
            let builtin = if reader.is_some() { Builtin::NextLine } else { Builtin::IoReadLine };
            let mark = this.mark();
            let line = this.ir.builtin(builtin, reader.as_slice(), line_type);
            this.pend(line);
            let is_present = this.ir.is_present(line);
            this.guard_or_unwind(is_present, mark, exit);
            this.forget(mark);
            line
        };
        let unused = self.ir.int(0);
        self.counted(each, unused, start, |this, line| this.declare(each.value, line), |_, _| unused);
    }
}

/// The container of a `for`, and its unnamed alias unless it has been taken.
#[derive(Clone, Copy)]
struct Subject {
    word: Value,
    alias: Option<LocalId>,
}
