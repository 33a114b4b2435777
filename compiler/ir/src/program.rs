//! A whole program.

use rustc_hash::FxHashMap;
use wo_format::types::{TypeId, Types};

use crate::Function;

wo_format::define_id! {
    FunctionId;
    OriginId;
    SelectorId;
    TextId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Accesses are begin/end pairs.
    Lowered,
    /// Accesses are loads, stores and claims.
    Settled,
}

#[derive(Clone, Debug)]
pub struct Program {
    pub stage: Stage,
    pub types: Types,
    pub functions: Vec<Function>,
    pub origins: Vec<Origin>,
    pub selectors: Vec<Selector>,
    pub texts: Texts,
    /// Takes nothing or a borrowed `multi Text`, and returns nothing or the exit status.
    pub main: Option<FunctionId>,
    /// The `test` blocks, by name, when compiled for `woc test`.
    pub tests: Vec<(String, FunctionId)>,
}

/// A function as the source knows it, which is what a call stack names however the code was inlined.
#[derive(Clone, Debug)]
pub struct Origin {
    pub name: String,
    pub class: Option<String>,
    /// Relative to the project, with `/`.
    pub file: String,
    /// Written by the compiler, as a sort is. Its frames are left out of call stacks, so its traps are its caller's.
    pub hidden: bool,
}

/// One method of one interface.
#[derive(Clone, Debug)]
pub struct Selector {
    pub name: String,
    /// What each class runs for it.
    pub targets: Vec<(TypeId, FunctionId)>,
}

/// The Text constants that are too long to be a word, each once.
#[derive(Clone, Debug, Default)]
pub struct Texts {
    all: Vec<Box<[u8]>>,
    ids: FxHashMap<Box<[u8]>, TextId>,
}

impl Texts {
    pub fn intern(&mut self, bytes: &[u8]) -> TextId {
        if let Some(&id) = self.ids.get(bytes) {
            return id;
        }
        let id = TextId::new(self.all.len());
        self.all.push(bytes.into());
        self.ids.insert(bytes.into(), id);
        id
    }

    pub fn get(&self, id: TextId) -> &[u8] {
        &self.all[id.index()]
    }

    pub fn all(&self) -> &[Box<[u8]>] {
        &self.all
    }
}

impl Program {
    pub fn new(types: Types) -> Self {
        Self {
            stage: Stage::Lowered,
            types,
            functions: Vec::new(),
            origins: Vec::new(),
            selectors: Vec::new(),
            texts: Texts::default(),
            main: None,
            tests: Vec::new(),
        }
    }

    /// The functions that a function may call directly or through an interface, each once.
    pub fn callees(&self, function: &Function) -> Vec<u32> {
        let mut callees = Vec::new();
        let mut selectors = Vec::new();
        for inst in function.insts() {
            match inst.op {
                crate::Op::Call(callee, _) => callees.push(callee.0),
                crate::Op::CallMethod(selector, _) => selectors.push(selector),
                _ => {}
            }
        }
        selectors.sort_unstable();
        selectors.dedup();
        let targets = selectors.iter().flat_map(|selector| &self.selectors[selector.index()].targets);
        callees.extend(targets.map(|(_, target)| target.0));
        callees.sort_unstable();
        callees.dedup();
        callees
    }

    /// [`Self::callees`] of every function, as [`wo_format::graph::strongly_connected`] takes them.
    pub fn call_graph(&self) -> Vec<Vec<u32>> {
        self.functions.iter().map(|function| self.callees(function)).collect()
    }
}
