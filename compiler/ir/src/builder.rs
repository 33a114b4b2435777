//! Appends instructions to a function.

use wo_format::builtins::{Builtin, Mode};
use wo_format::types::TypeId;

use crate::{
    Argument, BlockId, Function, Inst, Op, OriginId, Site, SiteId, Terminator, Value, ValueKind, Variable,
    construct_ssa,
};

pub struct Builder {
    pub function: Function,
    /// Where instructions go.
    pub block: BlockId,
    /// The handler of the blocks that are made from now on.
    pub handler: Option<BlockId>,
    site: SiteId,
}

impl Builder {
    pub fn new(origin: OriginId, result: TypeId, line: u32) -> Self {
        let mut function = Function::new(origin, result);
        let site = function.add_site(Site { origin, line, inlined_at: None });
        Self { function, block: BlockId::ENTRY, handler: None, site }
    }

    /// Sets the line of the instructions that follow.
    pub fn at_line(&mut self, line: u32) {
        self.site = self.function.add_site(Site { origin: self.function.origin, line, inlined_at: None });
    }

    pub fn new_block(&mut self) -> BlockId {
        self.function.add_block(self.handler)
    }

    /// Ends the current block, and goes on in `next`. After a `return`, that is a new block which nothing reaches.
    pub fn terminate(&mut self, terminator: Terminator, next: BlockId) {
        self.function[self.block].terminator = terminator;
        self.block = next;
    }

    /// An instruction without a result.
    pub fn effect(&mut self, op: Op) {
        self.function[self.block].insts.push(Inst { result: None, op, site: self.site });
    }

    pub fn value(&mut self, op: Op, ty: TypeId, kind: ValueKind) -> Value {
        let result = self.function.add_value(ty, kind);
        self.function[self.block].insts.push(Inst { result: Some(result), op, site: self.site });
        result
    }

    pub fn view(&mut self, op: Op, ty: TypeId) -> Value {
        self.value(op, ty, ValueKind::View)
    }

    pub fn owned(&mut self, op: Op, ty: TypeId) -> Value {
        self.value(op, ty, ValueKind::Owned)
    }

    pub fn get(&mut self, variable: Variable) -> Value {
        let (ty, kind) = self.function.variables[variable.index()];
        self.value(Op::Get(variable), ty, kind)
    }

    pub fn set(&mut self, variable: Variable, value: Value) {
        self.effect(Op::Set(variable, value));
    }

    /// The function in SSA form, without its unreachable blocks.
    pub fn finish(mut self) -> Function {
        construct_ssa(&mut self.function);
        self.function
    }
}

impl Op {
    /// A call of a builtin, which takes the arguments that its signature says.
    pub fn builtin(builtin: Builtin, arguments: &[Value]) -> Self {
        let modes = builtin.signature().parameters.iter().map(|parameter| parameter.mode);
        let arguments =
            arguments.iter().zip(modes).map(|(&value, mode)| Argument { value, taken: mode == Mode::Take });
        Self::Builtin(builtin, arguments.collect())
    }
}
