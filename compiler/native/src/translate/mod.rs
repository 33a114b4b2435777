//! One function of Core IR as Cranelift instructions.

mod arithmetic;
mod builtins;
mod ledger;
mod memory;
mod texts;
mod traps;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{self, Block, BlockArg, InstBuilder, StackSlot};
use rustc_hash::FxHashMap;
use wo_format::layout::WORD_BYTES;
use wo_format::machine::{Failure, offset};
use wo_format::types::{TypeId, Types};
use wo_ir::{
    Argument, BlockId, Cfg, Function, FunctionId, Held, Inst, Loops, Op, SiteId, Terminator, Value, ValueKind,
};

use crate::plan::{Symbol, register_type};
use crate::writer::Writer;
use ledger::Ledger;

pub fn function(writer: &mut Writer, id: FunctionId) {
    let plan = writer.plan;
    let function = &plan.program.functions[id.index()];
    let unwinds = plan.unwinds(Symbol::Function(id));
    let frees_on_traps = unwinds || function.blocks.iter().any(|block| block.handler.is_some());
    let (types, held) = (&plan.program.types, frees_on_traps.then(|| Held::new(function)));
    let mut translator = Translator {
        types,
        ledger: held.as_ref().map_or_default(|held| Ledger::new(writer, types, function, held)),
        function,
        unwinds,
        blocks: function.block_ids().map(|_| writer.block()).collect(),
        homes: wo_ir::crowded_values(function).into_iter().map(|value| (value, writer.word_slot())).collect(),
        writer,
        values: vec![None; function.value_count()],
        conditions: FxHashMap::default(),
        loops: Loops::new(function, &Cfg::new(function)),
        is_hot: false,
        cells: FxHashMap::default(),
        held,
        at_risk: Vec::new(),
        handler: None,
        site: None,
        landings: traps::Landings::default(),
    };
    translator.enter(plan.is_recursive(id));
    function.block_ids().for_each(|block| translator.block(block));
    translator.write_landings();
}

struct Translator<'a, 'w> {
    writer: &'a mut Writer<'w>,
    types: &'w Types,
    function: &'w Function,
    unwinds: bool,
    loops: Loops,
    /// The current block runs often enough for fast paths to be written in line.
    is_hot: bool,
    blocks: Vec<Block>,
    values: Vec<Option<ir::Value>>,
    /// The values that live in the frame, out of the register allocator's sight.
    homes: FxHashMap<Value, StackSlot>,
    /// The flag that a comparison gave, which a branch can test without making a word of it.
    conditions: FxHashMap<Value, ir::Value>,
    cells: FxHashMap<Value, StackSlot>,
    /// Only where a trap has to free anything.
    held: Option<Held>,
    /// What is held if the current instruction traps.
    at_risk: Vec<Value>,
    handler: Option<BlockId>,
    site: Option<SiteId>,
    landings: traps::Landings,
    ledger: Ledger,
}

impl Translator<'_, '_> {
    fn enter(&mut self, is_recursive: bool) {
        for (parameter, &word) in self.function.parameters().iter().zip(&self.writer.parameters) {
            self.values[parameter.index()] = Some(word);
        }
        self.open_ledger();
        self.function.parameters().iter().for_each(|&parameter| self.send_home(parameter));
        for (block, &translated) in self.function.blocks.iter().zip(&self.blocks).skip(1) {
            for &parameter in &block.parameters {
                let ty = register_type(self.function.ty(parameter));
                self.values[parameter.index()] = Some(self.writer.builder.append_block_param(translated, ty));
            }
            if matches!(block.terminator, Terminator::Unreachable) {
                self.writer.builder.set_cold_block(translated);
            }
        }
        if is_recursive {
            self.at_risk = self.held.as_ref().map_or_default(|held| held.at_entry(BlockId::ENTRY).to_vec());
            let (frame, limit) = (
                self.writer.ins().get_stack_pointer(I64),
                self.writer.load_from_runtime(offset::STACK_LIMIT),
            );
            let too_deep = self.writer.ins().icmp(IntCC::UnsignedLessThan, frame, limit);
            // With no site of its own, the trap is the caller's, as in the interpreter.
            self.fail_if(too_deep, Failure::Stack, &[]);
        }
        self.writer.ins().jump(self.blocks[0], &[]);
    }

