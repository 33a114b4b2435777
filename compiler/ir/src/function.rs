//! Functions, blocks and values.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wo_format::layout::{self, Word};
use wo_format::types::TypeId;

use crate::{Op, OriginId, TextId, Texts};

wo_format::define_id! {
    Value;
    BlockId;
    SiteId;
    /// A name for "the latest value", until [`construct_ssa`](crate::construct_ssa) replaces it.
    Variable;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind {
    View,
    Owned,
    /// Has no instruction that defines it.
    Constant(Word),
    /// A long Text constant, which is never freed whatever happens to its count.
    Text(TextId),
}

/// A place in the source, with the calls that were inlined to bring it into this function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub origin: OriginId,
    pub line: u32,
    pub inlined_at: Option<SiteId>,
}

#[derive(Clone, Debug)]
pub struct Inst {
    /// Present exactly when the operation gives a value.
    pub result: Option<Value>,
    pub op: Op,
    pub site: SiteId,
}

/// Only a `Jump` passes values, so the targets of the others have no parameters.
#[derive(Clone, Debug, Default)]
pub enum Terminator {
    /// Consumes the arguments whose parameters are owned.
    Jump(BlockId, SmallVec<Value, 4>),
    Branch {
        condition: Value,
        then: BlockId,
        otherwise: BlockId,
    },
    /// Cases are distinct and sorted.
    Switch {
        value: Value,
        cases: Vec<(i64, BlockId)>,
        default: BlockId,
    },
    /// Goes on to `body`. A trap in any block whose handler is `handler` continues there, holding exactly what is held
    /// here. So those blocks consume none of that: what they assign or move lives in a cell. Nothing else leads to
    /// `handler`, and `$caught` tells it what happened.
    Try {
        body: BlockId,
        handler: BlockId,
    },
    /// Consumes the value.
    Return(Option<Value>),
    /// Follows an instruction that always traps.
    #[default]
    Unreachable,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub parameters: SmallVec<Value, 4>,
    pub insts: Vec<Inst>,
    pub terminator: Terminator,
    /// Where a trap goes, if this block is in the body of a `try`.
    pub handler: Option<BlockId>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub origin: OriginId,
    /// `TypeId::UNIT` if it returns nothing. A result that needs a drop is owned.
    pub result: TypeId,
    /// The first is the entry. Nothing jumps to it, and its parameters are the function's: owned for `take`.
    pub blocks: Vec<Block>,
    pub sites: Vec<Site>,
    /// A loop or a recursion can lead to it, so its speed matters more than its size.
    pub runs_often: bool,
    values: Vec<(TypeId, ValueKind)>,
    pub(crate) variables: Vec<(TypeId, ValueKind)>,
    constants: FxHashMap<(TypeId, ValueKind), Value>,
}

impl BlockId {
    pub const ENTRY: Self = Self(0);
}

impl Function {
    pub fn new(origin: OriginId, result: TypeId) -> Self {
        Self {
            origin,
            result,
            blocks: vec![Block::default()],
            sites: Vec::new(),
            runs_often: false,
            values: Vec::new(),
            variables: Vec::new(),
            constants: FxHashMap::default(),
        }
    }

