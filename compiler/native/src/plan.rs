//! Which pieces of code a program needs, and how each is called.

use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{self, AbiParam, Signature};
use cranelift_codegen::isa::CallConv;
use rustc_hash::FxHashMap;
use wo_format::graph::{is_cycle, strongly_connected};
use wo_format::type_graph::TypeGraph;
use wo_format::types::{Type, TypeId};
use wo_ir::{FunctionId, Op, Program, SelectorId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Function(FunctionId),
    /// What the runtime calls to start `main`. It comes first.
    Entry(FunctionId),
    /// Goes on to the method of its first argument's class.
    Dispatch(SelectorId),
    /// Frees an instance, a variant or a multi, and what it holds.
    Drop(TypeId),
    /// Calls the runtime with every register preserved, so that a rare call costs the code around it nothing.
    ColdCall,
}

pub struct Plan<'a> {
    pub program: &'a Program,
    pub graph: TypeGraph,
    pub audit: bool,
    pub symbols: Vec<Symbol>,
    indexes: FxHashMap<Symbol, u32>,
    unwinds: Vec<bool>,
    recursive: Vec<bool>,
}

impl<'a> Plan<'a> {
    pub fn new(program: &'a Program, audit: bool) -> Self {
        let calls = program.call_graph();
        let mut recursive = vec![false; calls.len()];
        strongly_connected(&calls, |group| {
            group.iter().for_each(|&member| recursive[member as usize] = is_cycle(&calls, group));
        });
        let mut plan = Self {
            program,
            graph: TypeGraph::new(&program.types),
            audit,
            symbols: Vec::new(),
            indexes: FxHashMap::default(),
            unwinds: if audit { vec![true; calls.len()] } else { reached_from_a_try(program, &calls) },
            recursive,
        };
        program.main.into_iter().for_each(|main| plan.add(Symbol::Entry(main)));
        plan.add(Symbol::ColdCall);
        let mut next = 0;
        while let Some(&symbol) = plan.symbols.get(next) {
            plan.add_what_is_called_by(symbol);
            next += 1;
        }
        plan
    }

    fn add(&mut self, symbol: Symbol) {
        self.indexes.entry(symbol).or_insert_with(|| {
            self.symbols.push(symbol);
            self.symbols.len() as u32 - 1
        });
    }

    fn add_what_is_called_by(&mut self, symbol: Symbol) {
        let program = self.program;
        match symbol {
            Symbol::Entry(function) => self.add(Symbol::Function(function)),
            Symbol::Dispatch(selector) => {
                program.selectors[selector.index()]
                    .targets
                    .iter()
                    .for_each(|&(_, target)| self.add(Symbol::Function(target)));
            }
            Symbol::Drop(ty) => wo_format::type_graph::parts(&program.types, ty)
                .into_iter()
                .for_each(|part| self.add_drop(TypeId(part))),
            Symbol::Function(id) => {
                let function = &program.functions[id.index()];
                let is_hot = function.runs_often || function.has_loop();
                for inst in function.insts() {
                    match inst.op {
                        Op::Call(callee, _) => self.add(Symbol::Function(callee)),
                        Op::CallMethod(selector, _) => self.add(Symbol::Dispatch(selector)),
                        Op::Drop(value) if is_hot => self.add_drop(function.ty(value)),
                        _ => {}
                    }
                }
            }
            Symbol::ColdCall => {}
        }
    }

    fn add_drop(&mut self, ty: TypeId) {
        let types = &self.program.types;
        let ty = types.required(ty);
        if !self.audit
            && matches!(types[ty], Type::Class(_) | Type::Union(_) | Type::List(_))
            && types.needs_drop(ty)
        {
            self.add(Symbol::Drop(ty));
        }
    }

    pub fn index(&self, symbol: Symbol) -> Option<u32> {
        self.indexes.get(&symbol).copied()
    }

