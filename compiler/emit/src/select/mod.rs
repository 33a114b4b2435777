//! Chooses instructions for a function. Each value has the register of its own number, unless it is a constant or
//! merely another name for an earlier value.

mod arithmetic;
mod calls;
mod control;
mod copies;
mod holds;
mod loops;
mod memory;
mod survey;

use wo_format::image::{Constant, Site};
use wo_format::instructions::Opcode;
use wo_format::types::{Type, TypeId, Types};
use wo_ir::{BlockId, ClaimMode, FieldId, Function, Held, Op, SiteId, Value, ValueKind};

use crate::draft::{Block, Draft, Inst, Label, Register, Step};
use crate::pool::Pools;
use loops::Loops;
use memory::Check;
use survey::Survey;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Register(Register),
    Constant(Constant),
}

pub fn select(types: &Types, function: &Function, pools: &mut Pools) -> Draft {
    let values = (0..function.value_count()).map(Value::new);
    let mut selector = Selector {
        types,
        function,
        pools,
        survey: Survey::new(function),
        loops: Loops::new(function),
        draft: Draft {
            blocks: vec![Block::default(); function.blocks.len()],
            order: Vec::new(),
            parameters: function.parameters().iter().map(|parameter| parameter.0).collect(),
            register_count: function.value_count() as u32,
        },
        sources: values.map(|value| initial_source(types, function, value)).collect(),
        sites: vec![None; function.sites.len()],
        held: Vec::new(),
        block: BlockId::ENTRY,
        label: 0,
        site: None,
        checks: Vec::new(),
    };
    let held = Held::new(function);
    function.block_ids().for_each(|block| selector.block(block, held.at_entry(block)));
    selector.release_all_but(&[]);
    selector.loops.insert_constants(&mut selector.draft);
    selector.draft
}

fn initial_source(types: &Types, function: &Function, value: Value) -> Source {
    Source::Constant(match (function.kind(value), types[types.required(function.ty(value))]) {
        (ValueKind::View | ValueKind::Owned, _) => return Source::Register(value.0),
        (ValueKind::Text(text), _) => Constant::Text(text.0),
        (ValueKind::Constant(bits), _) if function.ty(value) == TypeId::FLOAT => Constant::Float(bits),
        (ValueKind::Constant(word @ 1..), Type::Text | Type::Bytes | Type::Json) => Constant::ShortText(word),
        (ValueKind::Constant(word), _) => Constant::Int(word as i64),
    })
}

struct Selector<'a> {
    types: &'a Types,
    function: &'a Function,
    pools: &'a mut Pools,
    survey: Survey<'a>,
    loops: Loops,
    draft: Draft,
    /// Where each value is.
    sources: Vec<Source>,
    /// Where each of the function's sites is in the pool, once it is there.
    sites: Vec<Option<u32>>,
    /// The owned values whose holds are open, in ascending order.
    held: Vec<Value>,
    block: BlockId,
    /// Where instructions go.
    label: Label,
    /// The site of the operation in hand, if it can trap.
    site: Option<u32>,
    /// Those in this block since memory last changed.
    checks: Vec<Check>,
}

