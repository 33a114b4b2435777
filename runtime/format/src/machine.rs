//! What machine code and the runtime that loads it agree on. `docs/native.md` explains it.
//!
//! One register always holds the address of the runtime, which starts with the heap. The engine's own words lie just below
//! that address, so the code needs no relocation.

use crate::builtins::Builtin;
use crate::image::wire::{Reader, Wire};
use crate::wire_struct;

/// What the runtime does for machine code besides the builtins. Each is called as a builtin is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    /// Type, variant. Gives an object with its header and count set, and may step the collector.
    Allocate,
    /// Any owned word.
    Release,
    /// An instance of a cyclic class that has other references too.
    Nominate,
    /// An Int that is not an immediate.
    BoxInt,
    /// A `@gc` object.
    Touch,
    /// A [`Failure`], its two facts, and the frame pointer that the call stack is read from. If no `try` is waiting it
    /// ends the program, unless that runs under the audit.
    Raise,
}

/// Why machine code cannot go on, and the facts that come with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Failure {
    /// The runtime has set the trap, and does not know where it was called from.
    Pending,
    /// Index, length.
    Element,
    /// Offset, length.
    Byte,
    /// Left, right.
    Division,
    /// Count.
    Shift,
    /// The Float's bits.
    Truncation,
    Borrow,
    Stack,
}

impl Failure {
    /// By number.
    pub const ALL: [Self; 8] = [
        Self::Pending,
        Self::Element,
        Self::Byte,
        Self::Division,
        Self::Shift,
        Self::Truncation,
        Self::Borrow,
        Self::Stack,
    ];
}

const SERVICE_COUNT: usize = Service::Raise as usize + 1;
pub const FUNCTION_COUNT: usize = SERVICE_COUNT + Builtin::ALL[Builtin::ALL.len() - 1] as usize + 1;

/// The words below the runtime.
#[repr(C)]
pub struct Preamble {
    /// The builtins by number, and then the services, nearest to the runtime for the shortest instructions.
    pub functions: [usize; FUNCTION_COUNT],
    /// The address of the long Text constants' words.
    pub texts: usize,
    /// A recursive function traps STACK if it is entered below this address.
    pub stack_limit: usize,
    /// For a call that preserves every register: the function's offset and three arguments, and then its value and flag.
    pub exchange: [u64; 4],
}

/// Offsets from the runtime's address, on the 64-bit targets that have machine code.
pub mod offset {
    use super::{Builtin, FUNCTION_COUNT, SERVICE_COUNT, Service};

    pub const EXCHANGE: i32 = -32;
    pub const STACK_LIMIT: i32 = -40;
    pub const TEXTS: i32 = -48;
    const FUNCTIONS: i32 = TEXTS - 8 * FUNCTION_COUNT as i32;

    pub const fn builtin(builtin: Builtin) -> i32 {
        FUNCTIONS + 8 * builtin as i32
    }

    pub const fn service(service: Service) -> i32 {
        FUNCTIONS + 8 * service.index() as i32
    }

    impl Service {
        /// Its place in [`Preamble::functions`](super::Preamble::functions).
        pub const fn index(self) -> usize {
            FUNCTION_COUNT - SERVICE_COUNT + self as usize
        }
    }
}

/// The native part of a payload.
pub struct MachineCode<'a> {
    /// Position-independent. It starts with `fn(runtime, arguments) -> (result, failed)`, which runs `main`.
    pub code: &'a [u8],
    /// The largest frame of a recursive function, in bytes.
    pub largest_frame: u64,
    /// All frames together, which bounds how deep the calls that check no limit can go.
    pub all_frames: u64,
    /// A [`CallSites`], which only a trap needs decoded.
    pub call_sites: &'a [u8],
}

/// Where in the source each call in the code comes from.
#[derive(Default)]
pub struct CallSites {
    /// In ascending order, each as its distance from the one before.
    pub return_addresses: Vec<u32>,
    /// For each return address, twice its index in `sites`, plus one if the call is in the body of a `try`.
    pub site_indexes: Vec<u32>,
    pub sites: crate::image::Sites,
}

wire_struct!(MachineCode<'a> { code, largest_frame, all_frames, call_sites });
wire_struct!(CallSites { return_addresses, site_indexes, sites });

pub fn encode<'a>(value: &impl Wire<'a>) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.write(&mut bytes);
    bytes
}

pub fn decode<'a, T: Wire<'a>>(bytes: &'a [u8]) -> Option<T> {
    Reader::new(bytes).read()
}
