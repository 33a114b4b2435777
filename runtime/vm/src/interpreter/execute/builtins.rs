//! Calls into the library. The builtins that loops live on have instructions of their own.

use wo_format::layout::{IMMEDIATE_TAG, LENGTH_OFFSET, LIST_CAPACITY_OFFSET, LIST_ITEMS_OFFSET, Word};
use wo_library::{Function, Outcome, call};

use crate::interpreter::operands::{Address, Out, Value};
use crate::interpreter::step::{Flow, Step, Stop};

#[inline(always)]
fn check(outcome: Outcome, then: impl FnOnce(Word) -> Flow) -> Flow {
    if outcome.failed != 0 {
        std::hint::cold_path();
        return Flow::Stop(Stop::Trapped);
    }
    then(outcome.value).after_call()
}

#[inline(always)]
fn item(list: Address, index: u64) -> Address {
    list.field::<Address>(LIST_ITEMS_OFFSET).at(index as usize * size_of::<Word>())
}

/// Instructions for one builtin of two arguments and a result.
macro_rules! direct {
    ($($name:ident = $builtin:ident;)*) => {$(
        #[inline(always)]
        pub fn $name(self, to: Out, a: Word, b: Word) -> Flow {
            self.builtin2(to, call::$builtin, a, b)
        }
    )*};
}

impl Step<'_, '_> {
    #[inline(always)]
    pub fn builtin0(self, to: Out, function: Function) -> Flow {
        self.builtin1(to, function, 0)
    }

    #[inline(always)]
    pub fn builtin1(self, to: Out, function: Function, a: Word) -> Flow {
        self.builtin2(to, function, a, 0)
    }

    #[inline(always)]
    pub fn builtin2(self, to: Out, function: Function, a: Word, b: Word) -> Flow {
        self.builtin3(to, function, a, b, 0)
    }

    #[inline(always)]
    pub fn builtin3(self, to: Out, function: Function, a: Word, b: Word, c: Word) -> Flow {
        self.builtin4(to, function, a, b, c, 0)
    }

    #[inline(always)]
    pub fn builtin4(self, to: Out, function: Function, a: Word, b: Word, c: Word, d: Word) -> Flow {
        check(self.invoke(function, [a, b, c, d]), |result| to.give(result))
    }

    #[inline(always)]
    fn invoke(self, function: Function, [a, b, c, d]: [Word; 4]) -> Outcome {
        // SAFETY: the code is trusted to give a builtin the words that its signature asks for.
        unsafe { function(self.machine.runtime, a, b, c, d) }
    }

    direct! {
        append = Append;
        map_find = MapFind;
        map_entry = MapEntry;
        map_next = MapNext;
    }

    /// A short Text is equal only to the same word.
    #[inline(always)]
    pub fn text_equal(self, to: Out, a: Word, b: Word) -> Flow {
        if a == b || (a | b) & IMMEDIATE_TAG != 0 {
            to.give(a == b)
        } else {
            self.builtin2(to, call::TextEqual, a, b)
        }
    }

    #[inline(always)]
    pub fn push(self, list: Address, value: Word) -> Flow {
        let length: u64 = list.field(LENGTH_OFFSET);
        if length == list.field(LIST_CAPACITY_OFFSET) {
            std::hint::cold_path();
            return check(self.invoke(call::Push, [list.to_word(), value, 0, 0]), |_| Flow::Next);
        }
        item(list, length).write(value);
        list.at(LENGTH_OFFSET as usize).write(length + 1);
        Flow::Next
    }

    #[inline(always)]
    pub fn pop(self, to: Out, list: Address) -> Flow {
        let Some(last) = list.field::<u64>(LENGTH_OFFSET).checked_sub(1) else {
            std::hint::cold_path();
            return self.builtin1(to, call::Pop, list.to_word());
        };
        list.at(LENGTH_OFFSET as usize).write(last);
        to.give(item(list, last).read::<Word>())
    }

    #[inline(always)]
    pub fn db_stub(self, form: Word) -> Flow {
        check(self.invoke(call::DbStub, [form, 0, 0, 0]), |_| Flow::Next)
    }
}
