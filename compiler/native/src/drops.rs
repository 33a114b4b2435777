//! A function for each type that frees one of its objects: `fn(object, depth)`.
//!
//! Parts are freed in the reverse of the order that they were allocated in, so the free list hands the cells back as
//! they lay. Whatever is unusual, or lies too deep, is left to the runtime: each function has a block, `in_general`, that
//! hands it the object. Code goes there only while the object, and its count, are still fit to be released.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use wo_format::layout;
use wo_format::machine::{Service, offset};
use wo_format::types::{Passing, Type, TypeId};

use crate::objects::pooled_words;
use crate::writer::Writer;

pub fn write(writer: &mut Writer, ty: TypeId) {
    let (object, depth) = (writer.parameters[0], writer.parameters[1]);
    let in_general = writer.block();
    if writer.plan.graph.is_recursive(ty) {
        writer.branch_unless(depth, in_general, &[]);
    }
    match writer.plan.program.types[ty] {
        Type::List(element) => drop_list(writer, ty, element, in_general),
        _ => drop_fields(writer, ty, in_general),
    }
    writer.builder.switch_to_block(in_general);
    writer.call_runtime(offset::service(Service::Release), &[object]);
    writer.ins().return_(&[]);
}

/// Only a recursive owner uses up depth, since other types nest no deeper than they are declared.
fn release_part(writer: &mut Writer, owner: TypeId, part: Value, ty: TypeId) {
    let depth = writer.parameters[1];
    let step = if writer.plan.graph.is_recursive(owner) { -1 } else { 0 };
    writer.release_in_line(part, ty, |writer| writer.ins().iadd_imm_s(depth, step));
}

fn drop_list(writer: &mut Writer, ty: TypeId, element: TypeId, in_general: Block) {
    let list = writer.parameters[0];
    let items = writer.load(list, layout::LIST_ITEMS_OFFSET);
    if writer.plan.program.types.needs_drop(element) {
        release_elements(writer, ty, element, items);
    }
    let inline = writer.ins().iadd_imm_u(list, i64::from(layout::LIST_INLINE_OFFSET));
    let has_storage = writer.ins().icmp(IntCC::NotEqual, items, inline);
    writer.branch_if(has_storage, in_general, &[]);
    writer.free(list, layout::LIST_WORDS);
    writer.ins().return_(&[]);
}

/// Goes from the last element to the first, and leaves the multi empty.
fn release_elements(writer: &mut Writer, ty: TypeId, element: TypeId, items: Value) {
    let list = writer.parameters[0];
    let ((next, end), emptied) = (writer.block_with_word(), writer.block());
    let length = writer.load(list, layout::LENGTH_OFFSET);
    let size = writer.ins().imul_imm_u(length, i64::from(layout::WORD_BYTES));
    let last_end = writer.ins().iadd(items, size);
    writer.fall_into(next, &[last_end]);
    let is_empty = writer.ins().icmp(IntCC::Equal, end, items);
    writer.branch_if(is_empty, emptied, &[]);
    let address = writer.ins().iadd_imm_s(end, -i64::from(layout::WORD_BYTES));
    let part = writer.load(address, 0);
    release_part(writer, ty, part, element);
    writer.jump(next, &[address], emptied);
    let zero = writer.int(0);
    writer.store(zero, list, layout::LENGTH_OFFSET);
}

/// An instance or a variant. If it is counted this is its last reference.
fn drop_fields(writer: &mut Writer, ty: TypeId, in_general: Block) {
    let (types, object) = (&writer.plan.program.types, writer.parameters[0]);
    if writer.plan.graph.is_cyclic(ty) {
        let concerns_the_collector = writer.load_half(object, layout::TAG_OFFSET);
        writer.branch_if(concerns_the_collector, in_general, &[]);
    }
    // A variant without a payload is an immediate, and never gets here.
    let variants: Vec<u32> = match types[ty] {
        Type::Union(union) => (0..)
            .zip(&types[union].variants)
            .filter(|(_, each)| !each.fields.is_empty())
            .map(|(index, _)| index)
            .collect(),
        _ => vec![0],
    };
    let cases: Vec<(i64, Block)> = variants.iter().map(|&variant| (variant.into(), writer.block())).collect();
    let (first, others) = (cases[0].1, &cases[1..]);
    if others.is_empty() {
        writer.ins().jump(first, &[]);
    } else {
        let tag = writer.load_half(object, layout::TAG_OFFSET);
        writer.switch(tag, others, first);
    }
    for (variant, (_, block)) in variants.into_iter().zip(cases) {
        writer.builder.switch_to_block(block);
        drop_variant(writer, ty, variant, in_general);
    }
}

fn drop_variant(writer: &mut Writer, ty: TypeId, variant: u32, in_general: Block) {
    let (types, object) = (&writer.plan.program.types, writer.parameters[0]);
    let (fields, shared) = (types.fields(ty, variant), types.passing(ty) == Passing::Shared);
    let Some(words) = pooled_words(shared, types.slot_count(ty, variant)) else {
        writer.ins().jump(in_general, &[]);
        return;
    };
    let owned = (0..).zip(fields).filter(|(_, field)| types.needs_drop(field.ty));
    let parts: Vec<(Value, TypeId)> = owned
        .map(|(index, field)| (writer.load(object, layout::slot_offset(shared, index)), field.ty))
        .collect();
    // The parts have been read, so the cell can go first.
    writer.free(object, words);
    for (part, part_type) in parts.into_iter().rev() {
        release_part(writer, ty, part, part_type);
    }
    writer.ins().return_(&[]);
}
