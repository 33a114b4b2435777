//! A stable merge sort by a class's `less`.
//!
//! It orders copies of the elements' words, and only then rewrites the multi. So a `less` that traps, or that is no
//! order at all, loses and duplicates nothing.

use wo_check::typed::{Builtin, FunctionId};
use wo_format::types::TypeId;
use wo_ir::{Argument, BinaryOp, Op, Place, Terminator, UnaryOp, Value, ValueKind};

use crate::emitter::Emitter;
use crate::unit::{Routine, Unit};

/// The length of the runs that are sorted by insertion before merging starts.
const RUN: i64 = 8;

#[derive(Clone, Copy)]
struct Order {
    less: wo_ir::FunctionId,
    class: TypeId,
}

pub fn sort<'a>(unit: &mut Unit<'a>, list_type: TypeId, less: FunctionId) -> Emitter<'a> {
    let class = unit.program[less].locals[0].ty;
    let order = Order { less: unit.function(Routine::Source(less)), class };
    let mut ir = unit.begin_hidden(format!("$sort_{}", unit.program.types.name(class)), TypeId::UNIT);
    let list = ir.parameter(list_type, ValueKind::View);
    let (zero, run, length) = (ir.int(0), ir.int(RUN), ir.length(list));
    let buffers = [(); 2].map(|()| ir.builtin(Builtin::ListWords, &[list], TypeId::INT_LIST));

    let [sorted, spare] = buffers.map(|buffer| ir.variable(TypeId::INT_LIST, ValueKind::View, buffer));
    // Two blocks are merged as soon as both are sorted, while their elements are still in the cache.
    ir.count(zero, length, |ir, start| {
        let end = advance(ir, start, run, length);
        order.insertion_sort(ir, buffers[0], start, end);
        ir.set(sorted, buffers[0]);
        ir.set(spare, buffers[1]);
        ir.count(run, length, |ir, width| {
            let double = ir.arithmetic(BinaryOp::Add, width, width);
            let (first, is_complete) = pair_ending_at(ir, end, double, length);
            let next_width = ir.join(TypeId::INT);
            let incomplete = ir.fork(is_complete);
            let (from, to, middle) = (ir.get(sorted), ir.get(spare), advance(ir, first, width, end));
            order.merge(ir, from, to, [first, middle, end]);
            ir.set(sorted, to);
            ir.set(spare, from);
            ir.arrive(next_width, double);
            ir.enter(incomplete);
            ir.arrive(next_width, length);
            ir.resume(next_width)
        });
        end
    });

    let sorted = ir.get(sorted);
    ir.builtin(Builtin::ListReorder, &[list, sorted], TypeId::UNIT);
    buffers.into_iter().for_each(|buffer| ir.discard(buffer));
    ir.end(Terminator::Return(None));
    ir
}

impl Order {
    fn precedes(self, ir: &mut Emitter, left: Value, right: Value) -> Value {
        let arguments = [left, right].map(|word| Argument { value: ir.cast(word, self.class), taken: false });
        ir.view(Op::Call(self.less, arguments.into_iter().collect()), TypeId::BOOL)
    }

    fn insertion_sort(self, ir: &mut Emitter, words: Value, start: Value, end: Value) {
        let second = ir.plus(start, 1);
        ir.count(second, end, |ir, position| {
            let inserted = load(ir, words, position);
            let (search, found) = (ir.join(TypeId::INT), ir.new_block());
            ir.arrive(search, position);
            let hole = ir.resume(search);
            let has_neighbour = ir.test(BinaryOp::Lt, start, hole);
            ir.guard(has_neighbour, found);
            let before = ir.plus(hole, -1);
            let neighbour = load(ir, words, before);
            let passes = self.precedes(ir, inserted, neighbour);
            ir.guard(passes, found);
            store(ir, words, hole, neighbour);
            ir.arrive(search, before);

            ir.enter(found);
            store(ir, words, hole, inserted);
            ir.plus(position, 1)
        });
    }

    /// Merges the sorted halves `start..middle` and `middle..end` of `from` into the same range of `to`.
    fn merge(self, ir: &mut Emitter, from: Value, to: Value, [start, middle, end]: [Value; 3]) {
        let [left, right, out] =
            [start, middle, start].map(|first| ir.variable(TypeId::INT, ValueKind::View, first));
        let take = |ir: &mut Emitter, word: Value| {
            let position = ir.get(out);
            store(ir, to, position, word);
            let next = ir.plus(position, 1);
            ir.set(out, next);
        };

        // Halves that are already in order are only copied.
        let rest = ir.new_block();
        let has_two_halves = ir.test(BinaryOp::Lt, middle, end);
        ir.guard(has_two_halves, rest);
        let before_middle = ir.plus(middle, -1);
        let [last, first] = [before_middle, middle].map(|index| load(ir, from, index));
        let interleave = self.precedes(ir, first, last);
        ir.guard(interleave, rest);

        let compare = ir.new_block();
        ir.fall_into(compare);
        let [left_head, right_head] = [left, right].map(|half| {
            let index = ir.get(half);
            load(ir, from, index)
        });
        // A tie goes to the left, which is what makes the sort stable.
        let right_wins = self.precedes(ir, right_head, left_head);
        let left_block = ir.fork(right_wins);
        for (block, half, head, limit) in
            [(ir.block, right, right_head, end), (left_block, left, left_head, middle)]
        {
            ir.enter(block);
            take(ir, head);
            let index = ir.get(half);
            let next = ir.plus(index, 1);
            ir.set(half, next);
            let condition = ir.test(BinaryOp::Lt, next, limit);
            ir.end(Terminator::Branch { condition, then: compare, otherwise: rest });
        }

        ir.enter(rest);
        for (half, limit) in [(left, middle), (right, end)] {
            let first = ir.get(half);
            ir.count(first, limit, |ir, index| {
                let word = load(ir, from, index);
                take(ir, word);
                ir.plus(index, 1)
            });
        }
    }
}

/// Where the aligned block of `size` elements that reaches `end` starts, and whether it has no more to come.
fn pair_ending_at(ir: &mut Emitter, end: Value, size: Value, length: Value) -> (Value, Value) {
    let (last, mask) = (ir.plus(end, -1), ir.unary(UnaryOp::Neg, size, TypeId::INT));
    let first = ir.arithmetic(BinaryOp::And, last, mask);
    let block_end = advance(ir, first, size, length);
    (first, ir.test(BinaryOp::Eq, block_end, end))
}

/// `start + width`, but no further than `limit`.
fn advance(ir: &mut Emitter, start: Value, width: Value, limit: Value) -> Value {
    let end = ir.arithmetic(BinaryOp::Add, start, width);
    ir.arithmetic(BinaryOp::Min, end, limit)
}

fn load(ir: &mut Emitter, list: Value, index: Value) -> Value {
    ir.view(Op::Peek(Place::Element { list, index, ty: TypeId::INT }), TypeId::INT)
}

fn store(ir: &mut Emitter, list: Value, index: Value, word: Value) {
    ir.overwrite(Place::Element { list, index, ty: TypeId::INT }, word, TypeId::INT);
}
