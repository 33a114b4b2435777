//! What lowering needs to know about ownership.

use std::ops::{Index, IndexMut, Range};

use rustc_hash::{FxHashMap, FxHashSet};
use wo_check::typed::{Builtin, Callee, ExprId, FunctionId, LocalId, Program};
use wo_format::types::TypeId;
use wo_syntax::Span;

#[derive(Debug)]
pub struct Ownership {
    pub(crate) functions: Vec<Facts>,
    /// By interface, the number of its first method among the routines.
    first_methods: Vec<usize>,
    /// By interface method, one of its implementations. They all take their arguments alike.
    exemplars: Vec<Option<FunctionId>>,
    /// By routine.
    pub(crate) writes_receiver: Vec<bool>,
}

impl Ownership {
    pub(crate) fn new(program: &Program, functions: Vec<Facts>) -> Self {
        let (mut first_methods, mut exemplars) = (Vec::new(), Vec::new());
        for table in &program.method_tables {
            first_methods.push(functions.len() + exemplars.len());
            let first = table.implementations.first();
            exemplars.extend((0..table.methods.len()).map(|method| first.map(|it| it.methods[method])));
        }
        Self { functions, first_methods, exemplars, writes_receiver: Vec::new() }
    }

    /// Numbers everything that has a receiver: the functions, then the methods of each interface.
    pub(crate) fn routine(&self, callee: Callee) -> Option<usize> {
        match callee {
            Callee::Function(function) => Some(function.index()),
            Callee::Interface { interface, method } => {
                Some(self.first_methods[interface.index()] + method as usize)
            }
            Callee::Builtin(_) | Callee::SortBy { .. } => None,
        }
    }

    pub(crate) fn routine_count(&self) -> usize {
        self.functions.len() + self.exemplars.len()
    }

    /// Whether the `mut` argument at `position` is passed as the address of its place, not as the object in it.
    pub fn by_address(&self, callee: Callee, position: usize) -> bool {
        let Some(routine) = self.routine(callee) else {
            return matches!(callee, Callee::Builtin(Builtin::Swap | Builtin::Replace));
        };
        let function = match routine.checked_sub(self.functions.len()) {
            Some(method) => self.exemplars[method],
            None => Some(FunctionId::new(routine)),
        };
        function.is_some_and(|function| self[function].variables[position].by_slot)
    }

    /// Whether a method may write to an owned receiver.
    pub fn writes_receiver(&self, callee: Callee) -> bool {
        self.routine(callee).is_some_and(|routine| self.writes_receiver[routine])
    }
}

impl Index<FunctionId> for Ownership {
    type Output = Facts;

    fn index(&self, function: FunctionId) -> &Facts {
        &self.functions[function.index()]
    }
}

/// The facts of one function.
#[derive(Debug, Default)]
pub struct Facts {
    /// The function's locals, then those that it has no name for.
    pub variables: Vec<Variable>,
    /// The unnamed alias of a borrowed `??`, and of the subject of a `for` or of a `switch` that binds payloads.
    pub unnamed: FxHashMap<ExprId, LocalId>,
    /// The places in `@gc` objects that are given to an alias which is written through.
    pub exclusive: FxHashSet<ExprId>,
    /// The residual sites: what to check once a written place and its operation's other places have been found.
    pub checks: FxHashMap<ExprId, Vec<Check>>,
    /// The keepers that take claims over from each other.
    pub families: Vec<Vec<LocalId>>,
    /// Some alias is assigned, so it may outlive the statement whose temporary it points into.
    pub repoints: bool,
    pub has_try: bool,
}

impl Index<LocalId> for Facts {
    type Output = Variable;

    fn index(&self, local: LocalId) -> &Variable {
        &self.variables[local.index()]
    }
}

impl IndexMut<LocalId> for Facts {
    fn index_mut(&mut self, local: LocalId) -> &mut Variable {
        &mut self.variables[local.index()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A local that owns or copies its value, or a `take` parameter.
    Owned,
    /// A plain parameter.
    Shared,
    Mut,
    Receiver,
    Alias,
    /// A value without a name that an alias points into.
    Temporary,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: TypeId,
    pub role: Role,
    /// It does not keep its first value: it is assigned, moved or passed as `mut`.
    pub changes: bool,
    /// It changes in the body of a `try` that it was declared outside of, so the handler has to find it in memory.
    pub changes_in_try: bool,
    /// A `try` begins in its scope.
    pub spans_try: bool,
    /// Its place may be replaced through an address. An alias or a `mut` parameter is then that address, and any other
    /// variable lives in memory.
    pub by_slot: bool,
    /// A loop variable whose element may be overwritten during its turn.
    pub disturbed: bool,
    /// For an alias that may lie in a `@gc` object: the alias, maybe itself, that holds the claim for it.
    pub keeper: Option<LocalId>,
    /// For a keeper, its position in [`Facts::families`].
    pub family: Option<usize>,
    /// The indexes on an alias's way to its target that some [`Check`] compares.
    pub captures: Vec<Site>,
    pub(crate) span: Span,
    /// Its scope, in the positions of the flow.
    pub(crate) extent: Range<u32>,
    /// The closing brace of its scope.
    pub(crate) end: Span,
}

impl Variable {
    pub(crate) fn new(ty: TypeId, role: Role, span: Span) -> Self {
        Self {
            ty,
            role,
            changes: false,
            changes_in_try: false,
            spans_try: false,
            by_slot: false,
            disturbed: false,
            keeper: None,
            family: None,
            captures: Vec::new(),
            span,
            extent: 0..u32::MAX,
            end: span,
        }
    }
}

/// Where an element or an entry is chosen. Its value at run time is the element's index, or the entry's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    Step(ExprId),
    /// The turn of the loop that has this variable.
    Turn(LocalId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexValue {
    /// Chosen by the operation that is being checked.
    Fresh(Site),
    /// Chosen when this alias, or one that it comes from, was made.
    Captured(LocalId, Site),
}

/// Two paths meet, and the site traps BORROW, if every pair is equal.
pub type Check = Vec<[IndexValue; 2]>;
