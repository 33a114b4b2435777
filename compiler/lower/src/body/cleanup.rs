//! What is undone when an operation or a scope ends, or is left early.

use wo_check::typed::LocalId;
use wo_format::types::TypeId;
use wo_ir::{BlockId, Op, Terminator, Value, Variable};

use super::Body;
use crate::emitter::Join;

/// Up to this many cleanups are repeated at each `return`. Returns share the rest, to keep the code linear in size.
const REPEATED: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Cleanup {
    /// Drops a value, or ends an access.
    Discard(Value),
    /// A value that its operation will consume. It is dropped only if that never comes.
    Pending(Value),
    /// Drops what a variable holds by then.
    Empty(Variable),
    /// Puts a local that was lent by address back in its variable.
    Uncell { cell: Value, variable: Variable, ty: TypeId },
    /// The keeper's claim is needed up to here.
    Using(LocalId),
    /// Leaves the body of a `try`, for blocks with this handler.
    LeaveTry(Option<BlockId>),
}

pub(super) struct Entry {
    cleanup: Cleanup,
    /// Runs this cleanup and those below it, and returns.
    exit: Option<Join>,
}

/// A height of the stack.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

impl Body<'_, '_> {
    pub(super) fn mark(&self) -> Mark {
        Mark(self.cleanups.len())
    }

    pub(super) fn defer(&mut self, cleanup: Cleanup) {
        self.cleanups.push(Entry { cleanup, exit: None });
    }

    /// Keeps a value until the current operation or scope ends.
    pub(super) fn hold(&mut self, value: Value) -> Value {
        if self.ir.function.is_owned(value) {
            self.defer(Cleanup::Discard(value));
        }
        value
    }

    /// Keeps a value for the current operation to consume.
    pub(super) fn pend(&mut self, value: Value) -> Value {
        if self.ir.function.is_owned(value) {
            self.defer(Cleanup::Pending(value));
        }
        value
    }

    /// Lowers an operation or a scope, and then cleans up after it.
    pub(super) fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        let result = inside(self);
        for index in (mark.0..self.cleanups.len()).rev() {
            match self.cleanups[index].cleanup {
                Cleanup::Pending(_) => {}
                cleanup => self.clean(cleanup),
            }
        }
        self.forget(mark);
        result
    }

    /// For cleanups that every path has already run.
    pub(super) fn forget(&mut self, mark: Mark) {
        self.cleanups.truncate(mark.0);
    }

    /// Runs the cleanups above `mark` for a path that leaves early. They stay for the other paths.
    pub(super) fn unwind(&mut self, mark: Mark) {
        let handler = self.ir.handler;
        (mark.0..self.cleanups.len()).rev().for_each(|index| self.clean(self.cleanups[index].cleanup));
        self.ir.handler = handler;
    }

    /// Goes on only if the condition holds. Otherwise unwinds to `mark`, and goes to `target`.
    pub(super) fn guard_or_unwind(&mut self, condition: Value, mark: Mark, target: BlockId) {
        if mark.0 == self.cleanups.len() {
            return self.ir.guard(condition, target);
        }
        let otherwise = self.ir.fork(condition);
        let then = std::mem::replace(&mut self.ir.block, otherwise);
        self.unwind(mark);
        self.ir.terminate(Terminator::jump(target), then);
    }

    /// Makes the claims of every unfinished operation and loop last up to here, on a path that may never finish them.
    pub(super) fn prolong_claims(&mut self) {
        for index in 0..self.cleanups.len() {
            if let Cleanup::Using(keeper) = self.cleanups[index].cleanup {
                self.note_use(keeper);
            }
        }
    }

    pub(super) fn leave_function(&mut self, result: Option<Value>) {
        let handler = self.ir.handler;
        self.run_exit(result);
        self.ir.handler = handler;
        let unreachable = self.ir.new_block();
        self.ir.enter(unreachable);
    }

    fn run_exit(&mut self, mut result: Option<Value>) {
        for index in (0..self.cleanups.len()).rev() {
            if index >= REPEATED {
                let shared = self.cleanups[index].exit;
                let ty = self.ir.function.result;
                let exit = shared.unwrap_or_else(|| self.ir.join(ty));
                let passed = result.unwrap_or_else(|| self.ir.nothing());
                self.ir.arrive(exit, passed);
                if shared.is_some() {
                    return;
                }
                self.cleanups[index].exit = Some(exit);
                result = result.and(Some(self.ir.resume(exit)));
            }
            self.clean(self.cleanups[index].cleanup);
        }
        self.ir.end(Terminator::Return(result));
    }

    fn clean(&mut self, cleanup: Cleanup) {
        match cleanup {
            Cleanup::Discard(value) | Cleanup::Pending(value) => self.ir.discard(value),
            Cleanup::Empty(variable) => {
                let (value, nil) = (self.ir.get(variable), self.ir.nil());
                self.ir.set(variable, nil);
                self.ir.discard(value);
            }
            Cleanup::Uncell { cell, variable, ty } => {
                let value = self.ir.produce(Op::Uncell(cell), ty);
                self.ir.set(variable, value);
            }
            Cleanup::Using(keeper) => self.note_use(keeper),
            Cleanup::LeaveTry(handler) => {
                self.ir.handler = handler;
                let outside = self.ir.new_block();
                self.ir.fall_into(outside);
            }
        }
    }
}