    pub fn parameters(&self) -> &[Value] {
        &self.blocks[0].parameters
    }

    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.blocks.len()).map(BlockId::new)
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    /// Instructions and blocks: what inlining and duplicating budget, and what compiling costs.
    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.insts.len() + 1).sum()
    }

    pub fn has_loop(&self) -> bool {
        self.block_ids().any(|block| self[block].terminator.successors().iter().any(|&next| next <= block))
    }

    pub fn add_block(&mut self, handler: Option<BlockId>) -> BlockId {
        self.blocks.push(Block { handler, ..Block::default() });
        BlockId::new(self.blocks.len() - 1)
    }

    pub fn add_parameter(&mut self, block: BlockId, ty: TypeId, kind: ValueKind) -> Value {
        let parameter = self.add_value(ty, kind);
        self[block].parameters.push(parameter);
        parameter
    }

    pub fn add_site(&mut self, site: Site) -> SiteId {
        if self.sites.last() != Some(&site) {
            self.sites.push(site);
        }
        SiteId::new(self.sites.len() - 1)
    }

    /// Equal constants of one type are one value.
    pub fn add_value(&mut self, ty: TypeId, kind: ValueKind) -> Value {
        let mut push = || {
            self.values.push((ty, kind));
            Value::new(self.values.len() - 1)
        };
        match kind {
            ValueKind::View | ValueKind::Owned => push(),
            ValueKind::Constant(_) | ValueKind::Text(_) => {
                *self.constants.entry((ty, kind)).or_insert_with(push)
            }
        }
    }

    /// Its first `Set` must dominate its other uses. An owned one is set to nil whenever its value is consumed.
    pub fn add_variable(&mut self, ty: TypeId, kind: ValueKind) -> Variable {
        self.variables.push((ty, kind));
        Variable::new(self.variables.len() - 1)
    }

    pub fn constant(&mut self, ty: TypeId, word: Word) -> Value {
        self.add_value(ty, ValueKind::Constant(word))
    }

    pub fn int(&mut self, number: i64) -> Value {
        self.constant(TypeId::INT, number as Word)
    }

    pub fn float(&mut self, number: f64) -> Value {
        self.constant(TypeId::FLOAT, number.to_bits())
    }

    pub fn bool(&mut self, truth: bool) -> Value {
        self.constant(TypeId::BOOL, truth.into())
    }

    pub fn nil(&mut self) -> Value {
        self.constant(TypeId::NIL, layout::NIL)
    }

    pub fn text(&mut self, texts: &mut Texts, bytes: &[u8]) -> Value {
        match layout::short_text(bytes) {
            Some(word) => self.constant(TypeId::TEXT, word),
            None => self.add_value(TypeId::TEXT, ValueKind::Text(texts.intern(bytes))),
        }
    }

    /// One more than the greatest value, for tables indexed by value. Passes leave gaps.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    pub fn ty(&self, value: Value) -> TypeId {
        self.values[value.index()].0
    }

    pub fn kind(&self, value: Value) -> ValueKind {
        self.values[value.index()].1
    }

    pub fn is_owned(&self, value: Value) -> bool {
        self.kind(value) == ValueKind::Owned
    }

    pub fn is_constant(&self, value: Value) -> bool {
        matches!(self.kind(value), ValueKind::Constant(_) | ValueKind::Text(_))
    }

    /// The word of a constant that is not a long Text.
    pub fn word(&self, value: Value) -> Option<Word> {
        match self.kind(value) {
            ValueKind::Constant(word) => Some(word),
            _ => None,
        }
    }

    /// Visits every operand of every instruction and terminator.
    pub fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        for block in &mut self.blocks {
            block.insts.iter_mut().for_each(|inst| inst.op.for_each_operand_mut(&mut visit));
            block.terminator.operands_mut().iter_mut().for_each(&mut visit);
        }
    }

    /// Drops the blocks that cannot be reached, and renumbers the rest in reverse postorder.
    pub fn reorder_blocks(&mut self) {
        let order = crate::cfg::reverse_postorder(self);
        let mut renumbered = vec![BlockId::ENTRY; self.blocks.len()];
        for (position, block) in order.iter().enumerate() {
            renumbered[block.index()] = BlockId::new(position);
        }
        self.blocks = order.iter().map(|&block| std::mem::take(&mut self[block])).collect();
        for block in &mut self.blocks {
            block.handler = block.handler.map(|handler| renumbered[handler.index()]);
            block.terminator.for_each_successor_mut(|target| *target = renumbered[target.index()]);
        }
    }
}

impl Terminator {
    pub fn jump(target: BlockId) -> Self {
        Self::Jump(target, SmallVec::new())
    }

    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Jump(_, arguments) => arguments,
            Self::Branch { condition: value, .. } | Self::Switch { value, .. } => std::slice::from_ref(value),
            Self::Return(value) => value.as_slice(),
            Self::Try { .. } | Self::Unreachable => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Value] {
        match self {
            Self::Jump(_, arguments) => arguments,
            Self::Branch { condition: value, .. } | Self::Switch { value, .. } => std::slice::from_mut(value),
            Self::Return(value) => value.as_mut_slice(),
            Self::Try { .. } | Self::Unreachable => &mut [],
        }
    }

    pub fn successors(&self) -> SmallVec<BlockId, 2> {
        match self {
            Self::Jump(target, _) => [*target].into_iter().collect(),
            Self::Branch { then, otherwise, .. } => [*then, *otherwise].into(),
            Self::Switch { cases, default, .. } => {
                cases.iter().map(|case| case.1).chain([*default]).collect()
            }
            Self::Try { body, handler } => [*body, *handler].into(),
            Self::Return(_) | Self::Unreachable => SmallVec::new(),
        }
    }

    pub fn redirect(&mut self, from: BlockId, to: BlockId) {
        self.for_each_successor_mut(|target| *target = if *target == from { to } else { *target });
    }

    pub fn for_each_successor_mut(&mut self, mut visit: impl FnMut(&mut BlockId)) {
        match self {
            Self::Jump(target, _) => visit(target),
            Self::Branch { then: first, otherwise: second, .. }
            | Self::Try { body: first, handler: second } => {
                visit(first);
                visit(second);
            }
            Self::Switch { cases, default, .. } => {
                cases.iter_mut().for_each(|(_, target)| visit(target));
                visit(default);
            }
            Self::Return(_) | Self::Unreachable => {}
        }
    }
}

impl Index<BlockId> for Function {
    type Output = Block;

    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block.index()]
    }
}

impl IndexMut<BlockId> for Function {
    fn index_mut(&mut self, block: BlockId) -> &mut Block {
        &mut self.blocks[block.index()]
    }
}
