//! What machine code asks of the runtime, besides the builtins.

use std::mem::offset_of;

use wo_format::layout::{NIL, Word};
use wo_format::machine::{Failure, Service};
use wo_format::types::TypeId;
use wo_heap::Allocated;
use wo_heap::object::get;
use wo_library::{Fault, Function, Outcome, Runtime, engine_abi};

use super::Host;
use super::call_stack::CallTable;
use crate::{TRAPPED, report};

pub const ALL: [(Service, Function); 6] = [
    (Service::Allocate, allocate),
    (Service::Release, release),
    (Service::Nominate, nominate),
    (Service::BoxInt, box_int),
    (Service::Touch, touch),
    (Service::Raise, raise),
];

fn outcome(runtime: &mut Runtime, allocated: Allocated) -> Outcome {
    allocated.map(Outcome::of).unwrap_or_else(|_| {
        runtime.fault(Fault::OutOfMemory);
        Outcome::FAILED
    })
}

engine_abi! {
    fn allocate(runtime: &mut Runtime, ty: Word, variant: Word, _: Word, _: Word) -> Outcome {
        let object = runtime.heap.allocate(TypeId(ty as u32), variant as u32);
        outcome(runtime, object)
    }
}

engine_abi! {
    fn release(runtime: &mut Runtime, word: Word, _: Word, _: Word, _: Word) -> Outcome {
        runtime.heap.release(word);
        Outcome::of(NIL)
    }
}

engine_abi! {
    fn nominate(runtime: &mut Runtime, object: Word, _: Word, _: Word, _: Word) -> Outcome {
        runtime.heap.release_one_of_several(object);
        Outcome::of(NIL)
    }
}

engine_abi! {
    fn box_int(runtime: &mut Runtime, number: Word, _: Word, _: Word, _: Word) -> Outcome {
        let boxed = runtime.heap.wrap_int(number as i64);
        outcome(runtime, boxed)
    }
}

engine_abi! {
    fn touch(runtime: &mut Runtime, object: Word, _: Word, _: Word, _: Word) -> Outcome {
        runtime.heap.touch(object);
        Outcome::of(NIL)
    }
}

engine_abi! {
    fn raise(runtime: &mut Runtime, failure: Word, first: Word, second: Word, frame: Word) -> Outcome {
        let host = ((&raw const *runtime).addr() - offset_of!(Host, runtime)) as Word;
        let field = |offset: usize| get(host, offset / size_of::<Word>()) as usize;
        // SAFETY: machine code only ever runs on a runtime that lies in a `Host`, whose references outlive the run.
        let (description, calls): (_, &CallTable) = unsafe {(
            &*std::ptr::with_exposed_provenance(field(offset_of!(Host, description))),
            &*std::ptr::with_exposed_provenance(field(offset_of!(Host, calls))),
        )};
        if let Some(fault) = fault(Failure::ALL[failure as usize], first, second) {
            runtime.fault(fault);
        }
        report::locate(runtime, description, &mut calls.sites(frame));
        if !calls.has_a_try(frame) {
            report::uncaught(runtime, description, &mut calls.sites(frame));
            // Only audited code can unwind all the way. For any other, the system frees it all sooner.
            if !description.audit {
                std::process::exit(runtime.finish(TRAPPED));
            }
        }
        Outcome::FAILED
    }
}

fn fault(failure: Failure, first: Word, second: Word) -> Option<Fault> {
    Some(match failure {
        Failure::Pending => return None,
        Failure::Element => Fault::Index { index: first as i64, length: second },
        Failure::Byte => Fault::Byte { index: first as i64, length: second },
        Failure::Division => Fault::Divide { left: first as i64, right: second as i64 },
        Failure::Shift => Fault::Shift { count: first as i64 },
        Failure::Truncation => Fault::Truncate(f64::from_bits(first)),
        Failure::Borrow => Fault::Borrow,
        Failure::Stack => Fault::Stack,
    })
}
