//! The pieces of code that are no function of the program.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder};
use wo_format::layout;
use wo_format::machine::offset;
use wo_ir::{FunctionId, SelectorId};

use crate::plan::Symbol;
use crate::writer::Writer;

/// `fn(runtime, arguments) -> (result, failed)`, in the convention of the runtime's own functions.
pub fn entry(writer: &mut Writer, id: FunctionId) {
    let (runtime, arguments) = (writer.parameters[0], writer.parameters[1]);
    let function = &writer.plan.program.functions[id.index()];
    // To the caller, the pinned register is one that has to be preserved like any other.
    let callers = writer.runtime();
    let saved = writer.word_slot();
    writer.ins().stack_store(I64, callers, saved, 0);
    writer.ins().set_pinned_reg(runtime);
    let mut results = writer.call(Symbol::Function(id), &[arguments][..function.parameters().len()]);
    let failed = results.pop_if(|_| writer.plan.unwinds(Symbol::Function(id)));
    let outcome = [results.pop(), failed].map(|value| value.unwrap_or_else(|| writer.int(0)));
    let callers = writer.ins().stack_load(I64, I64, saved, 0);
    writer.ins().set_pinned_reg(callers);
    writer.ins().return_(&outcome);
}

/// The fourth argument that it passes on is its own frame, where a call stack starts.
pub fn cold_call(writer: &mut Writer) {
    let [slot, first, second, third] =
        [0, 8, 16, 24].map(|distance| writer.load_from_runtime(offset::EXCHANGE + distance));
    let arguments = [first, second, third, writer.ins().get_frame_pointer(I64)];
    let runtime = writer.runtime();
    let address = writer.ins().iadd(runtime, slot);
    let function = writer.load(address, 0);
    let outcome = writer.call_address(function, &arguments);
    let runtime = writer.runtime();
    writer.store(outcome.value, runtime, offset::EXCHANGE);
    writer.store(outcome.failed, runtime, offset::EXCHANGE + 8);
    writer.ins().return_(&[]);
}

pub fn dispatch(writer: &mut Writer, selector: SelectorId) {
    let targets = &writer.plan.program.selectors[selector.index()].targets;
    let Some(&receiver) = writer.parameters.first().filter(|_| !targets.is_empty()) else {
        return writer.unreachable();
    };
    let class = writer.load_half(receiver, layout::TYPE_OFFSET);
    let cases: Vec<(i64, Block)> =
        targets.iter().map(|&(class, _)| (class.0.into(), writer.block())).collect();
    writer.switch(class, &cases[1..], cases[0].1);
    for (&(_, target), (_, block)) in targets.iter().zip(cases) {
        writer.builder.switch_to_block(block);
        let (method, arguments) = (writer.import(Symbol::Function(target)), writer.parameters.clone());
        if writer.builder.func.signature.call_conv.supports_arbitrary_tail_calls() {
            writer.ins().return_call(method, &arguments);
        } else {
            let results = writer.call(Symbol::Function(target), &arguments);
            writer.ins().return_(&results);
        }
    }
}
