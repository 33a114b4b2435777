//! Spells out the loads behind `xs[i]` and `byte_at`, so that a length and an address can stay in registers.

use wo_format::types::TypeId;
use wo_ir::{BinaryOp, Function, Inst, Op, Place, UnaryOp, ValueKind};

pub fn expose_indexing(function: &mut Function) {
    for block in function.block_ids() {
        let mut insts = Vec::new();
        for mut inst in std::mem::take(&mut function[block].insts) {
            let site = inst.site;
            let mut read = |op, subject, ty| {
                let result = function.add_value(ty, ValueKind::View);
                insts.push(Inst { result: Some(result), op: Op::Unary(op, subject), site });
                result
            };
            match &mut inst.op {
                &mut Op::CheckIndex(list, index) => {
                    inst.op = Op::CheckBelow(index, read(UnaryOp::Length, list, TypeId::INT))
                }
                &mut Op::Binary(BinaryOp::ByteAt, text, offset) => {
                    let length = read(UnaryOp::TextLength, text, TypeId::INT);
                    inst.op =
                        Op::Binary(BinaryOp::ByteOf, read(UnaryOp::TextBytes, text, TypeId::ADDRESS), offset);
                    insts.push(Inst { result: None, op: Op::CheckByte(offset, length), site });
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
