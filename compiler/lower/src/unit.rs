//! The program being lowered. A function gets its number when it is first mentioned, and is lowered in that order.

use rustc_hash::FxHashMap;
use wo_check::typed::{FunctionId, Program};
use wo_format::types::{Interface, InterfaceId, Passing, Type, TypeId};
use wo_ir::{Origin, OriginId, Selector, SelectorId};
use wo_ownership::Ownership;
use wo_syntax::Sources;

use crate::emitter::Emitter;

/// What a function of Core IR is made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Routine {
    Source(FunctionId),
    /// Calls a `main` that wants its arguments for itself.
    Entry(FunctionId),
    Sort {
        list: TypeId,
        less: FunctionId,
    },
    /// Gives the name of a variant of this bare union.
    VariantName(TypeId),
    /// Fills in what a JSON text that was decoded to this type left to defaults.
    JsonDefaults(TypeId),
}

pub struct Unit<'a> {
    pub sources: &'a Sources,
    pub program: &'a Program,
    pub ownership: &'a Ownership,
    pub lowered: wo_ir::Program,
    routines: Vec<Routine>,
    numbers: FxHashMap<Routine, wo_ir::FunctionId>,
    selectors: FxHashMap<(InterfaceId, u32), SelectorId>,
    any_shared: Option<TypeId>,
}

impl<'a> Unit<'a> {
    pub fn new(sources: &'a Sources, program: &'a Program, ownership: &'a Ownership) -> Self {
        Self {
            sources,
            program,
            ownership,
            lowered: wo_ir::Program::new(program.types.clone()),
            routines: Vec::new(),
            numbers: FxHashMap::default(),
            selectors: FxHashMap::default(),
            any_shared: None,
        }
    }

    pub fn function(&mut self, routine: Routine) -> wo_ir::FunctionId {
        *self.numbers.entry(routine).or_insert_with(|| {
            self.routines.push(routine);
            wo_ir::FunctionId::new(self.routines.len() - 1)
        })
    }

    pub fn selector(&mut self, interface: InterfaceId, method: u32) -> SelectorId {
        if let Some(&selector) = self.selectors.get(&(interface, method)) {
            return selector;
        }
        let program = self.program;
        let table = &program.method_tables[interface.index()];
        let name = format!("{}.{}", program.types[interface].name, table.methods[method as usize].name);
        let implementations = table.implementations.iter();
        let targets =
            implementations.map(|it| (it.class, self.function(Routine::Source(it.methods[method as usize]))));
        let targets = targets.collect();
        let selector = SelectorId::new(self.lowered.selectors.len());
        self.lowered.selectors.push(Selector { name, targets });
        self.selectors.insert((interface, method), selector);
        selector
    }

    pub fn cell_type(&mut self, content: TypeId) -> TypeId {
        self.lowered.types.intern(Type::Cell(content))
    }

    /// An interface that every `@gc` class implements, for an alias that keeps now one object alive and now another.
    pub fn any_shared(&mut self) -> TypeId {
        *self.any_shared.get_or_insert_with(|| {
            let types = &self.program.types;
            let all = (0..types.kinds().len()).map(TypeId::new);
            let shared = all.filter(|&ty| types.class(ty).is_some() && types.passing(ty) == Passing::Shared);
            self.lowered.types.add_interface(Interface { name: "@gc".into(), implementers: shared.collect() })
        })
    }

    /// Starts the function that a piece of the source becomes.
    pub fn begin(&mut self, function: FunctionId) -> Emitter<'a> {
        let function = &self.program[function];
        let class = function.kind.class().map(|class| self.program.types.name(class));
        let file = self.sources[function.span.file].path.clone();
        let origin = Origin { name: function.name.clone(), class, file, hidden: false };
        self.emitter(origin, function.result, self.sources.line(function.span))
    }

    /// Starts a function that call stacks leave out.
    pub fn begin_hidden(&mut self, name: String, result: TypeId) -> Emitter<'a> {
        self.emitter(Origin { name, class: None, file: String::new(), hidden: true }, result, 0)
    }

    fn emitter(&mut self, origin: Origin, result: TypeId, line: u32) -> Emitter<'a> {
        self.lowered.origins.push(origin);
        Emitter::new(&self.program.types, OriginId::new(self.lowered.origins.len() - 1), result, line)
    }

    /// The first routine that has been mentioned and not yet lowered.
    pub fn next_routine(&self) -> Option<Routine> {
        self.routines.get(self.lowered.functions.len()).copied()
    }
}
