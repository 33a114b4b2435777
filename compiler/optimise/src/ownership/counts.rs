//! Removes the count updates that provably balance.
//!
//! `copy = Retain(source)` can go in two ways: the copy *borrows* the source, if that stays alive for long enough, or the
//! source's count *moves* to the copy, if the source is needed no more.

use wo_format::builtins::Builtin;
use wo_format::types::Passing;
use wo_ir::{BlockId, Cfg, Function, Inst, Op, Terminator, Value, ValueKind};

use super::erase;
use crate::Context;
use crate::analysis::{Consumer, Holds, Position, Stretch, lifetime, renamed_values};

pub fn elide_counts(context: &Context, function: &mut Function) {
    if !function.insts().any(|inst| matches!(inst.op, Op::Retain(_))) {
        return;
    }
    let mut elision = Elision {
        context,
        cfg: Cfg::new(function),
        renamed: renamed_values(function),
        makers: makers(function),
    };
    // Inner lifetimes first: their drops would otherwise stand in the way of the outer ones.
    for block in function.block_ids().rev() {
        for index in (0..function[block].insts.len()).rev() {
            let inst = &function[block].insts[index];
            let (&Op::Retain(source), Some(copy)) = (&inst.op, inst.result) else { continue };
            let retain = Retain { at: (block, index), source, copy };
            if elision.borrow_instead(function, retain) || elision.move_instead(function, retain) {
                erase(function, retain.at);
                elision.renamed[source.index()] |= elision.renamed[copy.index()];
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Retain {
    at: Position,
    source: Value,
    copy: Value,
}

/// The kind of instruction that gave a value.
#[derive(Clone, Copy, PartialEq)]
enum Maker {
    Load,
    Retain,
    Other,
}

fn makers(function: &Function) -> Vec<Maker> {
    let mut makers = vec![Maker::Other; function.value_count()];
    for inst in function.insts() {
        match (&inst.op, inst.result) {
            (Op::Load(_), Some(result)) => makers[result.index()] = Maker::Load,
            (Op::Retain(_), Some(result)) => makers[result.index()] = Maker::Retain,
            _ => {}
        }
    }
    makers
}

struct Elision<'a> {
    context: &'a Context<'a>,
    cfg: Cfg,
    renamed: Vec<bool>,
    makers: Vec<Maker>,
}

impl Elision<'_> {
    fn passing(&self, function: &Function, value: Value) -> Passing {
        self.context.program.types.passing(function.ty(value))
    }

    /// Uses the source in place of the copy, if whatever holds the source outlasts the need. A path that stores the copy
    /// makes its own, and a path that drops it has nothing to do.
    fn borrow_instead(&mut self, function: &mut Function, retain: Retain) -> bool {
        let Some(stretches) = lifetime(function, retain.copy, retain.at) else { return false };
        if !stretches.iter().any(|stretch| stretch.ends_in_drop(function)) {
            return false;
        }
        let needed_until = self.needed_until(function, retain.copy, &stretches);
        if !stretches.iter().all(|&stretch| self.survives(function, retain.source, stretch, needed_until)) {
            return false;
        }
        for &stretch in stretches.iter().rev() {
            let mut consumed = retain.source;
            if stretch.ends_in_move(function) {
                consumed = self.copy_again(function, stretch, retain);
            } else if stretch.ends_in_drop(function) {
                erase(function, stretch.end_position());
            }
            replace_in(function, stretch, retain.copy, retain.source, consumed);
        }
        true
    }

    /// Whether `source` is safe from all that a stretch does up to the position `until`.
    fn survives(&self, function: &Function, source: Value, stretch: Stretch, until: Position) -> bool {
        let is_endangered = (stretch.start..)
            .zip(stretch.insts(function))
            .take_while(|&(index, _)| (stretch.block, index) <= until)
            .any(|(_, inst)| self.endangers(function, &inst.op, source));
        let goes_past_the_jump = stretch.consumer == Consumer::None && stretch.end_position() <= until;
        let jump = &function[stretch.block].terminator;
        let is_let_go =
            goes_past_the_jump && jump.any_consumed(function, |value| self.may_hold(function, value, source));
        !is_endangered && !is_let_go
    }

    /// Puts a new copy of the source in front of the stretch's consumer.
    fn copy_again(&mut self, function: &mut Function, stretch: Stretch, retain: Retain) -> Value {
        let copy = function.add_value(function.ty(retain.copy), ValueKind::Owned);
        let site = function[retain.at.0].insts[retain.at.1].site;
        function[stretch.block]
            .insts
            .insert(stretch.end, Inst { result: Some(copy), op: Op::Retain(retain.source), site });
        self.makers.resize(function.value_count(), Maker::Other);
        self.makers[copy.index()] = Maker::Retain;
        self.renamed.resize(function.value_count(), true);
        copy
    }

    /// The last position at which the copy's object has to be alive. Only a Text has no parts that may be in use.
    fn needed_until(&self, function: &Function, copy: Value, stretches: &[Stretch]) -> Position {
        let uses_tell_all = self.passing(function, copy) == Passing::Counted && !self.renamed[copy.index()];
        let mut last = (BlockId::ENTRY, 0);
        for &stretch in stretches {
            if let Some(index) = stretch.insts(function).iter().rposition(|inst| inst.op.uses(copy)) {
                last = (stretch.block, stretch.start + index);
            }
            let goes_round = stretch.consumer == Consumer::None
                && function[stretch.block].terminator.successors().iter().any(|&next| next <= last.0);
            if !uses_tell_all || goes_round || stretch.ends_in_move(function) {
                last = stretch.end_position();
            }
        }
        last
    }

    /// Whether an instruction may free `source`, or change it in place because nothing else seems to hold it.
    fn endangers(&self, function: &Function, op: &Op, source: Value) -> bool {
        let only_stores = matches!(op, Op::New { .. } | Op::Store(..) | Op::Builtin(Builtin::Push, _));
        let consumes_a_holder = op.any_consumed(|value| {
            let is_extra_count =
                only_stores && value != source && self.makers[value.index()] == Maker::Retain;
            !is_extra_count && self.may_hold(function, value, source)
        });
        let removed = self.context.facts.removed_by(&self.context.program.types, function, op);
        consumes_a_holder
            || (self.is_held_elsewhere(function, source) && self.includes(function, removed, source))
    }

    /// Whether `source` is a view of a word that lies in memory, or may.
    fn is_held_elsewhere(&self, function: &Function, source: Value) -> bool {
        !function.is_owned(source) && !function.parameters().contains(&source)
    }

    /// Whether consuming `holder` may give up the count that keeps `source` alive.
    fn may_hold(&self, function: &Function, holder: Value, source: Value) -> bool {
        if !function.is_owned(holder) || !self.is_held_elsewhere(function, source) {
            return holder == source;
        }
        let is_another_text =
            self.passing(function, holder) == Passing::Counted && self.makers[source.index()] == Maker::Load;
        !is_another_text && self.includes(function, self.context.facts.holds(function.ty(holder)), source)
    }

    fn includes(&self, function: &Function, holds: Holds, source: Value) -> bool {
        match self.passing(function, source) {
            Passing::Counted => holds.counted,
            Passing::Shared => holds.shared,
            Passing::Plain | Passing::Moves => true,
        }
    }

    /// Hands the source's own count to the copy, if the source is only dropped afterwards.
    fn move_instead(&self, function: &mut Function, retain: Retain) -> bool {
        if !function.is_owned(retain.source) || self.renamed[retain.source.index()] {
            return false;
        }
        let Some(stretches) = lifetime(function, retain.source, retain.at) else { return false };
        let Some(copy_stretches) = lifetime(function, retain.copy, retain.at) else { return false };
        let is_counted = self.passing(function, retain.source) == Passing::Counted;
        // A store into a `@gc` object may close a cycle, which only a later release would bring to the collector.
        let is_harmless = |op: &Op| match op {
            _ if op.uses(retain.source) => false,
            Op::Drop(_) | Op::New { .. } => true,
            Op::Builtin(Builtin::Push, arguments) if function.is_owned(arguments[0].value) => true,
            _ => is_counted,
        };
        let is_only_dropped = |&stretch: &Stretch| {
            let block = &function[stretch.block];
            !stretch.ends_in_move(function)
                && block.handler.is_none()
                && !matches!(block.terminator, Terminator::Try { .. })
                && self.cfg.dominates(retain.at.0, stretch.block)
                && stretch.insts(function).iter().all(|inst| is_harmless(&inst.op))
        };
        if !stretches.iter().all(is_only_dropped) {
            return false;
        }
        for stretch in stretches.iter().filter(|stretch| stretch.consumer == Consumer::Inst) {
            erase(function, stretch.end_position());
        }
        for stretch in copy_stretches {
            replace_in(function, stretch, retain.copy, retain.source, retain.source);
        }
        true
    }
}

/// Replaces `old` by `during` within a stretch, and by `at_end` in what ends it.
fn replace_in(function: &mut Function, stretch: Stretch, old: Value, during: Value, at_end: Value) {
    let by = |new| move |operand: &mut Value| *operand = if *operand == old { new } else { *operand };
    let block = &mut function[stretch.block];
    let (within, rest) = block.insts[stretch.start..].split_at_mut(stretch.end - stretch.start);
    within.iter_mut().for_each(|inst| inst.op.for_each_operand_mut(by(during)));
    // A fresh copy may have been put in front of the consumer.
    rest.iter_mut().take(2).for_each(|inst| inst.op.for_each_operand_mut(by(at_end)));
    block.terminator.operands_mut().iter_mut().for_each(by(at_end));
}