    fn block(&mut self, block: BlockId) {
        let function = self.function;
        self.writer.builder.switch_to_block(self.blocks[block.index()]);
        if block != BlockId::ENTRY {
            function[block].parameters.iter().for_each(|&parameter| self.send_home(parameter));
        }
        self.handler = function[block].handler;
        let always_traps = matches!(function[block].terminator, Terminator::Unreachable);
        self.is_hot = !always_traps && (function.runs_often || self.loops.depth(block) > 0);
        let mut held = self.held.as_ref().map(|held| held.at_entry(block).to_vec());
        for inst in &function[block].insts {
            if let Some(held) = &mut held {
                let may_trap = inst.op.may_trap(function);
                Held::step(function, held, inst, |during| {
                    if may_trap {
                        during.clone_into(&mut self.at_risk);
                    }
                });
            }
            self.site = Some(inst.site);
            // As in `Held::step`: what can trap has consumed its operands by then, unless it is an allocation.
            let consumes_first = inst.op.may_trap(function) && !matches!(inst.op, Op::New { .. });
            if consumes_first {
                inst.op.for_each_consumed(|value| self.strike_off(value));
            }
            if let (Some(word), Some(result)) = (self.inst(inst), inst.result) {
                self.values[result.index()] =
                    Some(self.writer.coerce(word, register_type(function.ty(result))));
                self.send_home(result);
            }
            if !consumes_first {
                inst.op.for_each_consumed(|value| self.strike_off(value));
            }
        }
        function[block].terminator.for_each_consumed(function, |value| self.strike_off(value));
        self.terminator(&function[block].terminator);
    }

    /// Stores a value that has just been defined wherever the frame has a slot for it.
    fn send_home(&mut self, value: Value) {
        let Some(word) = self.values[value.index()] else { return };
        self.enter_in_ledger(value, word);
        if let Some(&home) = self.homes.get(&value) {
            self.writer.ins().stack_store(I64, word, home, 0);
            self.conditions.remove(&value);
        }
    }

    /// A value in the kind of register that `ty` needs.
    fn operand(&mut self, value: Value, ty: ir::Type) -> ir::Value {
        match self.function.kind(value) {
            ValueKind::Constant(word) if ty == F64 => self.writer.ins().f64const(f64::from_bits(word)),
            ValueKind::Constant(word) => self.writer.int(word as i64),
            ValueKind::Text(text) => {
                let texts = self.writer.load_from_runtime(offset::TEXTS);
                self.writer.load(texts, text.0 * WORD_BYTES)
            }
            _ if let Some(&home) = self.homes.get(&value) => self.writer.ins().stack_load(I64, ty, home, 0),
            ValueKind::View | ValueKind::Owned => {
                let word = self.values[value.index()].expect("a value is defined before it is used");
                self.writer.coerce(word, ty)
            }
        }
    }

    fn word(&mut self, value: Value) -> ir::Value {
        self.operand(value, I64)
    }

    /// A value in the kind of register that it lives in.
    fn natural(&mut self, value: Value) -> ir::Value {
        self.operand(value, register_type(self.function.ty(value)))
    }

    fn condition(&mut self, value: Value) -> ir::Value {
        self.conditions.get(&value).copied().unwrap_or_else(|| self.word(value))
    }

    fn inst(&mut self, inst: &Inst) -> Option<ir::Value> {
        match inst.op {
            Op::Unary(op, operand) => Some(self.unary(op, operand)),
            Op::Binary(op, left, right) => Some(self.binary(op, left, right, inst.result)),
            Op::Select(condition, if_true, if_false) => {
                let (condition, if_true, if_false) =
                    (self.condition(condition), self.word(if_true), self.word(if_false));
                Some(self.writer.ins().select(condition, if_true, if_false))
            }
            Op::Call(callee, ref arguments) => self.call(Symbol::Function(callee), arguments),
            Op::CallMethod(selector, ref arguments) => self.call(Symbol::Dispatch(selector), arguments),
            Op::Builtin(builtin, ref arguments) => self.builtin(builtin, arguments, inst),
            _ => self.memory(inst),
        }
    }

