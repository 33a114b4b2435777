//! Removes the count updates that provably balance.

use wo_format::builtins::Builtin;
use wo_format::types::Passing;
use wo_ir::{Cfg, Function, Inst, Op, Terminator, Value, ValueKind};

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
        if !stretches.iter().any(|&stretch| ends_in_drop(function, stretch)) {
            return false;
        }
        let needed_until = self.needed_until(function, retain.copy, &stretches);
        let is_safe = |stretch: &Stretch| {
            let needed = |index| (stretch.block, index) <= needed_until;
            let mut insts =
                stretch.insts(function).iter().zip(stretch.start..).take_while(|&(_, index)| needed(index));
            let mut lets_go = false;
            if stretch.consumer == Consumer::None && (stretch.block, stretch.end) <= needed_until {
                let terminator = &function[stretch.block].terminator;
                terminator.for_each_consumed(function, |value| {
                    lets_go |= self.may_hold(function, value, retain.source)
                });
            }
            !lets_go && !insts.any(|(inst, _)| self.endangers(function, &inst.op, retain.source))
        };
        if !stretches.iter().all(is_safe) {
            return false;
        }
        for &stretch in stretches.iter().rev() {
            let replacement = if ends_in_drop(function, stretch) || stretch.consumer == Consumer::None {
                retain.source
            } else {
                self.copy_again(function, stretch, retain)
            };
            if ends_in_drop(function, stretch) {
                erase(function, (stretch.block, stretch.end));
            }
            replace_in(function, stretch, retain.copy, retain.source, replacement);
        }
        true
    }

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
        let mut last = (wo_ir::BlockId::ENTRY, 0);
        for &stretch in stretches {
            let block = &function[stretch.block];
            if self.passing(function, copy) != Passing::Counted || self.renamed[copy.index()] {
                last = (stretch.block, stretch.end);
                continue;
            }
            if let Some(index) = stretch.insts(function).iter().rposition(|inst| uses(&inst.op, copy)) {
                last = (stretch.block, stretch.start + index);
            }
            let goes_round = stretch.consumer == Consumer::None
                && block.terminator.successors().iter().any(|&next| next <= last.0);
            if goes_round || (stretch.consumer != Consumer::None && !ends_in_drop(function, stretch)) {
                last = (stretch.block, stretch.end);
            }
        }
        last
    }

    /// Whether an instruction may free `source`, or change it in place because nothing else seems to hold it.
    fn endangers(&self, function: &Function, op: &Op, source: Value) -> bool {
        let mut endangered = false;
        let only_stores = matches!(op, Op::New { .. } | Op::Store(..) | Op::Builtin(Builtin::Push, _));
        op.for_each_consumed(|value| {
            let is_extra_count =
                only_stores && value != source && self.makers[value.index()] == Maker::Retain;
            endangered |= !is_extra_count && self.may_hold(function, value, source);
        });
        let removed = self.context.facts.removed_by(&self.context.program.types, function, op);
        endangered || (self.is_held_elsewhere(function, source) && self.includes(function, removed, source))
    }

    /// Whether `source` is a view of a word that lies in memory, or may.
    fn is_held_elsewhere(&self, function: &Function, source: Value) -> bool {
        !function.is_owned(source) && !function.parameters().contains(&source)
    }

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
            _ if uses(op, retain.source) => false,
            Op::Drop(_) | Op::New { .. } => true,
            Op::Builtin(Builtin::Push, arguments) if function.is_owned(arguments[0].value) => true,
            _ => is_counted,
        };
        let is_only_dropped = |&stretch: &Stretch| {
            let block = &function[stretch.block];
            (stretch.consumer == Consumer::None || ends_in_drop(function, stretch))
                && block.handler.is_none()
                && !matches!(block.terminator, Terminator::Try { .. })
                && self.cfg.dominates(retain.at.0, stretch.block)
                && stretch.insts(function).iter().all(|inst| is_harmless(&inst.op))
        };
        if !stretches.iter().all(is_only_dropped) {
            return false;
        }
        for stretch in stretches.iter().filter(|stretch| stretch.consumer == Consumer::Inst) {
            erase(function, (stretch.block, stretch.end));
        }
        copy_stretches
            .iter()
            .for_each(|&stretch| replace_in(function, stretch, retain.copy, retain.source, retain.source));
        true
    }
}

fn uses(op: &Op, value: Value) -> bool {
    let mut used = false;
    op.for_each_operand(|operand| used |= operand == value);
    used
}

fn ends_in_drop(function: &Function, stretch: Stretch) -> bool {
    stretch.consumer == Consumer::Inst && matches!(function[stretch.block].insts[stretch.end].op, Op::Drop(_))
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
