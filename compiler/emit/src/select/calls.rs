//! Calls of functions, methods and builtins.

use smallvec::SmallVec;
use wo_format::builtins::Builtin;
use wo_format::instructions::Opcode;
use wo_format::types::{Type, TypeId};
use wo_ir::{Argument, Value};

use super::Selector;
use crate::draft::{ARGUMENT, Register};

/// By the number of arguments.
const BUILTIN_CALLS: [Opcode; 5] =
    [Opcode::Builtin0, Opcode::Builtin1, Opcode::Builtin2, Opcode::Builtin3, Opcode::Builtin4];

impl Selector<'_> {
    pub(super) fn call(&mut self, opcode: Opcode, callee: u32, arguments: &[Argument], to: Register) {
        for (register, argument) in (ARGUMENT..).zip(arguments) {
            self.copy(register, self.source(argument.value));
        }
        self.emit(opcode, &[callee, ARGUMENT, to]);
    }

    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Argument], to: Register) {
        let values: SmallVec<Value, 4> = arguments.iter().map(|argument| argument.value).collect();
        let (opcode, leading): (_, &[u32]) = match builtin {
            Builtin::DbStub => (Opcode::DbStub, &[]),
            Builtin::Push if self.has_word_elements(values[0]) => (Opcode::Push, &[]),
            Builtin::Pop if self.has_word_elements(values[0]) => (Opcode::Pop, &[to]),
            Builtin::TextEqual => (Opcode::TextEqual, &[to]),
            Builtin::Append => (Opcode::Append, &[to]),
            Builtin::MapFind => (Opcode::MapFind, &[to]),
            Builtin::MapEntry => (Opcode::MapEntry, &[to]),
            Builtin::MapNext => (Opcode::MapNext, &[to]),
            _ => (BUILTIN_CALLS[values.len()], &[to, builtin as u32]),
        };
        self.emit_on(opcode, leading, &values);
    }

    fn has_word_elements(&self, list: Value) -> bool {
        let ty = self.types.required(self.function.ty(list));
        matches!(self.types[ty], Type::List(element) if element != TypeId::BOOL)
    }
}