    /// Whether a trap in it may be caught. It then frees what it holds, and returns a flag after its result.
    pub fn unwinds(&self, symbol: Symbol) -> bool {
        self.model(symbol).is_some_and(|function| self.unwinds[function.index()])
    }

    pub fn is_recursive(&self, function: FunctionId) -> bool {
        self.recursive[function.index()]
    }

    /// The function whose signature a symbol has.
    fn model(&self, symbol: Symbol) -> Option<FunctionId> {
        match symbol {
            Symbol::Function(function) => Some(function),
            Symbol::Dispatch(selector) => {
                self.program.selectors[selector.index()].targets.first().map(|target| target.1)
            }
            _ => None,
        }
    }

    pub fn signature(&self, symbol: Symbol) -> Signature {
        match (symbol, self.model(symbol)) {
            (_, Some(model)) => {
                let function = &self.program.functions[model.index()];
                // A `tail` function pops its own arguments, and x86-64 can pop no more than 64 KiB.
                let is_wide = function.parameters().len() > 8000;
                let mut signature = Signature::new(if is_wide { CallConv::SystemV } else { CallConv::Tail });
                signature.params.extend(
                    function
                        .parameters()
                        .iter()
                        .map(|&value| AbiParam::new(register_type(function.ty(value)))),
                );
                signature.returns.extend(
                    (function.result != TypeId::UNIT).then(|| AbiParam::new(register_type(function.result))),
                );
                signature.returns.extend(self.unwinds(symbol).then(|| AbiParam::new(I64)));
                signature
            }
            (Symbol::Entry(_), _) => words(CallConv::SystemV, 2, 2),
            (Symbol::ColdCall, _) => words(CallConv::PreserveAll, 0, 0),
            _ => words(CallConv::Tail, 2, 0),
        }
    }

    pub fn name(&self, symbol: Symbol) -> String {
        match symbol {
            Symbol::Function(function) => self.program.function_name(function),
            Symbol::Entry(function) => format!("entry to {}", self.program.function_name(function)),
            Symbol::Dispatch(selector) => {
                format!("dispatch of {}", self.program.selectors[selector.index()].name)
            }
            Symbol::Drop(ty) => format!("drop of {}", self.program.types.name(ty)),
            Symbol::ColdCall => "cold call".into(),
        }
    }
}

pub fn register_type(ty: TypeId) -> ir::Type {
    if ty == TypeId::FLOAT { F64 } else { I64 }
}

pub fn words(convention: CallConv, parameters: usize, results: usize) -> Signature {
    Signature {
        params: vec![AbiParam::new(I64); parameters],
        returns: vec![AbiParam::new(I64); results],
        call_conv: convention,
    }
}

/// The methods of one selector share a signature, so they unwind together.
fn reached_from_a_try(program: &Program, calls: &[Vec<u32>]) -> Vec<bool> {
    let targets = |selector: usize| program.selectors[selector].targets.iter().map(|target| target.1.index());
    let mut selectors_of = vec![Vec::new(); calls.len()];
    (0..program.selectors.len())
        .for_each(|selector| targets(selector).for_each(|target| selectors_of[target].push(selector)));

    let mut pending = Vec::new();
    let tried = program
        .functions
        .iter()
        .flat_map(|function| &function.blocks)
        .filter(|block| block.handler.is_some());
    for inst in tried.flat_map(|block| &block.insts) {
        match inst.op {
            Op::Call(callee, _) => pending.push(callee.index()),
            Op::CallMethod(selector, _) => pending.extend(targets(selector.index()).take(1)),
            _ => {}
        }
    }
    let mut reached = vec![false; calls.len()];
    let mut selected = vec![false; program.selectors.len()];
    while let Some(function) = pending.pop() {
        if !std::mem::replace(&mut reached[function], true) {
            pending.extend(calls[function].iter().map(|&callee| callee as usize));
            let fresh = selectors_of[function]
                .iter()
                .filter(|&&selector| !std::mem::replace(&mut selected[selector], true));
            pending.extend(fresh.flat_map(|&selector| targets(selector)));
        }
    }
    reached
}
