//! The passes that tidy up after every other: folding, reuse of what is already known, and dead code.

mod control;
mod dead;
mod fold;
mod memory;
mod numbering;
mod threading;

pub use control::tidy_control_flow;
pub use threading::thread_jumps;

use wo_ir::Function;

use crate::Context;

pub fn simplify(context: &Context, function: &mut Function) {
    // A decided branch lets values through that were behind a block parameter, so it is worth another look.
    const ROUNDS: usize = 4;
    for _ in 0..ROUNDS {
        let decided_a_branch = numbering::number_values(context, function);
        if decided_a_branch {
            tidy_control_flow(function);
        } else {
            break;
        }
    }
    dead::remove_dead_code(context, function);
    tidy_control_flow(function);
}
