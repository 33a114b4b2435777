//! Gets from one instruction to the next, in one of two ways that the build script chooses between.
//!
//! With `tail_calls`, an instruction's head is the address of its handler, and each handler ends by calling the next.
//! The optimiser turns that call into a jump, unless the handler has lent one of its locals to some other function. Rust
//! does not promise even that much, so a handler that calls anything else looks at the CPU's stack afterwards, and
//! returns to [`run`] if it has grown. A missed jump therefore costs time, and cannot overflow the stack.
//!
//! Everywhere else the head is the opcode, and one loop matches on it.

use wo_format::instructions::Opcode;

use super::code::{Frame, Ip};
use super::operands::Cursor;
use super::step::{Flow, Machine, Step, Stop};

/// Fetches the operands of the instruction at `$ip` and runs it. Gives its [`Flow`], and the instruction after it.
macro_rules! execute {
    ($ip:ident, $frame:ident, $machine:ident, $handler:ident($($operand:ident: $kind:ident),* $(; $list:ident)?)) => {{
        // SAFETY: the row that the loader laid this instruction out by is the one that fetches from it.
        let cursor = &mut unsafe { Cursor::new($ip, $frame) };
        $(let $operand = cursor.$kind();)*
        $(let $list = cursor.list();)?
        let step = Step { machine: &mut *$machine, frame: $frame, next: cursor.next };
        (step.$handler($($operand,)* $($list)?), cursor.next)
    }};
}

impl Machine<'_> {
    #[inline(always)]
    fn stop(&mut self, stop: Stop, ip: Ip, frame: Frame) {
        (self.stop, self.ip, self.frame) = (stop, ip, frame);
    }
}

#[cfg(tail_calls)]
macro_rules! define_dispatch {
    ($(
        $(#[doc = $doc:literal])*
        $number:literal $name:ident $handler:ident($($operand:ident: $kind:ident),* $(; $list:ident: $item:ident)?)
    )*) => {
        type Handler = fn(Ip, Frame, &mut Machine);

        pub fn head(opcode: Opcode) -> usize {
            $(
                #[allow(non_snake_case)]
                fn $name(ip: Ip, frame: Frame, machine: &mut Machine) {
                    match execute!(ip, frame, machine, $handler($($operand: $kind),* $(; $list)?)) {
                        (Flow::NextAfterCall, next) if stack_pointer() < machine.stack_floor => {
                            std::hint::cold_path();
                            machine.stop(Stop::Pause, next, frame);
                        }
                        (Flow::Next | Flow::NextAfterCall, next) => enter(next, frame, machine),
                        (Flow::Jump(target), _) => enter(target, frame, machine),
                        (Flow::Transfer(target, frame), _) => enter(target, frame, machine),
                        (Flow::Stop(stop), _) => machine.stop(stop, ip, frame),
                    }
                }
            )*
            let handler: Handler = match opcode { $(Opcode::$name => $name,)* };
            handler as usize
        }
    };
}

#[cfg(tail_calls)]
#[inline(always)]
fn enter(ip: Ip, frame: Frame, machine: &mut Machine) {
    // SAFETY: the loader checked that control only ever reaches the head of an instruction.
    (unsafe { ip.read::<Handler>() })(ip, frame, machine)
}

#[cfg(tail_calls)]
#[inline(always)]
fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: it only copies a register.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags));
    }
    pointer
}

/// Runs from `machine.ip` until an instruction stops.
#[cfg(tail_calls)]
pub fn run(machine: &mut Machine) {
    const STACK_ALLOWANCE: usize = 16 << 10;
    machine.stack_floor = stack_pointer() - STACK_ALLOWANCE;
    enter(machine.ip, machine.frame, machine);
}

#[cfg(not(tail_calls))]
macro_rules! define_dispatch {
    ($(
        $(#[doc = $doc:literal])*
        $number:literal $name:ident $handler:ident($($operand:ident: $kind:ident),* $(; $list:ident: $item:ident)?)
    )*) => {
        pub fn head(opcode: Opcode) -> usize {
            opcode as usize
        }

        /// Runs from `machine.ip` until an instruction stops.
        pub fn run(machine: &mut Machine) {
            let (mut ip, mut frame) = (machine.ip, machine.frame);
            loop {
                // SAFETY: the loader checked that control only ever reaches the head of an instruction, whose first
                // byte is an opcode.
                match unsafe { ip.read::<Opcode>() } {
                    $(Opcode::$name => match execute!(ip, frame, machine, $handler($($operand: $kind),* $(; $list)?)) {
                        (Flow::Next | Flow::NextAfterCall, next) | (Flow::Jump(next), _) => ip = next,
                        (Flow::Transfer(target, entered), _) => (ip, frame) = (target, entered),
                        (Flow::Stop(stop), _) => return machine.stop(stop, ip, frame),
                    },)*
                }
            }
        }
    };
}

wo_format::instruction_table!(define_dispatch);
