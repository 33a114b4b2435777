//! Removes the functions that cannot run.

use wo_ir::{FunctionId, Op, Program};

/// A program without an entry is a library of sorts, and keeps everything.
///
/// With `keep_vtables`, a selector keeps its targets even if every call through it has become direct.
pub fn remove_unreachable_functions(program: &mut Program, keep_vtables: bool) {
    let mut pending: Vec<FunctionId> =
        program.main.into_iter().chain(program.tests.iter().map(|test| test.1)).collect();
    if pending.is_empty() {
        return;
    }
    let mut selected = vec![keep_vtables; program.selectors.len()];
    if keep_vtables {
        pending
            .extend(program.selectors.iter().flat_map(|selector| &selector.targets).map(|target| target.1));
    }
    let mut reached = vec![false; program.functions.len()];
    while let Some(function) = pending.pop() {
        if std::mem::replace(&mut reached[function.index()], true) {
            continue;
        }
        for inst in program.functions[function.index()].insts() {
            match inst.op {
                Op::Call(callee, _) => pending.push(callee),
                Op::CallMethod(selector, _) if !std::mem::replace(&mut selected[selector.index()], true) => {
                    pending.extend(program.selectors[selector.index()].targets.iter().map(|target| target.1));
                }
                _ => {}
            }
        }
    }

    let kept_before =
        reached.iter().scan(0, |kept, &stays| Some(std::mem::replace(kept, *kept + u32::from(stays))));
    let new_ids: Vec<u32> = kept_before.collect();
    let renumber = |function: &mut FunctionId| function.0 = new_ids[function.index()];
    let mut stays = reached.iter();
    program.functions.retain(|_| stays.next() == Some(&true));
    for inst in program
        .functions
        .iter_mut()
        .flat_map(|function| &mut function.blocks)
        .flat_map(|block| &mut block.insts)
    {
        if let Op::Call(callee, _) = &mut inst.op {
            renumber(callee);
        }
    }
    for (selector, selected) in program.selectors.iter_mut().zip(selected) {
        selector.targets.retain(|_| selected);
        selector.targets.iter_mut().for_each(|(_, target)| renumber(target));
    }
    program.main.iter_mut().chain(program.tests.iter_mut().map(|test| &mut test.1)).for_each(renumber);
}
