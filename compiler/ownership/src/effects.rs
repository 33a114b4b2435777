//! The fields of `self` that each method, with all that it calls, reads and writes, and so what an operation may write.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use wo_check::typed::{Callee, FunctionId, FunctionKind, LocalId, Program};
use wo_format::types::{InterfaceId, Passing, TypeId, Types};
use wo_syntax::Span;

use crate::Ownership;
use crate::aliases::Aliases;
use crate::flow::{Flow, Intent, Operand, Operation};
use crate::path::{Root, Step};

const RECEIVER: Root = Root::Variable(LocalId(0));

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Touch {
    pub class: TypeId,
    /// `None` is the whole object.
    pub field: Option<u32>,
    pub writes: bool,
}

/// A touch, and one reason for it.
#[derive(Clone, Copy)]
pub struct Effect {
    pub touch: Touch,
    /// The method that does it, and where: the access itself, or the call that leads to it.
    pub function: FunctionId,
    pub span: Span,
    /// The routine that is called there, and which of its effects this comes from.
    cause: Option<(usize, usize)>,
}

/// How a routine's effects become those of another.
#[derive(Clone, Copy)]
enum Caller {
    /// It implements this interface method.
    Interface(usize),
    /// It is called on `self`.
    Same { function: FunctionId, class: TypeId, span: Span },
    /// It is called on something that lies in `self`, so any write is this one.
    Below { function: FunctionId, touch: Touch, span: Span },
}

pub struct Effects {
    /// By routine.
    effects: Vec<Vec<Effect>>,
    known: FxHashSet<(usize, Touch)>,
    /// Breadth first, so that the reason which is kept is a short one.
    unspread: VecDeque<(usize, usize)>,
}

impl Effects {
    pub fn infer<'a>(
        program: &Program,
        ownership: &Ownership,
        flows: &[Flow<'a>],
        aliases: &[Aliases<'a>],
    ) -> Self {
        let count = ownership.routine_count();
        let mut effects =
            Self { effects: vec![Vec::new(); count], known: FxHashSet::default(), unspread: VecDeque::new() };
        let mut callers = vec![Vec::new(); count];
        for (index, function) in program.functions.iter().enumerate() {
            if let FunctionKind::Method(class) = function.kind
                && program.types.passing(class) == Passing::Moves
            {
                let method = Method {
                    id: FunctionId::new(index),
                    class,
                    flow: &flows[index],
                    aliases: &aliases[index],
                };
                effects.add_own(program, ownership, &method, &mut callers);
            }
        }
        for (index, table) in program.method_tables.iter().enumerate() {
            let interface = InterfaceId::new(index);
            for method in 0..table.methods.len() as u32 {
                let routine = ownership.routine(Callee::Interface { interface, method });
                for implementation in program.implementations(interface, method) {
                    callers[implementation.index()].extend(routine.map(Caller::Interface));
                }
            }
        }
        effects.spread(&callers);
        effects
    }

    fn add_own(
        &mut self,
        program: &Program,
        ownership: &Ownership,
        method: &Method,
        callers: &mut [Vec<Caller>],
    ) {
        let &Method { id: function, class, flow, aliases } = method;
        for &(field, span) in &flow.receiver_reads {
            let touch = Touch { class, field, writes: false };
            self.add(function.index(), Effect { touch, function, span, cause: None });
        }
        for operation in &flow.operations {
            for operand in &operation.operands {
                let (place, span) = (&operand.place, operation.span);
                aliases.for_each_start(&ownership[function], place, |start| {
                    if start.root != RECEIVER {
                        return;
                    }
                    let first = start.steps.first().or(place.steps.first().filter(|_| start.is_exact()));
                    let field = if let Some(&Step::Field(_, field)) = first { Some(field) } else { None };
                    let touch = Touch { class, field, writes: true };
                    if operand.intent == Intent::Receiver {
                        let caller = if first.is_none() && start.is_exact() {
                            Caller::Same { function, class, span }
                        } else {
                            Caller::Below { function, touch, span }
                        };
                        if let Some(routine) = operation.callee.and_then(|callee| ownership.routine(callee)) {
                            callers[routine].push(caller);
                        }
                    } else if is_written(&program.types, ownership, operation, operand) {
                        self.add(function.index(), Effect { touch, function, span, cause: None });
                    }
                });
            }
        }
    }

    fn add(&mut self, routine: usize, effect: Effect) {
        if self.known.insert((routine, effect.touch)) {
            self.unspread.push_back((routine, self.effects[routine].len()));
            self.effects[routine].push(effect);
        }
    }

    fn spread(&mut self, callers: &[Vec<Caller>]) {
        while let Some(source @ (routine, position)) = self.unspread.pop_front() {
            let effect = self.effects[routine][position];
            let cause = Some(source);
            for &caller in &callers[routine] {
                match caller {
                    Caller::Interface(routine) => self.add(routine, effect),
                    Caller::Same { function, class, span } if class == effect.touch.class => {
                        self.add(function.index(), Effect { touch: effect.touch, function, span, cause });
                    }
                    Caller::Below { function, touch, span } if effect.touch.writes => {
                        self.add(function.index(), Effect { touch, function, span, cause });
                    }
                    Caller::Same { .. } | Caller::Below { .. } => {}
                }
            }
        }
    }

    pub fn of(&self, routine: usize) -> &[Effect] {
        &self.effects[routine]
    }

    /// By routine, whether it writes at all.
    pub fn writers(&self) -> Vec<bool> {
        self.effects.iter().map(|effects| effects.iter().any(|effect| effect.touch.writes)).collect()
    }

    /// The calls from an effect down to the access that causes it, which comes last.
    pub fn chain(&self, effect: Effect) -> impl Iterator<Item = Effect> {
        std::iter::successors(Some(effect), |effect| {
            effect.cause.map(|(routine, at)| self.effects[routine][at])
        })
    }
}

struct Method<'f, 'a> {
    id: FunctionId,
    class: TypeId,
    flow: &'f Flow<'a>,
    aliases: &'f Aliases<'a>,
}

/// Whether an operation may write to one of its operands.
pub fn is_written(types: &Types, ownership: &Ownership, operation: &Operation, operand: &Operand) -> bool {
    match operand.intent {
        Intent::Move | Intent::Assign | Intent::Insert => true,
        Intent::Read => false,
        // A `@gc` reference that the callee never replaces is only copied.
        Intent::Mut(_) => {
            types.passing(operand.place.ty) != Passing::Shared || is_replaced(ownership, operation, operand)
        }
        Intent::Receiver => operation.callee.is_some_and(|callee| ownership.writes_receiver(callee)),
    }
}

/// Whether an operation may put a whole new value in the place of one of its operands.
pub fn is_replaced(ownership: &Ownership, operation: &Operation, operand: &Operand) -> bool {
    match (operand.intent, operation.callee) {
        (Intent::Mut(position), Some(callee)) => ownership.by_address(callee, position),
        (intent, _) => intent == Intent::Assign,
    }
}
