//! Cranelift's function builder, with the words, branches and calls that all of our code is made of.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    self, Block, BlockArg, ExtFuncData, ExternalName, FuncRef, InstBuilder, InstructionData, MemFlagsData,
    SigRef, UserExternalName, Value,
};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder, FunctionBuilderContext, Switch};
use rustc_hash::FxHashMap;
use wo_format::machine::offset;

use crate::plan::{Plan, Symbol, words};

/// What the runtime gives back.
pub struct Outcome {
    pub value: Value,
    pub failed: Value,
}

pub struct Writer<'a> {
    pub plan: &'a Plan<'a>,
    pub builder: FunctionBuilder<'a>,
    pub parameters: Vec<Value>,
    imports: FxHashMap<Symbol, FuncRef>,
    /// The signature of a runtime function, by how many arguments it is given.
    runtime_signatures: [Option<SigRef>; 5],
}

impl<'a> Writer<'a> {
    pub fn new(
        plan: &'a Plan,
        symbol: Symbol,
        function: &'a mut ir::Function,
        context: &'a mut FunctionBuilderContext,
    ) -> Self {
        function.signature = plan.signature(symbol);
        // Locations are kept relative to this, and one just below it would read as none.
        function.params.ensure_base_srcloc(ir::SourceLoc::new(0));
        let mut builder = FunctionBuilder::new(function, context);
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let parameters = builder.block_params(entry).to_vec();
        Self { plan, builder, parameters, imports: FxHashMap::default(), runtime_signatures: [None; 5] }
    }

    pub fn finish(mut self, isa: &dyn TargetIsa) {
        self.builder.seal_all_blocks();
        self.builder.finalize(isa.frontend_config());
    }

    pub fn ins(&mut self) -> FuncInstBuilder<'_, 'a> {
        self.builder.ins()
    }

    pub fn int(&mut self, number: impl Into<i64>) -> Value {
        self.ins().iconst(I64, number.into())
    }

    /// The same bits, in the kind of register that `ty` needs.
    pub fn coerce(&mut self, value: Value, ty: ir::Type) -> Value {
        if self.builder.func.dfg.value_type(value) == ty {
            value
        } else {
            self.ins().bitcast(ty, MemFlagsData::new(), value)
        }
    }

    pub fn load(&mut self, base: Value, offset: impl TryInto<i32>) -> Value {
        self.load_as(I64, base, offset)
    }

    pub fn load_as(&mut self, ty: ir::Type, base: Value, offset: impl TryInto<i32>) -> Value {
        self.ins().load(ty, MemFlagsData::trusted(), base, displacement(offset))
    }

    /// One of the two 32-bit fields of a header.
    pub fn load_half(&mut self, base: Value, offset: u32) -> Value {
        self.ins().uload32(MemFlagsData::trusted(), base, displacement(offset))
    }

    pub fn store(&mut self, value: Value, base: Value, offset: impl TryInto<i32>) {
        self.ins().store(MemFlagsData::trusted(), value, base, displacement(offset));
    }

    pub fn add_to(&mut self, base: Value, offset: impl TryInto<i32> + Copy, amount: i64) {
        let before = self.load(base, offset);
        let after = self.ins().iadd_imm_s(before, amount);
        self.store(after, base, offset);
    }

    /// A word in the frame.
    pub fn word_slot(&mut self) -> ir::StackSlot {
        self.builder.create_sized_stack_slot(ir::StackSlotData::new(ir::StackSlotKind::ExplicitSlot, 8, 3))
    }

    pub fn runtime(&mut self) -> Value {
        self.ins().get_pinned_reg(I64)
    }

    pub fn load_from_runtime(&mut self, offset: impl TryInto<i32>) -> Value {
        let runtime = self.runtime();
        self.load(runtime, offset)
    }

    pub fn compare(&mut self, relation: IntCC, value: Value, number: i64) -> Value {
        self.ins().icmp_imm_s(relation, value, number)
    }

    pub fn block(&mut self) -> Block {
        self.builder.create_block()
    }

    pub fn cold_block(&mut self) -> Block {
        let block = self.block();
        self.builder.set_cold_block(block);
        block
    }

    /// A block that takes one word, and that word.
    pub fn block_with_word(&mut self) -> (Block, Value) {
        let block = self.block();
        (block, self.builder.append_block_param(block, I64))
    }

    /// Ends the current block with a jump to `target`, and goes on in `next`.
    pub fn jump(&mut self, target: Block, arguments: &[Value], next: Block) {
        self.ins().jump(target, &block_arguments(arguments));
        self.builder.switch_to_block(next);
    }

    pub fn fall_into(&mut self, target: Block, arguments: &[Value]) {
        self.jump(target, arguments, target);
    }

    /// Leaves for `target` if the condition is not zero, and otherwise goes on.
    pub fn branch_if(&mut self, condition: Value, target: Block, arguments: &[Value]) {
        let next = self.block_like_this();
        self.ins().brif(condition, target, &block_arguments(arguments), next, &[]);
        self.builder.switch_to_block(next);
    }