    fn call(&mut self, callee: Symbol, arguments: &[Argument]) -> Option<ir::Value> {
        if matches!(callee, Symbol::Dispatch(selector) if self.writer.plan.program.selectors[selector.index()].targets.is_empty())
        {
            // No class has this interface, so no value of it exists and this is never reached.
            return Some(self.writer.int(0));
        }
        let signature = self.writer.plan.signature(callee);
        let arguments: Vec<_> = arguments
            .iter()
            .zip(&signature.params)
            .map(|(argument, parameter)| self.operand(argument.value, parameter.value_type))
            .collect();
        let mut results = self.at_site(|writer| writer.call(callee, &arguments));
        if self.writer.plan.unwinds(callee)
            && let Some(failed) = results.pop()
        {
            self.unwind_if(failed);
        }
        results.pop()
    }

    fn terminator(&mut self, terminator: &Terminator) {
        match *terminator {
            Terminator::Jump(target, ref arguments) => {
                let (target, passed) = self.edge(target, arguments);
                self.writer.ins().jump(target, &passed);
            }
            Terminator::Branch { condition, then, otherwise } => {
                // Keeping a loop's blocks together saves jumps, and is how the register allocator tells what is in one.
                let (mut condition, mut near, mut far) = (self.condition(condition), otherwise, then);
                if self.loops.depth(then) >= self.loops.depth(otherwise) {
                    (condition, near, far) = (self.writer.negate(condition), then, otherwise);
                }
                let (near, far) = (self.edge_through(near), self.edge_through(far));
                self.writer.ins().brif(condition, far.0, &far.1, near.0, &near.1);
            }
            Terminator::Switch { value, ref cases, default } => {
                let value = self.word(value);
                let cases: Vec<_> =
                    cases.iter().map(|&(label, target)| (label, self.blocks[target.index()])).collect();
                self.writer.switch(value, &cases, self.blocks[default.index()]);
            }
            Terminator::Try { body, .. } => _ = self.writer.ins().jump(self.blocks[body.index()], &[]),
            Terminator::Return(value) => {
                let result = value.map(|value| self.operand(value, register_type(self.function.result)));
                self.leave(result, false);
            }
            Terminator::Unreachable => self.writer.unreachable(),
        }
    }

    fn edge(&mut self, target: BlockId, arguments: &[Value]) -> (Block, Vec<BlockArg>) {
        let function = self.function;
        let passed = arguments.iter().zip(&function[target].parameters);
        let passed = passed.map(|(&argument, &parameter)| {
            self.operand(argument, register_type(function.ty(parameter))).into()
        });
        let passed = passed.collect();
        (self.blocks[target.index()], passed)
    }

    /// Cranelift's branches pass values, so a block that is only there to do that is skipped.
    fn edge_through(&mut self, block: BlockId) -> (Block, Vec<BlockArg>) {
        let function = self.function;
        match &function[block].terminator {
            // A constant would be made ready before the branch, and so on the other path too.
            Terminator::Jump(target, arguments)
                if function[block].insts.is_empty()
                    && !self.ledger.is_kept()
                    && !arguments.iter().any(|&value| function.is_constant(value)) =>
            {
                self.edge(*target, arguments)
            }
            _ => self.edge(block, &[]),
        }
    }

    fn leave(&mut self, result: Option<ir::Value>, failed: bool) {
        let mut results = Vec::new();
        if self.function.result != TypeId::UNIT {
            let result = result.unwrap_or_else(|| self.writer.int(0));
            results.push(self.writer.coerce(result, register_type(self.function.result)));
        }
        if self.unwinds {
            results.push(self.writer.int(failed));
        }
        self.writer.ins().return_(&results);
    }
}
