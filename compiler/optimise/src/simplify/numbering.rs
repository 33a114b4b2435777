//! One walk down the dominator tree that folds each instruction, or finds that its outcome is already known.

use rustc_hash::FxHashMap;
use wo_format::builtins::{Builtin, Effect};
use wo_format::layout::Word;
use wo_ir::{BinaryOp, BlockId, Cfg, Function, Inst, Loops, Op, Substitution, Terminator, UnaryOp, Value};

use super::fold::{Folded, Folder, inverse};
use super::memory::Remembered;
use crate::Context;
use crate::analysis::{Aliasing, Few, Ranges};

/// Says whether a branch was decided, which leaves the blocks to be put in order again.
pub fn number_values(context: &Context, function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let aliasing = Aliasing::new(&context.program.types, function);
    let loops = Loops::new(function, &cfg);
    let loop_writes: FxHashMap<_, _> = loops
        .all
        .iter()
        .map(|each| (each.header(), aliasing.loop_writes(context.facts, function, each)))
        .collect();
    let mut numbering = Numbering {
        context,
        folder: Folder::new(context.program, function, Ranges::new(function, &cfg)),
        aliasing,
        known: FxHashMap::default(),
        scopes: Vec::new(),
        shadowed: Vec::new(),
        memory: Remembered::default(),
        substitution: Substitution::default(),
    };

    let mut at_exit = vec![Remembered::default(); function.blocks.len()];
    let mut decided = false;
    for block in cfg.dominator_preorder() {
        numbering.open_scope(&cfg, block);
        let earlier = cfg.predecessors(block).iter().filter(|&&source| source < block);
        numbering.memory = Remembered::common(earlier.map(|source| &at_exit[source.index()]));
        if let Some(written) = loop_writes.get(&block) {
            numbering.memory.forget(written);
        }
        if let &[source] = cfg.predecessors(block) {
            numbering.learn_from_edge(function, source, block);
        }
        let mut insts = std::mem::take(&mut function[block].insts);
        insts.retain_mut(|inst| numbering.inst(function, inst));
        function[block].insts = insts;
        decided |= numbering.terminator(function, block);
        // A handler starts from wherever its try got to.
        if !matches!(function[block].terminator, Terminator::Try { .. }) {
            at_exit[block.index()] = std::mem::take(&mut numbering.memory);
        }
    }
    decided
}

/// Something whose outcome holds wherever the place that established it dominates.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Question {
    Op(Op),
    Value(Value),
}

struct Numbering<'a> {
    context: &'a Context<'a>,
    folder: Folder<'a>,
    aliasing: Aliasing<'a>,
    /// A check that has passed has no value.
    known: FxHashMap<Question, Option<Value>>,
    /// The open blocks, each with the length that `shadowed` had.
    scopes: Vec<(BlockId, usize)>,
    shadowed: Vec<(Question, Option<Option<Value>>)>,
    memory: Remembered,
    substitution: Substitution,
}

