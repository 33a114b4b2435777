//! Terminators, and the tests that they make.

use wo_format::image::Constant;
use wo_format::instructions::Opcode;
use wo_ir::{BinaryOp, BlockId, Op, Terminator, UnaryOp, Value};

use super::{Selector, Source};
use crate::draft::{Block, Label};

/// A jump table may have this many entries for each case, and this many to spare.
const ENTRIES_PER_CASE: u64 = 4;
const SPARE_ENTRIES: u64 = 64;

impl Selector<'_> {
    pub(super) fn terminator(&mut self, terminator: &Terminator) {
        terminator.for_each_consumed(self.function, |value| self.release(value));
        match *terminator {
            Terminator::Jump(target, ref arguments) => {
                let pairs = self.function[target].parameters.iter().zip(arguments);
                self.copy_at_once(
                    pairs.map(|(parameter, &argument)| (parameter.0, self.source(argument))).collect(),
                );
                self.jump(target.0);
            }
            Terminator::Branch { condition, then, otherwise } => self.branch(condition, then.0, otherwise.0),
            Terminator::Switch { value, ref cases, default } => self.switch(value, cases, default.0),
            Terminator::Try { body, .. } => self.jump(body.0),
            Terminator::Return(None) => self.emit(Opcode::ReturnNothing, &[]),
            Terminator::Return(Some(value)) => match self.constant(value) {
                Some(constant) => self.emit(Opcode::ReturnConstant, &[constant]),
                None => self.emit_on(Opcode::Return, &[], &[value]),
            },
            Terminator::Unreachable => self.emit(Opcode::Unreachable, &[]),
        }
    }

    fn jump(&mut self, target: Label) {
        self.emit(Opcode::Jump, &[target]);
    }

    fn branch(&mut self, mut condition: Value, mut then: Label, mut otherwise: Label) {
        loop {
            match self.survey.definition(condition).filter(|_| self.survey.is_only_tested(condition)) {
                Some(&Op::Unary(UnaryOp::Not, operand)) => {
                    (condition, then, otherwise) = (operand, otherwise, then)
                }
                Some(&Op::Binary(op, left, right)) => return self.compare(op, left, right, then, otherwise),
                _ => return self.test_int(Opcode::JumpUnlessEqualConstant, condition, 0, then, otherwise),
            }
        }
    }

    fn compare(&mut self, op: BinaryOp, left: Value, right: Value, then: Label, otherwise: Label) {
        use BinaryOp::*;
        let opcode = match (op, self.source(left), self.source(right)) {
            (Ne, ..) => return self.compare(Eq, left, right, otherwise, then),
            (Le, ..) => return self.compare(Lt, right, left, otherwise, then),
            (Eq, Source::Constant(_), Source::Register(_)) => {
                return self.compare(Eq, right, left, then, otherwise);
            }
            (Eq | Lt, _, Source::Constant(constant)) => {
                let opcode = if op == Eq { Opcode::JumpIfEqualConstant } else { Opcode::JumpIfLessConstant };
                let operands = [self.register(left), self.pool(constant)];
                return self.test(opcode, operands, then, otherwise);
            }
            (Lt, Source::Constant(Constant::Int(bound)), _) if bound < i64::MAX => {
                return self.test_int(Opcode::JumpUnlessLessConstant, right, bound + 1, then, otherwise);
            }
            (Eq, ..) => Opcode::JumpIfEqual,
            (Lt, ..) => Opcode::JumpIfLess,
            (FloatEq, ..) => Opcode::JumpIfFloatEqual,
            (FloatNe, ..) => Opcode::JumpUnlessFloatEqual,
            (FloatLt, ..) => Opcode::JumpIfFloatLess,
            (FloatLe, ..) => Opcode::JumpIfFloatAtMost,
            _ => unreachable!("{op:?} is not a comparison"),
        };
        let operands = [self.register(left), self.register(right)];
        self.test(opcode, operands, then, otherwise);
    }

    fn test_int(&mut self, opcode: Opcode, value: Value, number: i64, then: Label, otherwise: Label) {
        let operands = [self.register(value), self.pool(Constant::Int(number))];
        self.test(opcode, operands, then, otherwise);
    }

    fn test(&mut self, opcode: Opcode, [left, right]: [u32; 2], then: Label, otherwise: Label) {
        self.emit(opcode, &[left, right, then]);
        self.jump(otherwise);
    }

    pub(super) fn conflict(&mut self, condition: Value) {
        if let Some(indexes) = self.survey.equality(condition) {
            return self.emit_on(Opcode::BorrowConflict, &[], &indexes);
        }
        let truth = self.in_register(Source::Constant(Constant::Int(1)));
        self.emit_on(Opcode::BorrowConflict, &[truth], &[condition]);
    }

    /// A jump table where the cases are close together, and otherwise a binary search for parts that are.
    fn switch(&mut self, value: Value, cases: &[(i64, BlockId)], default: Label) {
        let (Some(&(first, only)), Some(&(last, _))) = (cases.first(), cases.last()) else {
            return self.jump(default);
        };
        let span = last.abs_diff(first);
        if span >= ENTRIES_PER_CASE * cases.len() as u64 + SPARE_ENTRIES {
            let (lower, upper) = cases.split_at(cases.len() / 2);
            let [below, above] = [(); 2].map(|()| self.new_label());
            self.test_int(Opcode::JumpIfLessConstant, value, upper[0].0, below, above);
            for (label, half) in [(below, lower), (above, upper)] {
                self.begin(label);
                self.switch(value, half, default);
            }
            return;
        }
        let (opcode, register) = match self.absorb(value, Opcode::Tag) {
            Some(tag) => (Opcode::SwitchTag, tag.operands[1]),
            None if span == 0 => {
                return self.test_int(Opcode::JumpIfEqualConstant, value, first, only.0, default);
            }
            None => (Opcode::Switch, self.register(value)),
        };
        let mut table = vec![default; span as usize + 1];
        cases.iter().for_each(|&(case, target)| table[case.abs_diff(first) as usize] = target.0);
        let leading = [register, self.pool(Constant::Int(first)), default];
        self.emit(opcode, &[&leading[..], &table].concat());
    }

    fn new_label(&mut self) -> Label {
        self.draft.blocks.push(Block::default());
        self.draft.blocks.len() as Label - 1
    }
}
