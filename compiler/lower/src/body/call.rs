//! Calls, and how each argument is passed.

use smallvec::SmallVec;
use wo_check::typed::{Builtin, Callee, Expr, Mode};
use wo_ir::{Argument, Arguments, ClaimMode, Op, Value};
use wo_ownership::shape;

use super::Body;
use super::hold::Hold;
use super::place::{Guard, Path, Root};
use super::slot::Slot;
use crate::unit::Routine;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Passed {
    Taken,
    /// A value whose type copies, lent for the call.
    Copied,
    /// The object in a place.
    Object(Guard),
    Address,
}

impl Passed {
    fn guard(self) -> Guard {
        if let Self::Object(guard) = self { guard } else { Guard::EXCLUSIVE }
    }
}

impl<'a> Body<'_, 'a> {
    pub(super) fn call(&mut self, expr: &'a Expr, callee: Callee, args: &'a [Expr]) -> Value {
        match (callee, args) {
            (Callee::Builtin(Builtin::Swap), [first, second]) => return self.swap(expr, [first, second]),
            (Callee::Builtin(Builtin::Replace), [place, new]) => return self.replace(expr, place, new),
            _ => {}
        }
        let arguments = self.arguments(Some(callee), &args.iter().collect::<SmallVec<_, 4>>());
        self.at(expr.span);
        let op = match callee {
            Callee::Builtin(builtin) => {
                let values: SmallVec<Value, 4> = arguments.iter().map(|argument| argument.value).collect();
                return self.builtin(builtin, args, &values, expr.ty);
            }
            Callee::Function(function) => Op::Call(self.unit.function(Routine::Source(function)), arguments),
            Callee::Interface { interface, method } => {
                Op::CallMethod(self.unit.selector(interface, method), arguments)
            }
            Callee::SortBy { less } => {
                Op::Call(self.unit.function(Routine::Sort { list: args[0].ty, less }), arguments)
            }
        };
        self.ir.produce(op, expr.ty)
    }

    /// The operands of a call, or without a callee those of a comparison.
    pub(super) fn arguments(&mut self, callee: Option<Callee>, args: &[&'a Expr]) -> Arguments {
        let passing: SmallVec<Passed, 4> =
            args.iter().enumerate().map(|(position, arg)| self.passing(callee, position, arg)).collect();
        let least = least_hold(callee, &passing);

        let mut arguments = Arguments::new();
        let mut places = SmallVec::<(usize, Path<'a>), 2>::new();
        for (position, (&arg, &passed)) in args.iter().zip(&passing).enumerate() {
            let is_held = self.types.needs_drop(arg.ty) || passed == Passed::Address;
            let hold =
                if is_held { self.hold_across(least, args[position + 1..].iter().copied()) } else { least };
            let value = match passed {
                Passed::Taken => {
                    let value = self.value(arg);
                    self.pend(value)
                }
                Passed::Copied => self.operand(arg, hold),
                Passed::Object(_) | Passed::Address => {
                    let path = if passed == Passed::Address {
                        self.replaced_path(arg, hold)
                    } else {
                        self.path(arg, hold)
                    };
                    places.push((position, path));
                    self.ir.nothing()
                }
            };
            arguments.push(Argument { value, taken: passed == Passed::Taken });
        }

        // A variable goes into memory last, since another place may start from it.
        let mut variables = SmallVec::<(usize, Slot), 2>::new();
        let guarded: SmallVec<_, 2> =
            places.iter().map(|(position, path)| (path, passing[*position].guard())).collect();
        for ((position, _), slot) in places.iter().zip(self.find_together(&guarded)) {
            self.at(args[*position].span);
            if let Passed::Object(guard) = passing[*position] {
                let open = self.open_for(slot, guard);
                arguments[*position].value = self.read(open);
                continue;
            }
            match self.open_to_replace(slot) {
                variable @ Slot::Variable(..) => variables.push((*position, variable)),
                open => arguments[*position].value = self.address(open),
            }
        }
        self.check_arguments(args);
        for (position, variable) in variables {
            arguments[position].value = self.address(variable);
        }
        arguments
    }

    fn passing(&self, callee: Option<Callee>, position: usize, arg: &Expr) -> Passed {
        let moves = shape::moves(self.types, arg);
        let Some(callee) = callee else {
            return if moves { Passed::Object(Guard::Peek) } else { Passed::Copied };
        };
        let ownership = self.unit.ownership;
        let guard = match (shape::mode(self.unit.program, callee, position), callee) {
            (Some(Mode::Take), _) => return Passed::Taken,
            (Some(Mode::Mut), _) if ownership.by_address(callee, position) => return Passed::Address,
            _ if !moves => return Passed::Copied,
            (Some(Mode::Borrow), Callee::Builtin(_)) => Guard::Peek,
            (Some(Mode::Mut), Callee::Builtin(builtin)) if !frees_elements(builtin) => Guard::Write,
            (Some(Mode::Mut), _) => Guard::EXCLUSIVE,
            (None, _) if ownership.writes_receiver(callee) => Guard::EXCLUSIVE,
            (Some(Mode::Borrow) | None, _) => Guard::Claim(ClaimMode::Shared),
        };
        Passed::Object(guard)
    }

    /// The path of something that may be given a whole new value. If that is no place, it gets a cell.
    pub(super) fn replaced_path(&mut self, expr: &'a Expr, hold: Hold) -> Path<'a> {
        if self.is_borrowable(expr) {
            return self.path(expr, hold);
        }
        let value = self.value(expr);
        let cell = self.new_slot(expr.ty, value, true);
        Path::bare(Root::Temporary(cell))
    }
}

/// What the operation itself may do while its operands are held.
fn least_hold(callee: Option<Callee>, passing: &[Passed]) -> Hold {
    let runs_code = !matches!(callee, None | Some(Callee::Builtin(_)));
    if passing.contains(&Passed::Address) {
        Hold::Firm
    } else if runs_code
        || passing.iter().any(|passed| matches!(passed, Passed::Object(guard) if *guard != Guard::Peek))
    {
        Hold::AcrossCall
    } else {
        Hold::Brief
    }
}

/// Freeing an element could free the `@gc` object that its container lies in.
fn frees_elements(builtin: Builtin) -> bool {
    matches!(builtin, Builtin::ListClear | Builtin::MapClear | Builtin::Remove)
}
