//! What is done to Texts a few bytes at a time, written in line.
//!
//! A short Text's low byte is twice its length, plus the tag.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData};
use wo_format::builtins::Builtin;
use wo_format::layout::{self, IMMEDIATE_TAG, SHORT_TEXT_BYTES, WORD_BYTES};
use wo_format::machine::{Failure, offset};

use super::Translator;
use crate::writer::Writer;

impl Translator<'_, '_> {
    pub(super) fn char_of(&mut self, byte: ir::Value) -> ir::Value {
        let outside = self.writer.compare(IntCC::UnsignedGreaterThan, byte, u8::MAX.into());
        self.trap_in_builtin_if(outside, Builtin::CharOf, byte);
        let shifted = self.writer.ins().ishl_imm_u(byte, 8);
        self.writer.ins().bor_imm_s(shifted, (1 << 1 | IMMEDIATE_TAG) as i64)
    }

    /// A short `more` is joined to a short Text in a register, or written after a long one.
    pub(super) fn append(&mut self, text: ir::Value, more: ir::Value) -> ir::Value {
        let writer = &mut *self.writer;
        let ((done, joined), long, in_general) = (writer.block_with_word(), writer.block(), writer.block());
        let is_more_short = writer.is_immediate(more);
        writer.branch_unless(is_more_short, in_general, &[]);
        let is_short = writer.is_immediate(text);
        writer.branch_unless(is_short, long, &[]);
        let short = join_short(writer, text, more, in_general);
        writer.jump(done, &[short], long);
        extend_in_place(writer, text, more, in_general);
        writer.jump(done, &[text], in_general);
        self.finish_in_the_runtime(Builtin::Append, &[text, more], done);
        joined
    }

    /// A substring that is short, and wholly inside the Text, is cut from one word.
    pub(super) fn substring(&mut self, text: ir::Value, start: ir::Value, length: ir::Value) -> ir::Value {
        let writer = &mut *self.writer;
        let ((done, part), in_general) = (writer.block_with_word(), writer.block());
        let is_long = writer.compare(IntCC::UnsignedGreaterThan, length, SHORT_TEXT_BYTES as i64);
        writer.branch_if(is_long, in_general, &[]);
        let (whole, end) = (writer.text_length(text), writer.ins().iadd(start, length));
        // Unsigned, so that a negative start is outside too.
        for bound in [start, end] {
            let is_outside = writer.ins().icmp(IntCC::UnsignedGreaterThan, bound, whole);
            writer.branch_if(is_outside, in_general, &[]);
        }
        let from_start = bytes_from(writer, text, whole, start);
        let short = short_text(writer, from_start, length);
        writer.jump(done, &[short], in_general);
        self.finish_in_the_runtime(Builtin::Substr, &[text, start, length], done);
        part
    }

    fn finish_in_the_runtime(&mut self, builtin: Builtin, arguments: &[ir::Value], done: Block) {
        let outcome = self.writer.call_runtime(offset::builtin(builtin), arguments);
        self.fail_if(outcome.failed, Failure::Pending, &[]);
        self.writer.fall_into(done, &[outcome.value]);
    }

    /// A short Text has one form, so only two long ones have bytes to compare.
    pub(super) fn text_equal(&mut self, left: ir::Value, right: ir::Value) -> ir::Value {
        let writer = &mut *self.writer;
        let (done, equal) = writer.block_with_word();
        let same = writer.ins().icmp(IntCC::Equal, left, right);
        let (same, either) = (writer.ins().uextend(I64, same), writer.ins().bor(left, right));
        let is_either_short = writer.is_immediate(either);
        writer.branch_if(is_either_short, done, &[same]);
        let outcome = writer.call_runtime(offset::builtin(Builtin::TextEqual), &[left, right]);
        writer.fall_into(done, &[outcome.value]);
        equal
    }
}

fn unaligned() -> MemFlagsData {
    MemFlagsData::new().with_notrap()
}

