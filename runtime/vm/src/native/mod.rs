//! Runs machine code: maps it, gives it a stack and the runtime's functions, and calls it.
//!
//! The code is trusted, as any executable is. [`wo_format::machine`] has what it and this module agree on.

mod call_stack;
mod services;

use std::mem::{ManuallyDrop, offset_of};

use corosensei::stack::{DefaultStack, Stack as _};
use memmap2::{Mmap, MmapMut};
use wo_format::builtins::Builtin;
use wo_format::image::{Description, ImageError};
use wo_format::layout::{NIL, Word};
use wo_format::machine::{self, FUNCTION_COUNT, MachineCode, Preamble, offset};
use wo_library::{Function, Runtime};

use crate::{LoadError, Trapped};
use call_stack::CallTable;

/// Only the pages that are used cost memory.
const LEAST_STACK: u64 = 256 << 20;
/// Twice the depth that the language promises.
const ROOM_FOR_CALLS: u64 = 200_000;
/// What the runtime's own functions may use below the limit.
const RUNTIME_STACK: u64 = if cfg!(debug_assertions) { 8 << 20 } else { 1 << 20 };

pub struct Native<'a> {
    code: Mmap,
    stack: DefaultStack,
    /// The part of the stack that is kept for calls which check no limit.
    reserve: usize,
    calls: CallTable<'a>,
    texts: &'a [Word],
}

/// Machine code knows only the runtime's address, and so do the services. The rest lies at fixed distances from it.
#[repr(C)]
struct Host<'a> {
    description: &'a Description<'a>,
    calls: &'a CallTable<'a>,
    preamble: Preamble,
    runtime: ManuallyDrop<Runtime>,
}

const _: () = {
    let runtime = offset_of!(Host, runtime) as i32 - offset_of!(Host, preamble) as i32;
    assert!(offset_of!(Preamble, exchange) as i32 - runtime == offset::EXCHANGE);
    assert!(offset_of!(Preamble, stack_limit) as i32 - runtime == offset::STACK_LIMIT);
    assert!(offset_of!(Preamble, texts) as i32 - runtime == offset::TEXTS);
};

impl<'a> Native<'a> {
    pub fn load(part: &'a [u8], texts: &'a [Word]) -> Result<Self, LoadError> {
        let machine: MachineCode =
            machine::decode(part).ok_or(ImageError::Malformed("its machine code cannot be read"))?;
        // The pages are writable and then executable, and never both.
        let mut pages = MmapMut::map_anon(machine.code.len()).map_err(|_| LoadError::TooLarge)?;
        pages.copy_from_slice(machine.code);
        let code = pages.make_exec().map_err(|_| LoadError::NotExecutable)?;
        forget_old_instructions(&code);

        let reserve = RUNTIME_STACK.saturating_add(machine.all_frames);
        let wanted = LEAST_STACK.max(machine.largest_frame.saturating_mul(ROOM_FOR_CALLS));
        // A program that never recurses needs next to none. Under a cap on memory, a smaller stack is better than none.
        let wanted = if machine.largest_frame == 0 { 1 } else { wanted };
        let mut sizes =
            std::iter::successors(Some(wanted), |&size| Some(size / 2).filter(|&half| half >= RUNTIME_STACK));
        let stack = sizes
            .find_map(|size| DefaultStack::new(size.saturating_add(reserve) as usize).ok())
            .ok_or(LoadError::TooLarge)?;
        let calls = CallTable::new(code.as_ptr_range(), machine.call_sites);
        Ok(Self { code, stack, reserve: reserve as usize, calls, texts })
    }

    pub fn run(
        &mut self,
        runtime: &mut Runtime,
        description: &Description,
        arguments: Option<Word>,
    ) -> Result<Word, Trapped> {
        let stack_limit = self.stack.limit().get() + self.reserve;
        let preamble = Preamble {
            functions: function_table(),
            texts: self.texts.as_ptr().expose_provenance(),
            stack_limit,
            exchange: [0; 4],
        };

        // SAFETY: the runtime is moved next to its preamble and back again. Nothing uses the old copy meanwhile, and a panic
        // cannot unwind through machine code. The code starts with a function of this type.
        let outcome = unsafe {
            let mut host = Host {
                description,
                calls: &self.calls,
                preamble,
                runtime: ManuallyDrop::new(std::ptr::read(runtime)),
            };
            // Machine code and `raise` reach the rest of it from the address of the runtime.
            (&raw mut host).expose_provenance();
            let main = std::mem::transmute::<*const u8, Function>(self.code.as_ptr());
            let outcome = corosensei::on_stack(&mut self.stack, || {
                main(&mut host.runtime, arguments.unwrap_or(NIL), 0, 0, 0)
            });
            std::ptr::write(runtime, ManuallyDrop::take(&mut host.runtime));
            outcome
        };
        if outcome.failed == 0 { Ok(outcome.value) } else { Err(Trapped) }
    }
}

/// The addresses of the builtins and the services, each where machine code looks for it.
fn function_table() -> [usize; FUNCTION_COUNT] {
    let mut functions = [0; FUNCTION_COUNT];
    for &builtin in Builtin::ALL {
        functions[builtin as usize] = wo_library::function(builtin).map_or(0, |function| function as usize);
    }
    for (service, function) in services::ALL {
        functions[service.index()] = function as usize;
    }
    functions
}

/// Linux does this itself when a page becomes executable, and x86-64 has no need of it.
fn forget_old_instructions(_code: &[u8]) {
    #[cfg(all(target_os = "macos", target_arch = "aarch64"))]
    {
        unsafe extern "C" {
            fn sys_icache_invalidate(start: *const u8, length: usize);
        }
        // SAFETY: the range is mapped.
        unsafe { sys_icache_invalidate(_code.as_ptr(), _code.len()) }
    }
}
