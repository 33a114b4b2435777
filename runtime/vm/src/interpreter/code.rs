//! Loaded code, and the pointers with which the interpreter walks it and the register stack.
//!
//! An instruction is its *head*, which says how to run it, and then its operands, all in 32-bit units. Constants are in
//! place, and whatever names other code is a distance in bytes, so running an instruction reads no table.

use wo_format::image::LINK_REGISTERS;
use wo_format::instructions::Operand;
use wo_format::layout::Word;

pub type Unit = u32;
pub const UNIT_BYTES: usize = size_of::<Unit>();
pub const HEAD_UNITS: usize = size_of::<usize>() / UNIT_BYTES;

/// How many units an operand takes once it is loaded.
pub const fn units(kind: Operand) -> usize {
    match kind {
        Operand::Constant | Operand::Builtin | Operand::Vtable => 2,
        _ => 1,
    }
}

/// A place in loaded code.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Ip(pub *const Unit);

impl Ip {
    /// # Safety
    /// The loader must have put a `T` here.
    #[inline(always)]
    pub unsafe fn read<T>(self) -> T {
        // SAFETY: the caller's.
        unsafe { self.0.cast::<T>().read_unaligned() }
    }

    #[inline(always)]
    pub fn skip(self, units: usize) -> Self {
        Self(self.0.wrapping_add(units))
    }

    #[inline(always)]
    pub fn back(self, units: usize) -> Self {
        Self(self.0.wrapping_sub(units))
    }

    /// Follows a distance that the loader worked out.
    #[inline(always)]
    pub fn follow(self, distance: Unit) -> Self {
        Self(self.0.wrapping_byte_offset(distance as i32 as isize))
    }
}

/// The first register of a running routine. The two words below it say where it returns to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Frame(pub *mut Word);

/// What a call leaves for its return.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Link {
    /// The instruction after the call. The unit before it is the register for the result.
    pub resume: Ip,
    pub caller: Frame,
}

const _: () = assert!(size_of::<Link>() <= LINK_REGISTERS as usize * size_of::<Word>());

impl Frame {
    #[inline(always)]
    pub fn register(self, index: Unit) -> *mut Word {
        self.0.wrapping_add(index as usize)
    }

    #[inline(always)]
    pub fn link(self) -> *mut Link {
        self.0.cast::<Link>().wrapping_sub(1)
    }
}
