//! How each value of a function is made and used, which decides what can be fused.

use wo_ir::{BinaryOp, BlockId, Function, Op, Terminator, UnaryOp, Value};

pub struct Survey<'a> {
    definitions: Vec<Option<&'a Op>>,
    /// Not counting the tests that make the value again for themselves.
    uses: Vec<u32>,
    handlers: Vec<bool>,
}

impl<'a> Survey<'a> {
    pub fn new(function: &'a Function) -> Self {
        let count = function.value_count();
        let mut survey = Self {
            definitions: vec![None; count],
            uses: vec![0; count],
            handlers: vec![false; function.blocks.len()],
        };
        for inst in function.insts() {
            if let Some(result) = inst.result {
                survey.definitions[result.index()] = Some(&inst.op);
            }
        }
        // Backwards, so that all the uses of a value are met before its definition.
        for block in function.blocks.iter().rev() {
            match block.terminator {
                Terminator::Branch { condition, .. } => survey.count_test(condition),
                Terminator::Try { handler, .. } => survey.handlers[handler.index()] = true,
                ref other => other.operands().iter().for_each(|&operand| survey.count(operand)),
            }
            if let Some(handler) = block.handler {
                survey.handlers[handler.index()] = true;
            }
            for inst in block.insts.iter().rev() {
                match (&inst.op, inst.result) {
                    (&Op::Conflict(condition), _) if survey.equality(condition).is_some() => {}
                    (&Op::Unary(UnaryOp::Not, operand), Some(result)) if survey.is_only_tested(result) => {
                        survey.count_test(operand);
                    }
                    (op, _) => op.for_each_operand(|operand| survey.count(operand)),
                }
            }
        }
        survey
    }

    fn count(&mut self, value: Value) {
        self.uses[value.index()] += 1;
    }

    fn count_test(&mut self, value: Value) {
        if !self.is_comparison(value) {
            self.count(value);
        }
    }

    fn is_comparison(&self, value: Value) -> bool {
        use BinaryOp::*;
        matches!(
            self.definition(value),
            Some(
                Op::Unary(UnaryOp::Not, _)
                    | Op::Binary(Eq | Ne | Lt | Le | FloatEq | FloatNe | FloatLt | FloatLe, ..)
            )
        )
    }

    pub fn definition(&self, value: Value) -> Option<&'a Op> {
        self.definitions[value.index()]
    }

    /// The two values whose equality this is.
    pub fn equality(&self, value: Value) -> Option<[Value; 2]> {
        if let Op::Binary(BinaryOp::Eq, left, right) = *self.definition(value)? {
            Some([left, right])
        } else {
            None
        }
    }

    /// A comparison that needs no register, because each test of it compares for itself.
    pub fn is_only_tested(&self, value: Value) -> bool {
        self.uses[value.index()] == 0 && self.is_comparison(value)
    }

    pub fn is_used_once(&self, value: Value) -> bool {
        self.uses[value.index()] == 1
    }

    pub fn is_handler(&self, block: BlockId) -> bool {
        self.handlers[block.index()]
    }
}
