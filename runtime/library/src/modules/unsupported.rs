//! What WASI lacks. `woc` builds no program for it that can reach these, but a bare image may.

#![allow(non_upper_case_globals, reason = "they stand for functions")]

use crate::Runtime;
use crate::trap::{Fallible, trap};

fn unsupported(_: &mut Runtime) -> Fallible<()> {
    Err(trap!(Io, "WASI has no processes or sockets"))
}

macro_rules! lacking {
    ($module:ident: $($member:ident)*) => {
        pub mod $module {$(
            pub const $member: fn(&mut crate::Runtime) -> super::Fallible<()> = super::unsupported;
        )*}
    };
}

lacking!(proc: run run_with_input);
lacking!(net: listen accept connect read write peer close accept_dl read_dl write_dl);
