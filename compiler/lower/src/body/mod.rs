//! Lowers one function of the source.
//!
//! An expression is lowered either as a `value`, which the caller has to consume, or as an `operand`, which stays valid
//! until the caller's operation ends. Whatever has to be undone then, or on the way out of a scope, waits on one stack of
//! [`cleanup`]s. A trap needs no code: the engine releases what the frame holds.
//!
//! Places are evaluated in the two steps that the ownership pass assumes: first their `path`, and then, when no more code
//! of the program will run before the operation, they are found.

mod alias;
mod assign;
mod builtin;
mod call;
mod claim;
mod cleanup;
mod condition;
mod hold;
mod lifetime;
mod loops;
mod operand;
mod optional;
mod place;
mod residual;
mod sharing;
mod slot;
mod stmt;
mod swap;
mod switch;
mod text;
mod trap;
mod value;

use rustc_hash::FxHashMap;
use wo_check::typed::{Callee, ExprId, FunctionId, LocalId};
use wo_format::types::{Passing, TypeId, Types};
use wo_ir::{Place, Value, ValueKind};
use wo_ownership::{Facts, Role, Site};
use wo_syntax::Span;

use self::claim::Claims;
use self::cleanup::Entry;
use self::loops::Loop;
use self::slot::Slot;
use crate::emitter::Emitter;
use crate::unit::Unit;

struct Body<'u, 'a> {
    unit: &'u mut Unit<'a>,
    types: &'a Types,
    facts: &'a Facts,
    ir: Emitter<'a>,
    /// Where each variable is. For an alias, that is where it keeps its target's word or address.
    slots: Vec<Option<Slot>>,
    cleanups: Vec<Entry>,
    loops: Vec<Loop>,
    claims: Claims,
    /// Where the temporaries go that an alias is about to point into.
    reserved: FxHashMap<ExprId, Slot>,
    /// The latest value of each index, and those that aliases remember. Empty unless there are residual sites.
    indexes: FxHashMap<Site, Value>,
    captures: FxHashMap<(LocalId, Site), Slot>,
    /// Whether `self` may change during this function.
    writes_receiver: bool,
}

pub fn lower<'a>(unit: &mut Unit<'a>, id: FunctionId) -> Emitter<'a> {
    let (program, ownership) = (unit.program, unit.ownership);
    let (function, facts) = (&program[id], &ownership[id]);
    let mut body = Body {
        ir: unit.begin(id),
        unit,
        types: &program.types,
        facts,
        slots: vec![None; facts.variables.len()],
        cleanups: Vec::new(),
        loops: Vec::new(),
        claims: Claims::default(),
        reserved: FxHashMap::default(),
        indexes: FxHashMap::default(),
        captures: FxHashMap::default(),
        writes_receiver: ownership.writes_receiver(Callee::Function(id)),
    };
    (0..function.params.len()).for_each(|position| body.declare_parameter(LocalId::new(position)));
    body.declare_families();
    body.block(&function.body);
    if function.result == TypeId::UNIT {
        body.leave_function(None);
    }
    body.release_dead_claims();
    body.ir
}

impl Body<'_, '_> {
    /// Sets the line that traps report.
    fn at(&mut self, span: Span) {
        self.ir.at_line(self.unit.sources.line(span));
    }

    fn text(&mut self, bytes: &[u8]) -> Value {
        self.ir.function.text(&mut self.unit.lowered.texts, bytes)
    }

    fn declare_parameter(&mut self, local: LocalId) {
        let variable = &self.facts[local];
        let ty = variable.ty;
        match variable.role {
            Role::Owned => {
                let taken = self.ir.parameter(ty, self.ir.kind(ty));
                self.declare(local, taken);
            }
            Role::Mut if variable.by_slot => {
                let address = self.ir.parameter(TypeId::ADDRESS, ValueKind::View);
                self.slots[local.index()] = Some(Slot::Memory(Place::Ref { address, ty }, ty));
            }
            _ => {
                let lent = self.ir.parameter(ty, ValueKind::View);
                if self.types.passing(ty) == Passing::Moves {
                    self.slots[local.index()] = Some(Slot::Word(lent));
                } else {
                    self.declare_copy(local, lent);
                }
            }
        }
    }

    /// Brings a local into scope, and consumes its first value.
    fn declare(&mut self, local: LocalId, value: Value) {
        let variable = &self.facts[local];
        let in_memory = variable.by_slot || variable.changes_in_try;
        self.slots[local.index()] = Some(if in_memory || variable.changes {
            self.new_slot(variable.ty, value, in_memory)
        } else {
            self.hold(value);
            Slot::Word(value)
        });
    }

    /// Brings a local whose type copies into scope. `word` stays valid throughout, so only a local that changes counts it.
    fn declare_copy(&mut self, local: LocalId, word: Value) {
        let variable = &self.facts[local];
        if variable.changes || variable.disturbed {
            let copy = self.ir.copy(word, variable.ty);
            self.declare(local, copy);
        } else {
            self.slots[local.index()] = Some(Slot::Word(word));
        }
    }

    fn slot(&self, local: LocalId) -> Slot {
        self.slots[local.index()].expect("a variable is declared before it is used")
    }
}
