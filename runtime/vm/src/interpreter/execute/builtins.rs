//! Calls into the library. The builtins that loops live on have instructions of their own, into which they are inlined.

use wo_format::layout::Word;
use wo_library::{Function, Outcome, call};

use crate::interpreter::operands::Out;
use crate::interpreter::step::{Flow, Step, Stop};

#[inline(always)]
fn check(outcome: Outcome, then: impl FnOnce(Word) -> Flow) -> Flow {
    if outcome.failed != 0 {
        std::hint::cold_path();
        return Flow::Stop(Stop::Trapped);
    }
    then(outcome.value)
}

/// Instructions for one builtin of two arguments and a result.
macro_rules! inlined {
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

    inlined! {
        text_equal = TextEqual;
        append = Append;
        map_find = MapFind;
        map_entry = MapEntry;
        map_next = MapNext;
    }

    #[inline(always)]
    pub fn push(self, list: Word, value: Word) -> Flow {
        check(self.invoke(call::Push, [list, value, 0, 0]), |_| Flow::Next)
    }

    #[inline(always)]
    pub fn pop(self, to: Out, list: Word) -> Flow {
        self.builtin1(to, call::Pop, list)
    }

    #[inline(always)]
    pub fn db_stub(self, form: Word) -> Flow {
        check(self.invoke(call::DbStub, [form, 0, 0, 0]), |_| Flow::Next)
    }
}
