//! Calls of builtins, with the common case of the commonest ones written in line.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};
use wo_format::builtins::Builtin;
use wo_format::layout::{self, IMMEDIATE_TAG, SHORT_TEXT_BYTES};
use wo_format::machine::{Failure, offset};
use wo_format::types::{Type, TypeId};
use wo_ir::{Argument, Inst, Value};

use super::Translator;

impl Translator<'_, '_> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Argument],
        inst: &Inst,
    ) -> Option<ir::Value> {
        let words: Vec<ir::Value> = arguments.iter().map(|argument| self.word(argument.value)).collect();
        let element = arguments.first().and_then(|list| self.element_type(list.value));
        match (builtin, &words[..], element) {
            _ if !self.is_hot => {}
            (Builtin::Push, &[list, value], Some(element)) => return self.push(list, value, element),
            (Builtin::Pop, &[list], Some(element)) => return Some(self.pop(list, element)),
            (Builtin::Append, &[text, more], _) => return Some(self.append(text, more)),
            (Builtin::TextEqual, &[left, right], _) => return Some(self.text_equal(left, right)),
            (Builtin::CharOf, &[byte], _) => return Some(self.char_of(byte)),
            _ => {}
        }
        let outcome = self.writer.call_runtime(offset::builtin(builtin), &words);
        if inst.op.may_trap(self.function) {
            self.fail_if(outcome.failed, Failure::Pending, &[]);
        }
        Some(outcome.value)
    }

    /// The slow path of something that may trap.
    pub(super) fn call_rarely(&mut self, slot: i32, arguments: &[ir::Value]) -> ir::Value {
        self.writer.call_runtime_rarely(slot, arguments);
        let outcome = self.writer.rare_outcome();
        self.fail_if(outcome.failed, Failure::Pending, &[]);
        outcome.value
    }

    fn element_type(&self, list: Value) -> Option<TypeId> {
        match self.types[self.types.required(self.function.ty(list))] {
            Type::List(element) => Some(element),
            _ => None,
        }
    }

    fn push(&mut self, list: ir::Value, value: ir::Value, element: TypeId) -> Option<ir::Value> {
        let (full, done) = (self.writer.cold_block(), self.writer.block());
        let (length, capacity) = (
            self.writer.load(list, layout::LENGTH_OFFSET),
            self.writer.load(list, layout::LIST_CAPACITY_OFFSET),
        );
        let is_full = self.writer.ins().icmp(IntCC::Equal, length, capacity);
        self.writer.branch_if(is_full, full, &[]);
        let items = self.writer.load(list, layout::LIST_ITEMS_OFFSET);
        let slot = self.item(items, length, element);
        self.write(slot, value);
        let longer = self.writer.ins().iadd_imm_s(length, 1);
        self.writer.store(longer, list, layout::LENGTH_OFFSET);
        self.writer.jump(done, &[], full);
        self.call_rarely(offset::builtin(Builtin::Push), &[list, value]);
        self.writer.fall_into(done, &[]);
        None
    }

    fn pop(&mut self, list: ir::Value, element: TypeId) -> ir::Value {
        let length = self.writer.load(list, layout::LENGTH_OFFSET);
        let is_empty = self.writer.compare(IntCC::Equal, length, 0);
        self.trap_in_builtin_if(is_empty, Builtin::Pop, list);
        let last = self.writer.ins().iadd_imm_s(length, -1);
        self.writer.store(last, list, layout::LENGTH_OFFSET);
        let items = self.writer.load(list, layout::LIST_ITEMS_OFFSET);
        let slot = self.item(items, last, element);
        self.read(slot)
    }

    fn char_of(&mut self, byte: ir::Value) -> ir::Value {
        let outside = self.writer.compare(IntCC::UnsignedGreaterThan, byte, u8::MAX.into());
        self.trap_in_builtin_if(outside, Builtin::CharOf, byte);
        let shifted = self.writer.ins().ishl_imm_u(byte, 8);
        self.writer.ins().bor_imm_s(shifted, (1 << 1 | IMMEDIATE_TAG) as i64)
    }

    /// Leaves it to the builtin to say what is wrong with its argument.
    fn trap_in_builtin_if(&mut self, condition: ir::Value, builtin: Builtin, argument: ir::Value) {
        let (failing, next) = (self.writer.cold_block(), self.writer.block());
        self.writer.ins().brif(condition, failing, &[], next, &[]);
        self.writer.builder.switch_to_block(failing);
        self.call_rarely(offset::builtin(builtin), &[argument]);
        self.writer.unreachable();
        self.writer.builder.switch_to_block(next);
    }

    /// Two short Texts that make a short Text are joined in a register.
    fn append(&mut self, text: ir::Value, more: ir::Value) -> ir::Value {
        let writer = &mut *self.writer;
        let ((done, joined), long) = (writer.block_with_word(), writer.block());
        let both = writer.ins().band(text, more);
        let are_short = writer.is_immediate(both);
        writer.branch_unless(are_short, long, &[]);
        // A short Text's low byte is twice its length, plus the tag.
        let [text_size, more_size] = [text, more].map(|word| writer.ins().band_imm_u(word, 0xFE));
        let size = writer.ins().iadd(text_size, more_size);
        let overflows = writer.compare(IntCC::UnsignedGreaterThan, size, 2 * SHORT_TEXT_BYTES as i64);
        writer.branch_if(overflows, long, &[]);
        let (more_bytes, bits) =
            (writer.ins().band_imm_s(more, !0xFF), writer.ins().ishl_imm_u(text_size, 2));
        let (tail, head) = (writer.ins().ishl(more_bytes, bits), writer.ins().iadd(text, more_size));
        let short = writer.ins().bor(head, tail);
        writer.jump(done, &[short], long);
        let outcome = writer.call_runtime(offset::builtin(Builtin::Append), &[text, more]);
        self.fail_if(outcome.failed, Failure::Pending, &[]);
        self.writer.fall_into(done, &[outcome.value]);
        joined
    }

    /// A short Text has one form, so only two long ones have bytes to compare.
    fn text_equal(&mut self, left: ir::Value, right: ir::Value) -> ir::Value {
        let writer = &mut *self.writer;
        let (done, equal) = writer.block_with_word();
        let same = writer.ins().icmp(IntCC::Equal, left, right);
        let (same, either) = (writer.ins().uextend(ir::types::I64, same), writer.ins().bor(left, right));
        let is_either_short = writer.is_immediate(either);
        writer.branch_if(is_either_short, done, &[same]);
        let outcome = writer.call_runtime(offset::builtin(Builtin::TextEqual), &[left, right]);
        writer.fall_into(done, &[outcome.value]);
        equal
    }
}
