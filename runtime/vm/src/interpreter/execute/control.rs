//! Jumps, calls and returns.

use wo_format::layout::Word;
use wo_heap::object;

use crate::interpreter::code::{Frame, Ip, Link};
use crate::interpreter::operands::{Cursor, List, Out, Vtable};
use crate::interpreter::step::{Flow, Step, Stop};

/// Instructions that compare two values.
macro_rules! branch {
    ($($name:ident($a:ident, $b:ident: $ty:ty) = $taken:expr;)*) => {$(
        #[inline(always)]
        #[allow(clippy::neg_cmp_op_on_partial_ord, reason = "NaN takes the `unless` jumps")]
        pub fn $name(self, $a: $ty, $b: $ty, target: Ip) -> Flow {
            Flow::jump_if($taken, target)
        }
    )*};
}

impl Step<'_, '_> {
    branch! {
        jump_if_equal(a, b: u64) = a == b;
        jump_unless_equal(a, b: u64) = a != b;
        jump_if_less(a, b: i64) = a < b;
        jump_unless_less(a, b: i64) = a >= b;
        jump_if_float_equal(a, b: f64) = a == b;
        jump_unless_float_equal(a, b: f64) = a != b;
        jump_if_float_less(a, b: f64) = a < b;
        jump_unless_float_less(a, b: f64) = !(a < b);
        jump_if_float_at_most(a, b: f64) = a <= b;
        jump_unless_float_at_most(a, b: f64) = !(a <= b);
    }

    #[inline(always)]
    pub fn jump(self, target: Ip) -> Flow {
        Flow::Jump(target)
    }

    #[inline(always)]
    pub fn count(self, counter: Out, limit: i64, target: Ip) -> Flow {
        let count = counter.address().read::<i64>().wrapping_add(1);
        counter.give(count);
        Flow::jump_if(count < limit, target)
    }

    #[inline(always)]
    pub fn switch(self, value: u64, first: u64, default: Ip, cases: List) -> Flow {
        Flow::Jump(cases.target(value.wrapping_sub(first)).unwrap_or(default))
    }

    #[inline(always)]
    pub fn switch_tag(self, value: Word, first: u64, default: Ip, cases: List) -> Flow {
        self.switch(object::variant(value).into(), first, default, cases)
    }

    /// The return finds the register for the result itself.
    #[inline(always)]
    pub fn call(self, routine: Ip, window: Frame, _: Out) -> Flow {
        if window > self.machine.last_frame {
            std::hint::cold_path();
            return Flow::Stop(Stop::Overflow { routine, window });
        }
        // SAFETY: the loader checked that the window, and the link below it, lie in the caller's frame.
        unsafe { window.link().write(Link { resume: self.next, caller: self.frame }) };
        Flow::Transfer(routine, window)
    }

    #[inline(always)]
    pub fn call_method(self, vtable: Vtable, window: Frame, to: Out) -> Flow {
        // SAFETY: the code is trusted to give a method its receiver, as the first argument.
        let receiver = unsafe { window.register(0).read() };
        self.call(vtable.routine(object::type_of(receiver).0), window, to)
    }

    #[inline(always)]
    pub fn return_value(self, value: Word) -> Flow {
        let Link { resume, caller } = self.link();
        // SAFETY: a call's last operand is the register for its result.
        unsafe { Cursor::before(resume, caller) }.Out().give(value);
        Flow::Transfer(resume, caller)
    }

    #[inline(always)]
    pub fn return_nothing(self) -> Flow {
        let Link { resume, caller } = self.link();
        Flow::Transfer(resume, caller)
    }

    #[inline(always)]
    fn link(self) -> Link {
        // SAFETY: the call that made this frame wrote its link.
        unsafe { self.frame.link().read() }
    }

    #[inline(always)]
    pub fn catch(self) -> Flow {
        Flow::Next
    }

    #[inline(always)]
    pub fn unreachable(self) -> Flow {
        Flow::Stop(Stop::Unreachable)
    }
}
