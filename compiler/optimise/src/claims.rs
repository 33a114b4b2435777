//! Keeps only the run-time borrow checks that can fail.

use std::collections::BTreeMap;

use wo_format::types::Type;
use wo_ir::{ClaimMode, FieldId, Op, Program};

/// Gives a borrow word to each field that is ever claimed, and removes the probes that no claim can make fail.
pub fn allot_borrow_words(program: &mut Program) {
    // Whether any claim on the field is exclusive.
    let mut claimed: BTreeMap<FieldId, bool> = BTreeMap::new();
    for inst in program.functions.iter().flat_map(|function| function.insts()) {
        if let Op::Claim(mode, _, field) = inst.op {
            *claimed.entry(field).or_default() |= mode == ClaimMode::Exclusive;
        }
    }
    for field in claimed.keys() {
        if let Type::Class(class) = program.types[field.owner] {
            program.types[class].claimed_fields.push(field.index);
        }
    }
    for block in program.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        block.insts.retain(|inst| match inst.op {
            Op::Probe(mode, _, field) => {
                claimed.get(&field).is_some_and(|&exclusive| exclusive || mode == ClaimMode::Exclusive)
            }
            _ => true,
        });
    }
}
