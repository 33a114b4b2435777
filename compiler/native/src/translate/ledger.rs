//! How a trap releases a crowd of values.
//!
//! A chain of releases for each different set that a trap can lose takes room in proportion to the square of the crowd.
//! So a function that has such a trap keeps a *ledger*: a slot for each owned value, which is nil unless that is held. All
//! such traps under one handler then share a *sweep*, which releases every slot that the handler's `try` can have filled.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, Block, InstBuilder, StackSlot};
use rustc_hash::FxHashMap;
use wo_format::machine::{Service, offset};
use wo_format::types::{Type, Types};
use wo_ir::{BlockId, Function, Held, Value};

use super::Translator;
use crate::writer::Writer;

/// A trap that loses more values than this uses a sweep.
pub const CROWD: usize = 32;

/// Empty in all but a few functions.
#[derive(Default)]
pub struct Ledger {
    /// The slot of a cell is the cell itself.
    slots: FxHashMap<Value, StackSlot>,
    /// Each value that has a slot, with the handler in force where it is made.
    entries: Vec<(Value, Option<BlockId>)>,
    /// By handler, or none for the traps that leave the function.
    sweeps: FxHashMap<Option<BlockId>, Block>,
}

impl Ledger {
    pub fn new(writer: &mut Writer, types: &Types, function: &Function, held: &Held) -> Self {
        let mut ledger = Self::default();
        if !function.block_ids().any(|block| holds_a_crowd(function, held, block)) {
            return ledger;
        }
        let needs_release = |&value: &Value| match types[function.ty(value)] {
            Type::Cell(content) => types.needs_drop(content),
            _ => function.is_owned(value),
        };
        for block in &function.blocks {
            let results = block.insts.iter().filter_map(|inst| inst.result);
            for value in block.parameters.iter().copied().chain(results).filter(needs_release) {
                ledger.slots.insert(value, writer.word_slot());
                ledger.entries.push((value, block.handler));
            }
        }
        ledger
    }

    pub fn is_kept(&self) -> bool {
        !self.entries.is_empty()
    }

    pub fn slot(&self, value: Value) -> Option<StackSlot> {
        self.slots.get(&value).copied()
    }

    pub fn sweep(&mut self, writer: &mut Writer, handler: Option<BlockId>) -> Block {
        *self.sweeps.entry(handler).or_insert_with(|| writer.cold_block())
    }
}

/// Whether, somewhere in a block, a crowd is held beyond what its handler keeps.
fn holds_a_crowd(function: &Function, held: &Held, block: BlockId) -> bool {
    let most = CROWD + function[block].handler.map_or(0, |handler| held.at_entry(handler).len());
    let mut held = held.at_entry(block).to_vec();
    held.len() > most
        || function[block].insts.iter().any(|inst| {
            Held::step(function, &mut held, inst, |_| {});
            held.len() > most
        })
}

impl Translator<'_, '_> {
    pub(super) fn open_ledger(&mut self) {
        for index in 0..self.ledger.entries.len() {
            self.strike_off(self.ledger.entries[index].0);
        }
    }

    /// Notes that a value is held from here on.
    pub(super) fn enter_in_ledger(&mut self, value: Value, word: ir::Value) {
        if let Some(slot) = self.ledger.slot(value) {
            self.writer.ins().stack_store(I64, word, slot, 0);
        }
    }

    /// Notes that a value is held no longer.
    pub(super) fn strike_off(&mut self, value: Value) {
        if let Some(slot) = self.ledger.slot(value) {
            let nil = self.writer.int(0);
            self.writer.ins().stack_store(I64, nil, slot, 0);
        }
    }

    pub(super) fn write_sweeps(&mut self) {
        let mut sweeps: Vec<_> = std::mem::take(&mut self.ledger.sweeps).into_iter().collect();
        sweeps.sort_unstable();
        for (handler, block) in sweeps {
            self.writer.builder.switch_to_block(block);
            let mut values = self.made_under(handler);
            values.sort_by_key(|&value| !self.is_claim(value));
            for value in values {
                let word = self.writer.ins().stack_load(I64, I64, self.ledger.slots[&value], 0);
                self.writer.call_runtime_rarely(offset::service(Service::Release), &[word]);
                self.strike_off(value);
            }
            let next = self.after_releasing(handler);
            self.writer.ins().jump(next, &[]);
        }
    }

    /// The values that are made in a handler's `try`, or in the tries within that.
    fn made_under(&self, handler: Option<BlockId>) -> Vec<Value> {
        let is_under = |innermost: Option<BlockId>| {
            let mut enclosing = std::iter::successors(innermost, |&inner| self.function[inner].handler);
            handler.is_none_or(|wanted| enclosing.any(|each| each == wanted))
        };
        self.ledger
            .entries
            .iter()
            .filter(|&&(_, innermost)| is_under(innermost))
            .map(|&(value, _)| value)
            .collect()
    }
}