impl Numbering<'_> {
    fn open_scope(&mut self, cfg: &Cfg, block: BlockId) {
        while let Some((_, mark)) = self.scopes.pop_if(|(open, _)| !cfg.dominates(*open, block)) {
            for (question, before) in self.shadowed.drain(mark..).rev() {
                match before {
                    Some(answer) => self.known.insert(question, answer),
                    None => self.known.remove(&question),
                };
            }
        }
        self.scopes.push((block, self.shadowed.len()));
    }

    fn learn(&mut self, question: Question, answer: Option<Value>) {
        let before = self.known.insert(question.clone(), answer);
        self.shadowed.push((question, before));
    }

    fn learn_from_edge(&mut self, function: &mut Function, source: BlockId, block: BlockId) {
        let (value, word) = match function[source].terminator {
            Terminator::Branch { condition, then, otherwise } if then != otherwise => {
                (condition, Word::from(block == then))
            }
            Terminator::Switch { value, ref cases, default } if default != block && cases.len() <= 64 => {
                let mut leading_here = cases.iter().filter(|case| case.1 == block);
                let (Some(&(label, _)), None) = (leading_here.next(), leading_here.next()) else { return };
                (value, label as Word)
            }
            _ => return,
        };
        let outcome = function.constant(function.ty(value), word);
        self.learn(Question::Value(value), Some(outcome));
        if let Some(&Op::Binary(op, left, right)) = self.folder.definition(value)
            && let Some(opposite) = inverse(op, left, right)
        {
            self.learn(Question::Op(opposite), Some(function.bool(word == 0)));
        }
    }

    /// What is known of a value here.
    fn refine(&self, value: Value) -> Value {
        self.known.get(&Question::Value(value)).copied().flatten().unwrap_or(value)
    }

    /// Says whether the instruction is still needed.
    fn inst(&mut self, function: &mut Function, inst: &mut Inst) -> bool {
        inst.op.for_each_operand_mut(|operand| *operand = self.substitution.resolve(*operand));
        let answer = loop {
            match self.folder.fold(function, inst) {
                Folded::Into(op) => inst.op = op,
                Folded::Value(value) => break Some(Some(value)),
                Folded::Nothing => break Some(None),
                Folded::Same => break self.recall(function, inst),
            }
        };
        match (answer, inst.result) {
            (Some(Some(value)), Some(result)) => self.substitution.replace(result, self.refine(value)),
            (Some(_), _) => {}
            (None, _) => self.record(function, inst),
        }
        answer.is_none()
    }

    fn recall(&mut self, function: &mut Function, inst: &Inst) -> Option<Option<Value>> {
        let in_range = match inst.op {
            Op::CheckIndex(list, index) => {
                let length = self.memory.recall(&Op::Unary(UnaryOp::Length, list)).flatten();
                length.is_some_and(|length| self.is_below(function, index, length))
            }
            Op::CheckBelow(index, length) | Op::CheckByte(index, length) => {
                self.is_below(function, index, length)
            }
            _ => false,
        };
        if in_range {
            Some(None)
        } else if self.is_repeatable(function, inst) {
            // One word can be cast to two types.
            let is_alike = |earlier: &Option<Value>| {
                earlier.map(|value| function.ty(value)) == inst.result.map(|value| function.ty(value))
            };
            self.known.get(&Question::Op(inst.op.clone())).copied().filter(is_alike)
        } else {
            self.memory.recall(&inst.op)
        }
    }

    fn is_below(&self, function: &Function, index: Value, length: Value) -> bool {
        let Some(bound) = self.folder.ranges.bound(index) else { return false };
        let tested =
            self.known.get(&Question::Op(Op::Binary(BinaryOp::Lt, index, length))).copied().flatten();
        tested.is_some_and(|test| function.word(self.refine(test)) == Some(1))
            || function.word(length).is_some_and(|length| bound < length as i64)
            || matches!(self.folder.definition(index), Some(&Op::Binary(BinaryOp::Rem, _, by)) if by == length)
    }

    /// Whether the same operands always give the same outcome, and doing it twice adds nothing.
    fn is_repeatable(&self, function: &Function, inst: &Inst) -> bool {
        let types = &self.context.program.types;
        let is_immutable = |value| {
            matches!(
                types.passing(function.ty(value)),
                wo_format::types::Passing::Plain | wo_format::types::Passing::Counted
            )
        };
        let takes_values =
            || inst.op.arguments().iter().all(|argument| is_immutable(argument.value) && !argument.taken);
        !inst.result.is_some_and(|result| function.is_owned(result))
            && match inst.op {
                Op::Unary(op, _) => !matches!(op, UnaryOp::Length | UnaryOp::Items),
                Op::Binary(..)
                | Op::Select(..)
                | Op::CheckBelow(..)
                | Op::CheckByte(..)
                | Op::Conflict(_) => true,
                Op::Builtin(builtin, _) => {
                    builtin.effect() == Effect::Pure && inst.result.is_some() && takes_values()
                }
                Op::Call(..) => {
                    self.context.facts.callee(&inst.op).is_some_and(|callee| !callee.impure) && takes_values()
                }
                _ => false,
            }
    }

    fn record(&mut self, function: &mut Function, inst: &Inst) {
        self.folder.define(inst);
        if self.is_repeatable(function, inst) {
            return self.learn(Question::Op(inst.op.clone()), inst.result);
        }
        if let Some(location) = self.aliasing.read(function, &inst.op) {
            return self.memory.remember(inst.op.clone(), location, inst.result);
        }
        let mut written = Few::default();
        self.aliasing.add_writes(self.context.facts, function, &inst.op, &mut written);
        self.memory.forget(&written);
        let revealed = match (&inst.op, inst.result) {
            (&Op::Store(place, value), _) if !function.is_owned(value) => Some((Op::Load(place), value)),
            (Op::Builtin(Builtin::ListFilled, arguments), Some(list)) => {
                let count = arguments[1].value;
                self.folder.ranges.bound(count).map(|_| (Op::Unary(UnaryOp::Length, list), count))
            }
            _ => None,
        };
        if let Some((read, value)) = revealed
            && let Some(location) = self.aliasing.read(function, &read)
        {
            self.memory.remember(read, location, Some(value));
        }
    }

    /// Says whether it no longer has a choice to make.
    fn terminator(&mut self, function: &mut Function, block: BlockId) -> bool {
        let mut terminator = std::mem::take(&mut function[block].terminator);
        terminator
            .operands_mut()
            .iter_mut()
            .for_each(|operand| *operand = self.substitution.resolve(*operand));
        if let Terminator::Branch { condition, then, otherwise } = &mut terminator
            && let Some(&Op::Unary(UnaryOp::Not, negated)) = self.folder.definition(*condition)
        {
            *condition = negated;
            std::mem::swap(then, otherwise);
        }
        let word = terminator.operands().first().and_then(|&value| function.word(self.refine(value)));
        let only_target = word.and_then(|word| chosen_target(&terminator, word));
        function[block].terminator = only_target.map_or(terminator, Terminator::jump);
        only_target.is_some()
    }
}

/// Where a branch or a switch goes when its operand is `word`.
fn chosen_target(terminator: &Terminator, word: Word) -> Option<BlockId> {
    match terminator {
        Terminator::Branch { then, otherwise, .. } => Some(if word != 0 { *then } else { *otherwise }),
        Terminator::Switch { cases, default, .. } => Some(
            cases
                .binary_search_by_key(&(word as i64), |case| case.0)
                .map_or(*default, |found| cases[found].1),
        ),
        _ => None,
    }
}