    pub fn branch_unless(&mut self, condition: Value, target: Block, arguments: &[Value]) {
        let condition = self.negate(condition);
        self.branch_if(condition, target, arguments);
    }

    /// Cranelift lays a branch's second target next, so the way to choose what comes next is to turn the test round.
    pub fn negate(&mut self, condition: Value) -> Value {
        let dfg = &self.builder.func.dfg;
        match dfg.value_def(condition).inst().map(|inst| dfg.insts[inst]) {
            Some(InstructionData::IntCompare { cond, args: [x, y], .. }) => {
                self.ins().icmp(cond.complement(), x, y)
            }
            Some(InstructionData::FloatCompare { cond, args: [x, y], .. }) => {
                self.ins().fcmp(cond.complement(), x, y)
            }
            _ => self.compare(IntCC::Equal, condition, 0),
        }
    }

    pub fn block_like_this(&mut self) -> Block {
        let is_cold =
            self.builder.current_block().is_some_and(|block| self.builder.func.layout.is_cold(block));
        if is_cold { self.cold_block() } else { self.block() }
    }

    /// Writes `arm` out of line, for when the condition is not zero.
    pub fn rarely(&mut self, condition: Value, arm: impl FnOnce(&mut Self)) {
        let (rare, next) = (self.cold_block(), self.block_like_this());
        self.ins().brif(condition, rare, &[], next, &[]);
        self.builder.switch_to_block(rare);
        arm(self);
        self.fall_into(next, &[]);
    }

    /// Ends the current block.
    pub fn switch(&mut self, value: Value, cases: &[(i64, Block)], default: Block) {
        // A few compares predict better than an indirect jump.
        const MOST_COMPARES: usize = 4;
        if cases.len() <= MOST_COMPARES {
            for &(label, target) in cases {
                let matches = self.compare(IntCC::Equal, value, label);
                self.branch_if(matches, target, &[]);
            }
            self.ins().jump(default, &[]);
        } else {
            let mut switch = Switch::new();
            cases.iter().for_each(|&(label, target)| switch.set_entry((label as u64).into(), target));
            switch.emit(&mut self.builder, value, default);
        }
    }

    pub fn unreachable(&mut self) {
        self.ins().trap(ir::TrapCode::unwrap_user(1));
    }

    pub fn import(&mut self, symbol: Symbol) -> FuncRef {
        *self.imports.entry(symbol).or_insert_with(|| {
            let index = self.plan.index(symbol).expect("the plan has every symbol that is called");
            let name = self.builder.func.declare_imported_user_function(UserExternalName::new(0, index));
            let signature = self.builder.import_signature(self.plan.signature(symbol));
            self.builder.import_function(ExtFuncData {
                name: ExternalName::User(name),
                signature,
                colocated: true,
                patchable: false,
            })
        })
    }

    pub fn call(&mut self, symbol: Symbol, arguments: &[Value]) -> Vec<Value> {
        let callee = self.import(symbol);
        let call = self.ins().call(callee, arguments);
        self.builder.inst_results(call).to_vec()
    }

    /// Calls the builtin or service at `slot` in the preamble.
    pub fn call_runtime(&mut self, slot: i32, arguments: &[Value]) -> Outcome {
        let function = self.load_from_runtime(slot);
        self.call_address(function, arguments)
    }

    pub fn call_address(&mut self, function: Value, arguments: &[Value]) -> Outcome {
        let signature = *self.runtime_signatures[arguments.len()].get_or_insert_with(|| {
            self.builder.import_signature(words(CallConv::SystemV, 1 + arguments.len(), 2))
        });
        let mut passed = vec![self.runtime()];
        passed.extend(arguments.iter().map(|&argument| self.coerce(argument, I64)));
        let call = self.ins().call_indirect(signature, function, &passed);
        let results = self.builder.inst_results(call);
        Outcome { value: results[0], failed: results[1] }
    }

    /// As [`Self::call_runtime`], with up to three arguments, slower, and at no cost to the code around it.
    ///
    /// The arguments go through memory. Asking for them in particular registers would disturb the allocation of the whole loop.
    pub fn call_runtime_rarely(&mut self, slot: i32, arguments: &[Value]) {
        let (runtime, slot) = (self.runtime(), self.int(slot));
        for (index, &word) in (0..).zip([slot].iter().chain(arguments)) {
            self.store(word, runtime, offset::EXCHANGE + 8 * index);
        }
        self.call(Symbol::ColdCall, &[]);
    }

    /// What the last [`Self::call_runtime_rarely`] gave.
    pub fn rare_outcome(&mut self) -> Outcome {
        Outcome {
            value: self.load_from_runtime(offset::EXCHANGE),
            failed: self.load_from_runtime(offset::EXCHANGE + 8),
        }
    }
}

fn block_arguments(values: &[Value]) -> Vec<BlockArg> {
    values.iter().map(|&value| value.into()).collect()
}

fn displacement(offset: impl TryInto<i32>) -> i32 {
    offset.try_into().ok().expect("no object is 2 GiB long")
}
