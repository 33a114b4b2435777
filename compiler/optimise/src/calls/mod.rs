//! Passes over calls and the call graph.

mod devirtualise;
mod early_exits;
mod inline;
mod prune;
mod schedule;

pub use devirtualise::devirtualise;
pub use early_exits::{early_exits, inline_early_exits};
pub use inline::{inline_calls, inline_recursion};
pub use prune::remove_unreachable_functions;
pub use schedule::{Schedule, rewrite_functions};

use wo_ir::{BlockId, Function, Inst};

/// Replaces the calls that `chosen` picks. `expand` gets the block that now ends before the call, the call, and the block
/// that goes on after it, whose parameter is the call's result. Says whether there was any.
fn expand_calls(
    function: &mut Function,
    mut chosen: impl FnMut(&Function, BlockId, &Inst) -> bool,
    mut expand: impl FnMut(&mut Function, BlockId, Inst, BlockId),
) -> bool {
    let block_count = function.blocks.len();
    for original in function.block_ids() {
        let picked: Vec<usize> = (0..function[original].insts.len())
            .filter(|&index| chosen(function, original, &function[original].insts[index]))
            .collect();
        // Last first, so that each instruction moves once.
        for &index in picked.iter().rev() {
            let after = function.add_block(function[original].handler);
            function[after].insts = function[original].insts.split_off(index + 1);
            function[after].terminator = std::mem::take(&mut function[original].terminator);
            let call = function[original].insts.remove(index);
            function[after].parameters.extend(call.result);
            expand(function, original, call, after);
        }
    }
    let changed = function.blocks.len() > block_count;
    if changed {
        crate::simplify::tidy_control_flow(function);
    }
    changed
}
