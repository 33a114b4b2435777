//! The state of the walk that turns a function into its [`Flow`].

use wo_check::typed::{Function, FunctionKind, LocalId, Mode, Program};
use wo_format::types::{Passing, TypeId, Types};
use wo_syntax::{Diagnostic, Sources, Span};

use super::{Flow, Label, Mention, MentionKind};
use crate::{Facts, Role, Variable};

pub(super) struct Recorder<'a, 'd> {
    pub sources: &'a Sources,
    pub program: &'a Program,
    pub types: &'a Types,
    pub flow: Flow<'a>,
    pub facts: Facts,
    pub diagnostics: &'d mut Vec<Diagnostic>,
    pub loops: Vec<Loop>,
    /// The handlers of the enclosing `try` bodies.
    pub handlers: Vec<Label>,
    /// How many `try` bodies have begun.
    pub tries: u32,
    /// By variable.
    histories: Vec<History>,
    in_scope: Vec<LocalId>,
}

pub(super) struct Loop {
    pub next: Label,
    pub exit: Label,
    /// The unnamed alias of a `for` loop's subject, and the loop's variable.
    pub subject: Option<(LocalId, LocalId)>,
}

#[derive(Clone, Copy, Default)]
struct History {
    assignments: u32,
    /// Where it was declared: how many `try` bodies were open, and how many had begun.
    try_depth: usize,
    tries: u32,
}

/// Also reports what needs no flow to see: WO-E304, WO-E305 and WO-E307.
pub fn record<'a>(
    sources: &'a Sources,
    program: &'a Program,
    function: &'a Function,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Flow<'a>, Facts) {
    let variables = function.locals.iter().enumerate().map(|(position, local)| {
        let role = match function.params.get(position) {
            None if local.is_alias => Role::Alias,
            Some(_) if position == 0 && matches!(function.kind, FunctionKind::Method(_)) => Role::Receiver,
            Some(Mode::Borrow) => Role::Shared,
            Some(Mode::Mut) => Role::Mut,
            Some(Mode::Take) | None => Role::Owned,
        };
        Variable::new(local.ty, role, local.span)
    });
    let mut recorder = Recorder {
        sources,
        program,
        types: &program.types,
        flow: Flow::default(),
        facts: Facts { variables: variables.collect(), ..Facts::default() },
        diagnostics,
        loops: Vec::new(),
        handlers: Vec::new(),
        tries: 0,
        histories: vec![History::default(); function.locals.len()],
        in_scope: Vec::new(),
    };
    recorder.diverge();
    recorder.block(&function.body);
    recorder.facts.has_try = recorder.tries > 0;
    (recorder.flow, recorder.facts)
}

impl Recorder<'_, '_> {
    pub fn label(&mut self) -> Label {
        self.flow.graph.label()
    }

    pub fn link(&mut self, target: Label) {
        self.flow.graph.link(target);
    }

    /// Any block of a `try` body may end in its handler.
    pub fn enter(&mut self, label: Label) {
        self.flow.graph.enter(label);
        if let Some(&handler) = self.handlers.last() {
            self.link(handler);
        }
    }

    pub fn fall_into(&mut self, label: Label) {
        self.link(label);
        self.enter(label);
    }

    /// Goes on in a block that nothing leads to.
    pub fn diverge(&mut self) {
        let unreachable = self.label();
        self.enter(unreachable);
    }

    /// Goes on in a new block, to which the current one leads as well as to wherever it has been linked.
    pub fn split(&mut self) {
        let next = self.label();
        self.fall_into(next);
    }

    pub fn is_moving(&self, variable: LocalId) -> bool {
        self.types.passing(self.facts[variable].ty) == Passing::Moves
    }

    pub fn mention(&mut self, variable: LocalId, kind: MentionKind, span: Span) -> u32 {
        let tracked =
            matches!(self.facts[variable].role, Role::Owned | Role::Alias) && self.is_moving(variable);
        if tracked && kind == MentionKind::Define && !self.handlers.is_empty() {
            // The handler may also see the variable as it was before.
            self.split();
        }
        let at = self.flow.graph.tick();
        if tracked {
            self.flow.mentions.push(Mention { variable, at, kind, span });
        }
        at
    }

    pub fn declare(&mut self, variable: LocalId, role: Role) {
        self.histories[variable.index()] =
            History { assignments: 0, try_depth: self.handlers.len(), tries: self.tries };
        self.facts[variable].role = role;
        self.facts[variable].extent.start = self.flow.graph.tick();
        self.in_scope.push(variable);
    }

    pub fn declare_owned(&mut self, variable: LocalId) {
        self.declare(variable, Role::Owned);
        self.mention(variable, MentionKind::Define, self.facts[variable].span);
    }

    pub fn declare_unnamed(&mut self, ty: TypeId, role: Role, span: Span) -> LocalId {
        let variable = LocalId::new(self.facts.variables.len());
        self.facts.variables.push(Variable::new(ty, role, span));
        self.histories.push(History::default());
        self.declare(variable, role);
        variable
    }

    /// Runs `inside` in a scope that ends with `span`.
    pub fn scope(&mut self, span: Span, inside: impl FnOnce(&mut Self)) {
        let outer = self.in_scope.len();
        inside(self);
        let end = self.flow.graph.tick();
        for local in self.in_scope.drain(outer..) {
            let variable = &mut self.facts[local];
            variable.extent.end = end;
            variable.end = span.last();
            variable.spans_try = self.histories[local.index()].tries != self.tries;
        }
    }

    fn is_outside_try(&self, variable: LocalId) -> bool {
        self.histories[variable.index()].try_depth < self.handlers.len()
    }

    /// Notes that a variable may no longer have its first value.
    pub fn change(&mut self, variable: LocalId) {
        self.histories[variable.index()].assignments += 1;
        self.facts[variable].changes_in_try |= self.is_outside_try(variable);
        self.facts[variable].changes = true;
    }

    pub fn assignments(&self, variable: LocalId) -> u32 {
        self.histories[variable.index()].assignments
    }
}
