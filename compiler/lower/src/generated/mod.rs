//! Functions that the compiler writes, because the runtime never calls back into the program.

mod json;
mod sort;

pub use json::{defaulted_fields, json_defaults};
pub use sort::sort;
use wo_check::typed::{Builtin, Callee, FunctionId, Mode, Program};
use wo_format::types::{Type, TypeId};
use wo_ir::{Argument, Arguments, Op, Place, Terminator, ValueKind};
use wo_ownership::Ownership;

use crate::emitter::Emitter;
use crate::unit::{Routine, Unit};

/// The runtime lends `main` its arguments, which is enough unless `main` takes or replaces them.
pub fn entry_point(program: &Program, ownership: &Ownership, main: FunctionId) -> Routine {
    match program[main].params[..] {
        [Mode::Take] => Routine::Entry(main),
        [Mode::Mut] if ownership.by_address(Callee::Function(main), 0) => Routine::Entry(main),
        _ => Routine::Source(main),
    }
}

pub fn entry<'a>(unit: &mut Unit<'a>, main: FunctionId) -> Emitter<'a> {
    let (result, taken) = (unit.program[main].result, unit.program[main].params[0] == Mode::Take);
    let mut ir = unit.begin_hidden("$start".into(), result);
    let lent = ir.parameter(TypeId::TEXT_LIST, ValueKind::View);
    let mut value = ir.builtin(Builtin::DeepCopy, &[lent], TypeId::TEXT_LIST);
    let mut held = Vec::new();
    if !taken {
        let cell = ir.owned(Op::Cell(value), unit.cell_type(TypeId::TEXT_LIST));
        let access = ir.owned(Op::Mutate(Place::Cell { cell, ty: TypeId::TEXT_LIST }), TypeId::ACCESS);
        value = ir.view(Op::Address(access), TypeId::ADDRESS);
        held = vec![access, cell];
    }
    let arguments = Arguments::from([Argument { value, taken }]);
    let status = ir.produce(Op::Call(unit.function(Routine::Source(main)), arguments), result);
    held.into_iter().for_each(|value| ir.discard(value));
    ir.end(Terminator::Return((result != TypeId::UNIT).then_some(status)));
    ir
}

pub fn variant_name<'a>(unit: &mut Unit<'a>, ty: TypeId) -> Emitter<'a> {
    let types = &unit.program.types;
    let Type::Union(union) = types[ty] else { unreachable!("only a union has variants") };
    let mut ir = unit.begin_hidden(format!("$name_of_{}", types[union].name), TypeId::TEXT);
    let variant = ir.parameter(ty, ValueKind::View);
    let blocks: Vec<_> = types[union].variants.iter().map(|_| ir.new_block()).collect();
    ir.switch(variant, (0..).zip(blocks.iter().copied()).skip(1).collect(), blocks[0]);
    for (block, variant) in blocks.into_iter().zip(&types[union].variants) {
        ir.enter(block);
        let name = ir.function.text(&mut unit.lowered.texts, variant.name.as_bytes());
        ir.end(Terminator::Return(Some(name)));
    }
    ir
}
