//! Spells out the loads behind `xs[i]`, so that a multi's length and address can stay in registers.

use wo_format::types::TypeId;
use wo_ir::{Function, Inst, Op, Place, UnaryOp, ValueKind};

pub fn expose_lists(function: &mut Function) {
    for block in function.block_ids() {
        let mut insts = Vec::new();
        for mut inst in std::mem::take(&mut function[block].insts) {
            let site = inst.site;
            let mut read = |op, list, ty| {
                let result = function.add_value(ty, ValueKind::View);
                insts.push(Inst { result: Some(result), op: Op::Unary(op, list), site });
                result
            };
            match &mut inst.op {
                &mut Op::CheckIndex(list, index) => {
                    inst.op = Op::CheckBelow(index, read(UnaryOp::Length, list, TypeId::INT))
                }
                Op::Load(place) | Op::Take(place) | Op::Store(place, _) | Op::AddressOf(place) => {
                    if let Place::Element { list, index, ty } = *place {
                        *place =
                            Place::Item { items: read(UnaryOp::Items, list, TypeId::ADDRESS), index, ty };
                    }
                }
                _ => {}
            }
            insts.push(inst);
        }
        function[block].insts = insts;
    }
}
