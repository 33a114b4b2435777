//! Runs bytecode.
//!
//! Registers are untagged words on one stack. A callee's frame starts inside its caller's, where the arguments already
//! lie. The loader has checked every index, jump and terminator, and the interpreter trusts them.

mod code;
mod dispatch;
mod execute;
mod load;
mod operands;
mod step;
mod unwind;

use wo_format::image::{Bytecode, Description, LINK_REGISTERS};
use wo_format::layout::Word;
use wo_library::{Fault, Runtime};

use crate::{LoadError, Trapped, report};
use code::{Frame, Link};
use load::{Location, Program};
use step::{Machine, Stop};
use unwind::Activation;

/// What lies below `main`'s frame: a register for its result, and its link.
const BOTTOM_REGISTERS: u32 = 1 + LINK_REGISTERS;

pub struct Interpreter<'a> {
    program: Program<'a>,
    /// Reserved, and never filled or moved: its pages cost nothing until calls reach them.
    stack: Vec<Word>,
}

impl<'a> Interpreter<'a> {
    /// `texts` has the word of each long Text constant.
    pub fn load(bytecode: Bytecode<'a>, texts: &[Word]) -> Result<Self, LoadError> {
        let largest_frame = bytecode.routines.iter().map(|routine| routine.registers).max().unwrap_or(0);
        let mut stack = Vec::new();
        let words = BOTTOM_REGISTERS + bytecode.stack_words + largest_frame;
        stack.try_reserve_exact(words as usize).map_err(|_| LoadError::TooLarge)?;
        Ok(Self { program: Program::load(bytecode, texts)?, stack })
    }

    /// Runs `main`, which borrows `arguments` if it wants them. Its result means nothing unless it returns one.
    pub fn run(
        &mut self,
        runtime: &mut Runtime,
        description: &Description,
        arguments: Option<Word>,
    ) -> Result<Word, Trapped> {
        let program = &self.program;
        let bottom = Frame(self.stack.as_mut_ptr());
        let frame = Frame(bottom.register(BOTTOM_REGISTERS));
        // SAFETY: the stack has room for the bottom registers, and the loader checked that `main` has its parameter.
        unsafe {
            bottom.register(0).write(0);
            frame.link().write(Link { resume: program.exit(), caller: bottom });
            if let Some(arguments) = arguments {
                frame.register(0).write(arguments);
            }
        }
        let main = program.bytecode.main.expect("the loader checked that main has code");
        let mut machine = Machine {
            runtime,
            last_frame: Frame(frame.register(program.bytecode.stack_words)),
            #[cfg(tail_calls)]
            stack_floor: 0,
            stop: Stop::Unreachable,
            ip: program.ip(Location { routine: main, position: 0 }),
            frame,
        };
        loop {
            dispatch::run(&mut machine);
            if machine.ip == program.exit() {
                // SAFETY: it was written above, and since only by `main`'s return.
                return Ok(unsafe { bottom.register(0).read() });
            }
            let Some(trapped) = program.record_trap(&mut machine) else { continue };
            report::locate(machine.runtime, description, &mut program.call_stack(trapped));
            let Some(handler) = program.unwind(machine.runtime, trapped) else {
                report::uncaught(machine.runtime, description, &mut program.call_stack(trapped));
                return Err(Trapped);
            };
            (machine.ip, machine.frame) = handler;
        }
    }
}

impl Program<'_> {
    /// Makes the reason for a stop the runtime's latest trap, and says where it happened, unless it is no trap.
    fn record_trap(&self, machine: &mut Machine) -> Option<Activation> {
        let locate = |ip| self.locate(ip).expect("a method was called on a class that lacks it");
        match machine.stop {
            #[cfg(tail_calls)]
            Stop::Pause => return None,
            Stop::Trapped => {}
            Stop::Fault(fault) => machine.runtime.fault(fault),
            Stop::Overflow { routine, window } => {
                unwind::release(machine.runtime, window, &self.routine(locate(routine)).taken);
                machine.runtime.fault(Fault::Stack);
            }
            Stop::Unreachable => unreachable!("the program went on past an instruction that always traps"),
        }
        Some(Activation { location: locate(machine.ip), frame: machine.frame })
    }
}
