//! The heap's fast paths, written in line. Each leaves anything unusual to the runtime.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use wo_format::layout::{self, COUNT_OFFSET, IMMEDIATE_TAG, POOLED_WORDS, TAG_OFFSET, WORD_BYTES};
use wo_format::machine::{Service, offset};
use wo_format::types::{Passing, Type, TypeId};

use crate::plan::Symbol;
use crate::writer::Writer;

/// How deep generated drops recurse before the runtime, which needs no stack, takes over.
pub const DROP_DEPTH: i64 = 200;

/// The size of an instance or a variant, if a free list serves it.
pub fn pooled_words(shared: bool, slots: u32) -> Option<u32> {
    Some(layout::slot_offset(shared, slots) / WORD_BYTES).filter(|&words| words <= POOLED_WORDS)
}

impl Writer<'_> {
    pub fn is_immediate(&mut self, word: Value) -> Value {
        self.ins().band_imm_u(word, IMMEDIATE_TAG as i64)
    }

    /// Writes one arm for a word with [`IMMEDIATE_TAG`] and one for any other, and gives the result of the one that runs.
    pub fn immediate_or(
        &mut self,
        word: Value,
        immediate: impl FnOnce(&mut Self) -> Value,
        object: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let ((done, result), is_object) = (self.block_with_word(), self.block());
        let is_immediate = self.is_immediate(word);
        self.branch_unless(is_immediate, is_object, &[]);
        let value = immediate(self);
        self.jump(done, &[value], is_object);
        let value = object(self);
        self.fall_into(done, &[value]);
        result
    }

    /// Whether a value of this type can be a word with [`IMMEDIATE_TAG`].
    fn has_immediates(&self, ty: TypeId) -> bool {
        let types = &self.plan.program.types;
        match types[types.required(ty)] {
            Type::Union(union) => types[union].variants.iter().any(|variant| variant.fields.is_empty()),
            Type::Class(_) | Type::List(_) | Type::Map(..) | Type::Interface(_) | Type::Access => false,
            _ => true,
        }
    }

    pub fn variant_index(&mut self, word: Value, ty: TypeId) -> Value {
        if !self.has_immediates(ty) {
            return self.load_half(word, TAG_OFFSET);
        }
        self.immediate_or(
            word,
            |writer| writer.ins().ushr_imm_u(word, 1),
            |writer| writer.load_half(word, TAG_OFFSET),
        )
    }

    pub fn text_length(&mut self, text: Value) -> Value {
        self.immediate_or(
            text,
            |writer| writer.short_text_length(text),
            |writer| writer.load(text, layout::TEXT_LENGTH_OFFSET),
        )
    }

    pub fn short_text_length(&mut self, text: Value) -> Value {
        let low_byte = self.ins().band_imm_u(text, 0xFF);
        self.ins().ushr_imm_u(low_byte, 1)
    }

    /// A short Text is put in the frame, so that it has an address too.
    pub fn text_bytes(&mut self, text: Value) -> Value {
        let slot = self.word_slot();
        let short = |writer: &mut Self| {
            writer.ins().stack_store(I64, text, slot, 0);
            writer.ins().stack_addr(I64, slot, 1)
        };
        self.immediate_or(text, short, |writer| writer.load(text, layout::TEXT_BYTES_OFFSET))
    }

    /// Writes `arm` for when an owned word is an object.
    fn if_object(&mut self, word: Value, ty: TypeId, arm: impl FnOnce(&mut Self, Block)) {
        let done = self.block_like_this();
        if self.has_immediates(ty) {
            let is_immediate = self.is_immediate(word);
            self.branch_if(is_immediate, done, &[]);
        }
        self.branch_unless(word, done, &[]);
        arm(self, done);
        self.fall_into(done, &[]);
    }

    pub fn retain(&mut self, word: Value, ty: TypeId) {
        self.if_object(word, ty, |writer, _| writer.add_to(word, COUNT_OFFSET, 1));
    }

    pub fn release(&mut self, word: Value, ty: TypeId, is_hot: bool) {
        if is_hot && !self.plan.audit {
            self.release_in_line(word, ty, |writer| writer.int(DROP_DEPTH));
        } else {
            self.call_runtime(offset::service(Service::Release), &[word]);
        }
    }

    /// `depth` gives what the type's [drop function](crate::drops) is passed, if it has one.
    pub fn release_in_line(&mut self, word: Value, ty: TypeId, depth: impl FnOnce(&mut Self) -> Value) {
        let types = &self.plan.program.types;
        let (passing, release) = (types.passing(ty), offset::service(Service::Release));
        let ty = types.required(ty);
        self.if_object(word, ty, |writer, done| {
            if ty == TypeId::ACCESS {
                return writer.end_claim(word);
            }
            if matches!(passing, Passing::Counted | Passing::Shared) {
                writer.try_to_count_down(word, ty, done);
            }
            if ty == TypeId::TEXT {
                writer.try_to_free_text(word, done);
                writer.call_runtime_rarely(release, &[word]);
            } else if writer.plan.index(Symbol::Drop(ty)).is_some() {
                let depth = depth(writer);
                writer.call(Symbol::Drop(ty), &[word, depth]);
            } else {
                writer.call_runtime(release, &[word]);
            }
        });
    }

    /// Goes to `done` if the Text is one cell that a free list serves, and otherwise goes on out of line.
    fn try_to_free_text(&mut self, text: Value, done: Block) {
        let otherwise = self.cold_block();
        let words = self.load_half(text, TAG_OFFSET);
        // A Text that points into another has size zero, which wraps round, so one compare finds it too.
        let below = self.ins().iadd_imm_s(words, -1);
        let is_unusual = self.compare(IntCC::UnsignedGreaterThanOrEqual, below, POOLED_WORDS.into());
        self.branch_if(is_unusual, otherwise, &[]);
        let runtime = self.runtime();
        let distance = self.ins().imul_imm_u(words, i64::from(layout::free_list_offset(1)));
        let free_list = self.ins().iadd(runtime, distance);
        self.push_cell(text, free_list, 0);
        self.jump(done, &[], otherwise);
    }

    /// One shared claim fewer, or, from the -1 of an exclusive claim, none.
    fn end_claim(&mut self, claim: Value) {
        let offset = -(layout::CLAIM_TAG as i32);
        let (state, free) = (self.load(claim, offset), self.int(0));
        let fewer = self.ins().iadd_imm_s(state, -1);
        let state = self.ins().smax(fewer, free);
        self.store(state, claim, offset);
    }

    /// Goes to `done` unless this is the last reference, and otherwise goes on with the count still one.
    fn try_to_count_down(&mut self, object: Value, ty: TypeId, done: Block) {
        let last = self.block_like_this();
        let count = self.load(object, COUNT_OFFSET);
        let fewer = self.ins().iadd_imm_s(count, -1);
        self.branch_unless(fewer, last, &[]);
        if self.plan.graph.is_cyclic(ty) {
            // The collector has to hear of it, unless it is a candidate already. The runtime then counts down itself.
            let (is_candidate, known) = (self.tag_bit(object, layout::CANDIDATE_BIT), self.block_like_this());
            self.branch_if(is_candidate, known, &[]);
            self.call_runtime(offset::service(Service::Nominate), &[object]);
            self.jump(done, &[], known);
        }
        self.store(fewer, object, COUNT_OFFSET);
        self.jump(done, &[], last);
    }

    fn tag_bit(&mut self, object: Value, bit: u32) -> Value {
        let tag = self.load_half(object, TAG_OFFSET);
        self.ins().band_imm_u(tag, i64::from(bit))
    }

    /// The collector's barrier.
    pub fn touch(&mut self, object: Value) {
        let is_member = self.tag_bit(object, layout::MEMBER_BIT);
        self.rarely(is_member, |writer| {
            writer.call_runtime_rarely(offset::service(Service::Touch), &[object])
        });
    }

    /// Goes to `done` with an object whose header is set, if its free list has one, and otherwise goes on out of line.
    pub fn try_to_allocate(&mut self, ty: TypeId, variant: u32, slots: u32, done: Block) {
        let shared = self.plan.program.types.passing(ty) == Passing::Shared;
        let Some(words) = pooled_words(shared, slots) else { return };
        let (otherwise, runtime) = (self.cold_block(), self.runtime());
        let allowance = self.plan.graph.is_cyclic(ty).then(|| self.load(runtime, layout::ALLOWANCE_OFFSET));
        if let Some(allowance) = allowance {
            let is_spent = self.compare(IntCC::SignedLessThanOrEqual, allowance, 0);
            self.branch_if(is_spent, otherwise, &[]);
        }
        let object = self.pop_cell(runtime, words, otherwise);
        if let Some(allowance) = allowance {
            let rest = self.ins().iadd_imm_s(allowance, -1);
            self.store(rest, runtime, layout::ALLOWANCE_OFFSET);
        }
        let header = self.int(i64::from(ty.0) | i64::from(variant) << 32);
        self.store(header, object, layout::TYPE_OFFSET);
        if shared {
            let one = self.int(1);
            self.store(one, object, COUNT_OFFSET);
        }
        self.jump(done, &[object], otherwise);
    }

    /// Goes to `done` with an empty multi, if its free list has one, and otherwise goes on out of line.
    pub fn try_to_make_list(&mut self, ty: TypeId, element: TypeId, done: Block) {
        let (otherwise, runtime) = (self.cold_block(), self.runtime());
        let list = self.pop_cell(runtime, layout::LIST_WORDS, otherwise);
        let room = layout::LIST_INLINE_WORDS * if element == TypeId::BOOL { WORD_BYTES } else { 1 };
        for (offset, number) in
            [(layout::TYPE_OFFSET, ty.0), (layout::LENGTH_OFFSET, 0), (layout::LIST_CAPACITY_OFFSET, room)]
        {
            let word = self.int(number);
            self.store(word, list, offset);
        }
        let items = self.ins().iadd_imm_u(list, i64::from(layout::LIST_INLINE_OFFSET));
        self.store(items, list, layout::LIST_ITEMS_OFFSET);
        self.jump(done, &[list], otherwise);
    }

    /// Frees a cell whose size is [pooled](pooled_words).
    pub fn free(&mut self, object: Value, words: u32) {
        let runtime = self.runtime();
        self.push_cell(object, runtime, layout::free_list_offset(words));
    }

    /// Takes the first cell of that many words off its free list, or goes to `empty`.
    fn pop_cell(&mut self, runtime: Value, words: u32, empty: Block) -> Value {
        let cell = self.load(runtime, layout::free_list_offset(words));
        self.branch_unless(cell, empty, &[]);
        let next = self.load(cell, 0);
        self.store(next, runtime, layout::free_list_offset(words));
        cell
    }

    /// Puts a cell first on the free list whose head lies at `offset` from `base`.
    fn push_cell(&mut self, cell: Value, base: Value, offset: u32) {
        let next = self.load(base, offset);
        self.store(next, cell, 0);
        self.store(cell, base, offset);
    }
}
