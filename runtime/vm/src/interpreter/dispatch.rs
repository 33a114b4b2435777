//! Gets from one instruction to the next, in one of two ways that the build script chooses between.
//!
//! With `tail_calls`, an instruction's head is the address of its handler, and each handler ends by calling the next.
//! The optimiser turns those calls into jumps. Rust does not promise that, so under audit [`run`] checks that the stack
//! has not grown, and the corpus therefore tests it. Everywhere else the head is the opcode, and one loop matches on it.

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
        /// Gives the depth of the CPU's stack where the instructions stopped.
        type Handler = fn(Ip, Frame, &mut Machine) -> usize;

        pub fn head(opcode: Opcode) -> usize {
            $(
                #[allow(non_snake_case)]
                fn $name(ip: Ip, frame: Frame, machine: &mut Machine) -> usize {
                    match execute!(ip, frame, machine, $handler($($operand: $kind),* $(; $list)?)) {
                        (Flow::Next, next) => enter(next, frame, machine),
                        (Flow::Jump(target), _) => enter(target, frame, machine),
                        (Flow::Transfer(target, frame), _) => enter(target, frame, machine),
                        (Flow::Stop(stop), _) => {
                            machine.stop(stop, ip, frame);
                            stopped()
                        }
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
fn enter(ip: Ip, frame: Frame, machine: &mut Machine) -> usize {
    // SAFETY: the loader checked that control only ever reaches the head of an instruction.
    (unsafe { ip.read::<Handler>() })(ip, frame, machine)
}

#[cfg(tail_calls)]
#[inline(never)]
fn stopped() -> usize {
    let marker = 0u8;
    std::hint::black_box(&raw const marker).addr()
}

/// Runs from `machine.ip` until an instruction stops. Gives how many bytes the CPU's stack grew by meanwhile.
#[cfg(tail_calls)]
pub fn run(machine: &mut Machine) -> usize {
    stopped().abs_diff(enter(machine.ip, machine.frame, machine))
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

        /// Runs from `machine.ip` until an instruction stops. Gives how many bytes the CPU's stack grew by meanwhile.
        pub fn run(machine: &mut Machine) -> usize {
            let (mut ip, mut frame) = (machine.ip, machine.frame);
            loop {
                // SAFETY: the loader checked that control only ever reaches the head of an instruction, whose first
                // byte is an opcode.
                match unsafe { ip.read::<Opcode>() } {
                    $(Opcode::$name => match execute!(ip, frame, machine, $handler($($operand: $kind),* $(; $list)?)) {
                        (Flow::Next, next) | (Flow::Jump(next), _) => ip = next,
                        (Flow::Transfer(target, entered), _) => (ip, frame) = (target, entered),
                        (Flow::Stop(stop), _) => {
                            machine.stop(stop, ip, frame);
                            return 0;
                        }
                    },)*
                }
            }
        }
    };
}

wo_format::instruction_table!(define_dispatch);