impl Selector<'_> {
    fn block(&mut self, block: BlockId, held: &[Value]) {
        self.release_all_but(held);
        self.block = block;
        self.begin(block.0);
        self.hold_all(held);
        if self.survey.is_handler(block) {
            self.emit(Opcode::Catch, &[]);
        }
        let function = self.function;
        function[block].insts.iter().for_each(|inst| self.inst(inst));
        self.site = None;
        self.terminator(&function[block].terminator);
    }

    /// Goes on in another block of the draft.
    fn begin(&mut self, label: Label) {
        let block = &mut self.draft.blocks[label as usize];
        block.handler = self.function[self.block].handler.map(|handler| handler.0);
        block.depth = self.loops.depth(self.block);
        self.draft.order.push(label);
        self.label = label;
        self.checks.clear();
    }

    fn inst(&mut self, inst: &wo_ir::Inst) {
        if inst.result.is_some_and(|result| self.survey.is_only_tested(result)) {
            return;
        }
        self.site = inst.op.may_trap(self.function).then(|| self.pooled_site(inst.site));
        if !matches!(
            inst.op,
            Op::Unary(..) | Op::Binary(..) | Op::Load(_) | Op::Take(_) | Op::CheckIndex(..) | Op::Store(..)
        ) {
            self.checks.clear();
        }
        // If these trap, they have taken nothing.
        let consumes_late = matches!(inst.op, Op::New { .. } | Op::Store(..));
        if !consumes_late {
            inst.op.for_each_consumed(|value| self.release(value));
        }
        self.operation(&inst.op, inst.result);
        if consumes_late {
            inst.op.for_each_consumed(|value| self.release(value));
        }
        if let Some(result) = inst.result {
            self.hold(result);
        }
    }

    fn operation(&mut self, op: &Op, result: Option<Value>) {
        let to = match result {
            Some(result) => result.0,
            None => self.temporary(),
        };
        match *op {
            Op::Unary(op, operand) => self.unary(op, to, operand),
            Op::Binary(op, left, right) => self.binary(op, to, left, right),
            Op::New { ty, variant, ref fields } => {
                let (opcode, number) = match self.types.class(ty).filter(|class| class.shared) {
                    Some(class) => (Opcode::NewShared, class.claimed_fields.len() as u32),
                    None => (Opcode::New, variant),
                };
                self.emit_on(opcode, &[to, ty.0, number], fields);
            }
            Op::Retain(value) => {
                if let Source::Register(register) = self.rename(to, value) {
                    self.emit(Opcode::Retain, &[register]);
                }
            }
            Op::Drop(value) => self.drop(value),
            Op::Cell(value) | Op::Uncell(value) => self.copy(to, self.source(value)),
            Op::Load(place) | Op::Take(place) => self.load(to, place),
            Op::Store(place, value) => self.store(place, value),
            Op::AddressOf(place) => self.address(to, place),
            Op::CheckIndex(list, index) => self.check_index(list, index),
            Op::Conflict(condition) => self.conflict(condition),
            Op::Claim(mode, object, field) => {
                let opcode =
                    if mode == ClaimMode::Shared { Opcode::BorrowShared } else { Opcode::BorrowExclusive };
                let operands = [to, self.register(object), self.borrow_slot(field)];
                self.emit(opcode, &operands);
            }
            Op::Probe(mode, object, field) => {
                let opcode = if mode == ClaimMode::Shared {
                    Opcode::BorrowCheckRead
                } else {
                    Opcode::BorrowCheckWrite
                };
                let operands = [self.register(object), self.borrow_slot(field)];
                self.emit(opcode, &operands);
            }
            Op::Touch(object) => self.emit_on(Opcode::Touch, &[], &[object]),
            Op::Call(callee, ref arguments) => self.call(Opcode::Call, callee.0, arguments, to),
            Op::CallMethod(method, ref arguments) => self.call(Opcode::CallMethod, method.0, arguments, to),
            Op::Builtin(builtin, ref arguments) => self.builtin(builtin, arguments, to),
            _ => unreachable!("{op:?} is not in the code that bytecode is made from"),
        }
    }

    fn drop(&mut self, value: Value) {
        let content = self.content_type(value);
        if let Source::Register(register) = self.source(value)
            && self.types.needs_drop(content)
        {
            self.emit(if content == TypeId::ACCESS { Opcode::BorrowEnd } else { Opcode::Drop }, &[register]);
        }
    }

    /// The type of the word in a value's register: a cell is the register itself.
    fn content_type(&self, value: Value) -> TypeId {
        match self.types[self.function.ty(value)] {
            Type::Cell(content) => content,
            _ => self.function.ty(value),
        }
    }

    fn borrow_slot(&self, field: FieldId) -> u32 {
        let slot = self.types.class(field.owner).and_then(|class| class.borrow_slot(field.index));
        self.slot(FieldId { index: slot.expect("a claimed field has a borrow word"), ..field })
    }

    fn pooled_site(&mut self, site: SiteId) -> u32 {
        if let Some(pooled) = self.sites[site.index()] {
            return pooled;
        }
        let wo_ir::Site { origin, line, inlined_at } = self.function.sites[site.index()];
        let inlined_at = inlined_at.map(|call| self.pooled_site(call));
        *self.sites[site.index()].insert(self.pools.sites.intern(Site { origin: origin.0, line, inlined_at }))
    }

    fn steps(&mut self) -> &mut Vec<Step> {
        &mut self.draft.blocks[self.label as usize].steps
    }

    /// Emits the instruction that does the operation in hand, and traps if that does.
    fn emit(&mut self, opcode: Opcode, operands: &[u32]) {
        let inst = Inst { site: self.site.take(), ..Inst::new(opcode, operands) };
        self.steps().push(Step::Do(inst));
    }

    /// As [`Self::emit`], with `values` in registers after the `leading` operands.
    fn emit_on(&mut self, opcode: Opcode, leading: &[u32], values: &[Value]) {
        let mut operands = smallvec::SmallVec::<u32, 6>::from(leading);
        operands.extend(values.iter().map(|&value| self.register(value)));
        self.emit(opcode, &operands);
    }

    /// Takes back the last instruction, if it is an `opcode` that computed `value` for no other use than the one in hand.
    fn absorb(&mut self, value: Value, opcode: Opcode) -> Option<Inst> {
        let last = self.steps().last()?.inst()?;
        let computes_value = last.opcode == opcode && last.operands[0] == value.0;
        if !computes_value || !self.survey.is_used_once(value) {
            return None;
        }
        self.steps().pop()?.inst().cloned()
    }

    fn temporary(&mut self) -> Register {
        self.draft.register_count += 1;
        self.draft.register_count - 1
    }

    fn source(&self, value: Value) -> Source {
        self.sources[value.index()]
    }

    /// Makes the value whose register is `to` another name for `value`.
    fn rename(&mut self, to: Register, value: Value) -> Source {
        self.sources[to as usize] = self.source(value);
        self.source(value)
    }

    /// The entry in the pool of a value that is constant.
    fn constant(&mut self, value: Value) -> Option<u32> {
        if let Source::Constant(constant) = self.source(value) { Some(self.pool(constant)) } else { None }
    }

    fn pool(&mut self, constant: Constant) -> u32 {
        self.pools.constants.intern(constant)
    }

    fn register(&mut self, value: Value) -> Register {
        self.in_register(self.source(value))
    }

    fn in_register(&mut self, source: Source) -> Register {
        let constant = match source {
            Source::Register(register) => return register,
            Source::Constant(constant) => self.pool(constant),
        };
        let fresh = self.temporary();
        self.loops.hoist(self.block, constant, fresh).unwrap_or_else(|| {
            self.copy(fresh, source);
            fresh
        })
    }

    fn copy(&mut self, to: Register, from: Source) {
        let inst = match from {
            Source::Register(from) => Inst::new(Opcode::Move, &[to, from]),
            Source::Constant(constant) => Inst::new(Opcode::Constant, &[to, self.pool(constant)]),
        };
        self.steps().push(Step::Do(inst));
    }
}
