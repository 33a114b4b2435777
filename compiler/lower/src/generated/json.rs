//! Runs the defaults of the fields that a JSON text leaves out.

use wo_check::typed::{Builtin, FunctionId, Program};
use wo_format::type_graph::reachable;
use wo_format::types::TypeId;
use wo_ir::{Arguments, BinaryOp, Op, Place, Terminator};

use crate::emitter::Emitter;
use crate::unit::{Routine, Unit};

/// A class's `TypeId` goes above a field's index, to make one number to switch on.
const CLASS_SHIFT: i64 = 32;

/// The fields with a default that a value of type `ty` can hold: class, index and the function that computes it.
pub fn defaulted_fields(program: &Program, ty: TypeId) -> Vec<(TypeId, u32, FunctionId)> {
    let defaults = reachable(&program.types, ty)
        .flat_map(|class| program.defaults.range((class, 0)..=(class, u32::MAX)));
    defaults.map(|(&(class, field), &default)| (class, field, default)).collect()
}

pub fn json_defaults<'a>(unit: &mut Unit<'a>, ty: TypeId) -> Emitter<'a> {
    let program = unit.program;
    let mut ir = unit.begin_hidden(format!("$defaults_of_{}", program.types.name(ty)), TypeId::UNIT);
    // The list is this function's own, so a default may decode JSON too.
    let list = ir.builtin(Builtin::JsonDefaults, &[], TypeId::INT_LIST);
    let (zero, length) = (ir.int(0), ir.length(list));
    ir.count(zero, length, |ir, position| {
        let [address, class, field] = [0, 1, 2].map(|offset| {
            let index = ir.plus(position, offset);
            ir.view(Op::Peek(Place::Element { list, index, ty: TypeId::INT }), TypeId::INT)
        });
        let address = ir.cast(address, TypeId::ADDRESS);
        let shift = ir.int(CLASS_SHIFT);
        let class = ir.arithmetic(BinaryOp::Shl, class, shift);
        let key = ir.arithmetic(BinaryOp::Or, class, field);

        let (dispatch, next) = (ir.block, ir.new_block());
        let mut cases = Vec::new();
        for (class, field, default) in defaulted_fields(program, ty) {
            let (block, ty) = (ir.new_block(), program[default].result);
            cases.push((i64::from(class.0) << CLASS_SHIFT | i64::from(field), block));
            ir.enter(block);
            let value = ir.produce(Op::Call(unit.function(Routine::Source(default)), Arguments::new()), ty);
            if let Some(zero) = ir.overwrite(Place::Ref { address, ty }, value, ty) {
                ir.discard(zero);
            }
            ir.goto(next);
        }
        ir.enter(dispatch);
        ir.switch(key, cases, next);
        ir.enter(next);
        ir.plus(position, 3)
    });
    ir.discard(list);
    ir.end(Terminator::Return(None));
    ir
}
