//! What an instruction's function is given, and what it answers.

use wo_library::{Fault, Runtime};

use super::code::{Frame, Ip};

/// The interpreter's state, but for the two pointers that it keeps in the CPU's registers.
pub struct Machine<'a> {
    pub runtime: &'a mut Runtime,
    /// The last frame that leaves room for any routine's registers.
    pub last_frame: Frame,
    /// The lowest that handlers may take the CPU's stack.
    #[cfg(tail_calls)]
    pub stack_floor: usize,
    /// Why and where the instructions last stopped running.
    pub stop: Stop,
    pub ip: Ip,
    pub frame: Frame,
}

/// Stopping only records its reason. Whatever is slow about it happens outside the instructions, which stay small.
#[derive(Clone, Copy)]
pub enum Stop {
    /// A function of the runtime has failed, and recorded why.
    Trapped,
    Fault(Fault),
    /// A call found no room on the stack.
    Overflow {
        routine: Ip,
        window: Frame,
    },
    Unreachable,
    /// Nothing is wrong with the program: the CPU's stack had grown, and has to be unwound before it goes on.
    #[cfg(tail_calls)]
    Pause,
}

/// One instruction as it runs.
pub struct Step<'a, 'b> {
    pub machine: &'a mut Machine<'b>,
    pub frame: Frame,
    /// The instruction after it.
    pub next: Ip,
}

pub enum Flow {
    Next,
    /// The same, from an instruction that may have called a function.
    NextAfterCall,
    Jump(Ip),
    /// Goes on in another routine.
    Transfer(Ip, Frame),
    Stop(Stop),
}

impl Flow {
    #[inline(always)]
    pub fn fault(fault: Fault) -> Self {
        std::hint::cold_path();
        Self::Stop(Stop::Fault(fault))
    }

    #[inline(always)]
    pub fn after_call(self) -> Self {
        if let Self::Next = self { Self::NextAfterCall } else { self }
    }

    #[inline(always)]
    pub fn jump_if(taken: bool, target: Ip) -> Self {
        if !taken {
            return Self::Next;
        }
        // Keeps the two ways apart, so that the CPU predicts the test rather than waits for it.
        #[cfg(tail_calls)]
        // SAFETY: it is no instruction at all.
        unsafe {
            std::arch::asm!("", options(nomem, nostack, preserves_flags));
        }
        Self::Jump(target)
    }
}
