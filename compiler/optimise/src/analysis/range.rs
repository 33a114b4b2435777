//! Which Ints are never negative, and how large they can get.

use wo_format::types::TypeId;
use wo_ir::{BinaryOp, BlockId, Cfg, Function, Op, UnaryOp, Value};

use super::Definitions;

/// No container or Text fits more in an address space.
const LONGEST: i64 = 1 << 48;
/// A counter that goes up by at most [`SMALL_STEP`] a turn would need years to gain this much.
const COUNTER_GAIN: i64 = 1 << 60;
const SMALL_STEP: u64 = 8;

/// For each value known to lie in `0..=bound`, that bound.
pub struct Ranges(Vec<Option<i64>>);

impl Ranges {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let constant = |value| function.word(value).filter(|_| function.ty(value) == TypeId::INT);
        let bound = |index| constant(Value::new(index)).and_then(|word| i64::try_from(word).ok());
        let mut ranges = Self((0..function.value_count()).map(bound).collect());
        let definitions = Definitions::new(function);
        for block in function.block_ids() {
            for (position, &parameter) in function[block].parameters.iter().enumerate() {
                if block != BlockId::ENTRY && function.ty(parameter) == TypeId::INT {
                    ranges.0[parameter.index()] =
                        ranges.of_parameter(function, cfg, &definitions, block, position);
                }
            }
            for inst in &function[block].insts {
                if let Some(result) = inst.result {
                    ranges.0[result.index()] = ranges.of_result(function, &inst.op);
                }
            }
        }
        ranges
    }

    pub fn bound(&self, value: Value) -> Option<i64> {
        self.0.get(value.index()).copied().flatten()
    }

    fn of_parameter(
        &self,
        function: &Function,
        cfg: &Cfg,
        definitions: &Definitions,
        block: BlockId,
        position: usize,
    ) -> Option<i64> {
        let parameter = function[block].parameters[position];
        let (mut bound, mut gain) = (0, 0);
        for &source in cfg.predecessors(block) {
            let argument = function[source].terminator.operands()[position];
            let counts_up = matches!(definitions.get(argument), Some(&Op::Binary(BinaryOp::Add, from, step))
                if from == parameter && function.word(step).is_some_and(|step| step <= SMALL_STEP));
            if counts_up || argument == parameter {
                gain = COUNTER_GAIN;
            } else {
                bound = bound.max(self.bound(argument)?);
            }
        }
        bound.checked_add(gain)
    }

    fn of_result(&self, function: &Function, op: &Op) -> Option<i64> {
        let (op, left, right) = match *op {
            Op::Unary(UnaryOp::Length | UnaryOp::TextLength, _) => return Some(LONGEST),
            Op::Binary(op, left, right) => (op, left, right),
            _ => return None,
        };
        match (op, self.bound(left), self.bound(right)) {
            (BinaryOp::ByteAt | BinaryOp::ByteOf, ..) => Some(255),
            (BinaryOp::Add, Some(left), Some(right)) => left.checked_add(right),
            (BinaryOp::Mul, Some(left), Some(right)) => left.checked_mul(right),
            (BinaryOp::And | BinaryOp::Min, Some(left), Some(right)) => Some(left.min(right)),
            (BinaryOp::And, left, right) => left.or(right),
            (BinaryOp::Max, Some(left), Some(right)) => Some(left.max(right)),
            (BinaryOp::Max, left, right) => left.or(right).map(|_| i64::MAX),
            (BinaryOp::Rem, Some(left), right) => Some(right.map_or(left, |right| left.min(right))),
            (BinaryOp::Div, Some(left), Some(_)) => Some(left),
            (BinaryOp::Shr, Some(bound), _) => Some(bound >> function.word(right).unwrap_or(0).min(63)),
            _ => None,
        }
    }
}
