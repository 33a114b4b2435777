//! What happens when an instruction fails.
//!
//! Where a `try` may be waiting, the code releases what it holds and goes to the handler, or returns with its flag set.
//! Anywhere else the trap ends the program, so the code only reports it.

use cranelift_codegen::ir::{self, Block, InstBuilder, SourceLoc};
use rustc_hash::FxHashMap;
use wo_format::machine::{Failure, Service, offset};
use wo_format::types::{Type, TypeId};
use wo_ir::{BlockId, Value};

use super::Translator;
use super::ledger::CROWD;
use crate::link::CallSite;
use crate::writer::Writer;

/// Blocks that each release one value and go on to the next. Traps that hold the same values share them.
#[derive(Default)]
pub struct Landings {
    exit: Option<Block>,
    by_rest: FxHashMap<(Value, Block), Block>,
    /// In the order in which they were asked for: block, value, next block.
    unwritten: Vec<(Block, Value, Block)>,
}

impl Translator<'_, '_> {
    /// Makes the calls in `write` show in a call stack as the current instruction's.
    pub(super) fn at_site<T>(&mut self, write: impl FnOnce(&mut Writer) -> T) -> T {
        let call = self.site.map(|site| CallSite { site, is_tried: self.handler.is_some() });
        self.writer.builder.set_srcloc(call.map(SourceLoc::from).unwrap_or_default());
        let written = write(self.writer);
        self.writer.builder.set_srcloc(SourceLoc::default());
        written
    }

    fn may_be_caught(&self) -> bool {
        self.unwinds || self.handler.is_some()
    }

    pub(super) fn fail_if(&mut self, condition: ir::Value, failure: Failure, facts: &[ir::Value]) {
        let (failing, next) = (self.writer.cold_block(), self.writer.block_like_this());
        self.writer.ins().brif(condition, failing, &[], next, &[]);
        self.writer.builder.switch_to_block(failing);
        let mut arguments = vec![self.writer.int(failure as u8)];
        arguments.extend(facts);
        self.at_site(|writer| writer.call_runtime_rarely(offset::service(Service::Raise), &arguments));
        if self.may_be_caught() {
            let landing = self.landing();
            self.writer.ins().jump(landing, &[]);
        } else {
            self.writer.unreachable();
        }
        self.writer.builder.switch_to_block(next);
    }

    /// Carries on with a trap that a callee has raised. One that nothing could catch would not have come back.
    pub(super) fn unwind_if(&mut self, failed: ir::Value) {
        if self.may_be_caught() {
            let landing = self.landing();
            self.writer.branch_if(failed, landing, &[]);
        }
    }

    /// Where a trap of the current instruction goes to release what it loses.
    fn landing(&mut self) -> Block {
        let kept = match (self.handler, &self.held) {
            (Some(handler), Some(held)) => held.at_entry(handler),
            _ => &[],
        };
        if self.at_risk.len() > kept.len() + CROWD {
            return self.ledger.sweep(self.writer, self.handler);
        }
        let mut lost: Vec<Value> =
            self.at_risk.iter().copied().filter(|value| kept.binary_search(value).is_err()).collect();
        // The chain is built from its end.
        lost.sort_by_key(|&value| self.is_claim(value));
        let mut next = self.after_releasing(self.handler);
        for value in lost {
            next = *self.landings.by_rest.entry((value, next)).or_insert_with(|| {
                let block = self.writer.cold_block();
                self.landings.unwritten.push((block, value, next));
                block
            });
        }
        next
    }

    /// A claim has to be released before the object that it marks.
    pub(super) fn is_claim(&self, value: Value) -> bool {
        let ty = self.function.ty(value);
        ty == TypeId::ACCESS || self.types[ty] == Type::Cell(TypeId::ACCESS)
    }

    /// The handler, or else the way out of the function.
    pub(super) fn after_releasing(&mut self, handler: Option<BlockId>) -> Block {
        match handler {
            Some(handler) => self.blocks[handler.index()],
            None => *self.landings.exit.get_or_insert_with(|| self.writer.cold_block()),
        }
    }

    pub(super) fn write_landings(&mut self) {
        for (block, value, next) in std::mem::take(&mut self.landings.unwritten) {
            self.writer.builder.switch_to_block(block);
            if let Some((word, _)) = self.word_to_release(value) {
                self.writer.call_runtime_rarely(offset::service(Service::Release), &[word]);
            }
            self.strike_off(value);
            self.writer.ins().jump(next, &[]);
        }
        self.write_sweeps();
        if let Some(exit) = self.landings.exit {
            self.writer.builder.switch_to_block(exit);
            self.leave(None, true);
        }
    }
}