/// A word whose low bytes are those of a Text from `start` on. If `start` is its length, `whole`, they mean nothing.
fn bytes_from(writer: &mut Writer, text: ir::Value, whole: ir::Value, start: ir::Value) -> ir::Value {
    let short = |writer: &mut Writer| {
        let bytes = writer.ins().ushr_imm_u(text, 8);
        skip_bytes(writer, bytes, start)
    };
    let long = |writer: &mut Writer| {
        // A long Text has a whole word of bytes, so the load can always end inside it.
        let last_word = writer.ins().iadd_imm_s(whole, -i64::from(WORD_BYTES));
        let bytes = writer.load(text, layout::TEXT_BYTES_OFFSET);
        let from = writer.ins().umin(start, last_word);
        let (address, skipped) = (writer.ins().iadd(bytes, from), writer.ins().isub(start, from));
        let word = writer.ins().load(I64, unaligned(), address, 0);
        skip_bytes(writer, word, skipped)
    };
    writer.immediate_or(text, short, long)
}

/// The Text of the `length` low bytes of a word, of which there are at most [`SHORT_TEXT_BYTES`].
fn short_text(writer: &mut Writer, word: ir::Value, length: ir::Value) -> ir::Value {
    let (ones, bits) = (writer.int(-1), writer.ins().ishl_imm_u(length, 3));
    let unwanted = writer.ins().ishl(ones, bits);
    let bytes = writer.ins().band_not(word, unwanted);
    let (high, doubled) = (writer.ins().ishl_imm_u(bytes, 8), writer.ins().ishl_imm_u(length, 1));
    let untagged = writer.ins().bor(high, doubled);
    writer.ins().bor_imm_s(untagged, IMMEDIATE_TAG as i64)
}

fn skip_bytes(writer: &mut Writer, word: ir::Value, count: ir::Value) -> ir::Value {
    let bits = writer.ins().ishl_imm_u(count, 3);
    writer.ins().ushr(word, bits)
}

/// Goes to `otherwise` if the two do not fit one word.
fn join_short(writer: &mut Writer, text: ir::Value, more: ir::Value, otherwise: Block) -> ir::Value {
    // A size is twice a length, so four times a size is that many bytes in bits.
    let [text_size, more_size] = [text, more].map(|word| writer.ins().band_imm_u(word, 0xFE));
    let size = writer.ins().iadd(text_size, more_size);
    let overflows = writer.compare(IntCC::UnsignedGreaterThan, size, 2 * SHORT_TEXT_BYTES as i64);
    writer.branch_if(overflows, otherwise, &[]);
    let (more_bytes, bits) = (writer.ins().band_imm_s(more, !0xFF), writer.ins().ishl_imm_u(text_size, 2));
    let (tail, head) = (writer.ins().ishl(more_bytes, bits), writer.ins().iadd(text, more_size));
    writer.ins().bor(head, tail)
}

/// Writes a short Text after a long one, or goes to `otherwise` unless that has no other holder and a word to spare.
fn extend_in_place(writer: &mut Writer, text: ir::Value, more: ir::Value, otherwise: Block) {
    let count = writer.load(text, layout::COUNT_OFFSET);
    let is_shared = writer.compare(IntCC::NotEqual, count, 1);
    writer.branch_if(is_shared, otherwise, &[]);
    let (length, words) =
        (writer.load(text, layout::TEXT_LENGTH_OFFSET), writer.load_half(text, layout::TAG_OFFSET));
    // A Text that points into another has no words of its own, and so is always full.
    let needed = writer.ins().iadd_imm_u(length, i64::from(layout::TEXT_HEADER_BYTES + WORD_BYTES));
    let size = writer.ins().ishl_imm_u(words, 3);
    let is_full = writer.ins().icmp(IntCC::UnsignedGreaterThan, needed, size);
    writer.branch_if(is_full, otherwise, &[]);

    let (end, bytes) = (writer.ins().iadd(text, length), writer.ins().ushr_imm_u(more, 8));
    writer.ins().store(unaligned(), bytes, end, layout::TEXT_HEADER_BYTES as i32);
    let added = writer.short_text_length(more);
    let longer = writer.ins().iadd(length, added);
    writer.store(longer, text, layout::TEXT_LENGTH_OFFSET);
}
