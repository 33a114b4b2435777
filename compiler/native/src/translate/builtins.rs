//! Calls of builtins, with the common case of the commonest ones written in line.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};
use wo_format::builtins::Builtin;
use wo_format::layout;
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
            (Builtin::ListNew, &[ty, capacity], _)
                if let Some(list) = inst.result
                    && let Some(count) = self.function.word(arguments[1].value)
                    && count <= layout::LIST_INLINE_WORDS.into() =>
            {
                return Some(self.short_list(list, &[ty, capacity]));
            }
            (Builtin::Pop, &[list], Some(element)) => return Some(self.pop(list, element)),
            (Builtin::Append, &[text, more], _) => return Some(self.append(text, more)),
            (Builtin::Substr, &[text, start, length], _) => return Some(self.substring(text, start, length)),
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

    fn short_list(&mut self, list: Value, arguments: &[ir::Value]) -> ir::Value {
        let (done, made) = self.writer.block_with_word();
        let ty = self.types.required(self.function.ty(list));
        self.writer.try_to_make_list(ty, self.element_type(list).expect("it is a multi"), done);
        let allocated = self.call_rarely(offset::builtin(Builtin::ListNew), arguments);
        self.writer.fall_into(done, &[allocated]);
        made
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

    /// Leaves it to the builtin to say what is wrong with its argument.
    pub(super) fn trap_in_builtin_if(&mut self, condition: ir::Value, builtin: Builtin, argument: ir::Value) {
        let (failing, next) = (self.writer.cold_block(), self.writer.block());
        self.writer.ins().brif(condition, failing, &[], next, &[]);
        self.writer.builder.switch_to_block(failing);
        self.call_rarely(offset::builtin(builtin), &[argument]);
        self.writer.unreachable();
        self.writer.builder.switch_to_block(next);
    }
}
