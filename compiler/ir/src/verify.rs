//! Checks Core IR. A program that passes has these properties:
//!
//! - blocks are in reverse postorder, and every value is defined before it is used;
//! - every call matches its signature, and every jump its target's parameters;
//! - every owned value is consumed exactly once on each path that returns, and is not used afterwards. An access is an
//!   owned value, so every begin has its end;
//! - no view of something that needs a drop is consumed;
//! - nothing is written outside a mutate, until `settle` has replaced the accesses, and then none is left;
//! - the body of a `try` leaves alone what its handler will hold.

use wo_format::builtins::{Mode, Pattern};
use wo_format::types::{Passing, Type, TypeId};

use crate::display::Printer;
use crate::{Argument, BlockId, Cfg, Function, Held, Inst, Op, Program, Stage, Terminator, Value, ValueKind};

type Verdict = Result<(), String>;

fn require(holds: bool, rule: &str) -> Verdict {
    if holds { Ok(()) } else { Err(rule.into()) }
}

/// The first broken rule, with the instruction and its function.
pub fn verify(program: &Program) -> Verdict {
    program.functions.iter().try_for_each(|function| verify_function(program, function))
}

/// Checks a function that is, or is about to be, one of `program`'s.
pub fn verify_function(program: &Program, function: &Function) -> Verdict {
    Verifier::new(program, function)
        .function()
        .map_err(|fault| format!("{fault}\n{}", program.show(function)))
}

struct Verifier<'a> {
    program: &'a Program,
    function: &'a Function,
    cfg: Cfg,
    held: Held,
    /// For each value met so far, its block and the instruction that gave it.
    definitions: Vec<Option<(BlockId, Option<&'a Op>)>>,
}

impl<'a> Verifier<'a> {
    fn new(program: &'a Program, function: &'a Function) -> Self {
        let definitions = vec![None; function.value_count()];
        Self { program, function, cfg: Cfg::new(function), held: Held::new(function), definitions }
    }

    fn function(&mut self) -> Verdict {
        let function = self.function;
        let printer = Printer { program: self.program, function };
        for block in function.block_ids() {
            let located = |what: String, fault: String| format!("{fault}, at `{what}` in b{}", block.0);
            self.enter(block).map_err(|fault| located("its start".into(), fault))?;
            let mut held = self.held.at_entry(block).to_vec();
            for inst in &function[block].insts {
                self.inst(block, inst, &mut held).map_err(|fault| located(printer.inst(inst), fault))?;
            }
            let terminator = &function[block].terminator;
            self.terminator(block, terminator, held)
                .map_err(|fault| located(printer.terminator(terminator), fault))?;
        }
        Ok(())
    }

    fn enter(&mut self, block: BlockId) -> Verdict {
        let predecessors = self.cfg.predecessors(block);
        let reached = predecessors.first().is_some_and(|&first| first < block);
        require(reached != (block == BlockId::ENTRY), "blocks are not in reverse postorder")?;
        let loops_properly = |&source: &BlockId| source < block || self.cfg.dominates(block, source);
        require(predecessors.iter().all(loops_properly), "a loop has two entries")?;
        self.function[block].parameters.iter().try_for_each(|&parameter| self.define(parameter, block, None))
    }

    fn define(&mut self, value: Value, block: BlockId, op: Option<&'a Op>) -> Verdict {
        let scalar = !self.program.types.needs_drop(self.function.ty(value));
        require(!(scalar && self.function.is_owned(value)), "a scalar is owned")?;
        require(self.definitions[value.index()].replace((block, op)).is_none(), "a value is defined twice")
    }

    fn operands(&self, block: BlockId, used: &[Value], consumed: &[Value], held: &[Value]) -> Verdict {
        for &value in used.iter().filter(|&&value| !self.function.is_constant(value)) {
            let defined =
                self.definitions[value.index()].is_some_and(|(home, _)| self.cfg.dominates(home, block));
            require(defined, "a value is used where it is not defined")?;
            let alive = !self.function.is_owned(value) || held.binary_search(&value).is_ok();
            require(alive, "an owned value is used after it was consumed")?;
        }
        let kept = self.function[block].handler.map_or(&[][..], |handler| self.held.at_entry(handler));
        for (position, &value) in consumed.iter().enumerate() {
            match self.function.kind(value) {
                ValueKind::View => {
                    require(!self.program.types.needs_drop(self.function.ty(value)), "a view is consumed")?
                }
                ValueKind::Owned => {
                    require(!consumed[..position].contains(&value), "an owned value is consumed twice")?;
                    require(!kept.contains(&value), "a try consumes what its handler holds")?;
                }
                ValueKind::Constant(_) | ValueKind::Text(_) => {}
            }
        }
        Ok(())
    }

    fn inst(&mut self, block: BlockId, inst: &'a Inst, held: &mut Vec<Value>) -> Verdict {
        let (mut used, mut consumed) = (Vec::new(), Vec::new());
        inst.op.for_each_operand(|value| used.push(value));
        inst.op.for_each_consumed(|value| consumed.push(value));
        self.operands(block, &used, &consumed, held)?;
        self.stage(&inst.op)?;
        self.shape(inst)?;
        Held::step(self.function, held, inst, |_| {});
        inst.result.map_or(Ok(()), |result| self.define(result, block, Some(&inst.op)))
    }

    fn stage(&self, op: &Op) -> Verdict {
        let settled = self.program.stage == Stage::Settled;
        let begin = |access: Value| self.definitions[access.index()].and_then(|(_, op)| op);
        let in_mutate =
            |access| require(matches!(begin(access), Some(Op::Mutate(_))), "a write outside a mutate");
        match *op {
            Op::Get(_) | Op::Set(..) => Err("a variable is left".into()),
            Op::Peek(_) | Op::Borrow(_) | Op::Mutate(_) | Op::End(_) => {
                require(!settled, "an access is left after settling")
            }
            Op::Read(access) => require(
                matches!(begin(access), Some(Op::Borrow(_) | Op::Mutate(_))),
                "a read outside an access",
            ),
            Op::Write(access, _) | Op::Address(access) => in_mutate(access),
            Op::Swap(first, second) => in_mutate(first).and(in_mutate(second)),
            Op::Take(_) | Op::Store(..) | Op::AddressOf(_) => require(settled, "a write outside a mutate"),
            Op::Load(_) | Op::Claim(..) | Op::Probe(..) | Op::Touch(_) => {
                require(settled, "a read outside an access")
            }
            _ => Ok(()),
        }
    }

    /// Whether an instruction has the operands and the result that its operation calls for.
    fn shape(&self, inst: &Inst) -> Verdict {
        let types = &self.program.types;
        match &inst.op {
            Op::Call(callee, arguments) => {
                self.call(&self.program.functions[callee.index()], arguments, 0, inst.result)
            }
            Op::CallMethod(selector, arguments) => {
                let mut targets = self.program.selectors[selector.index()].targets.iter();
                targets.try_for_each(|(_, target)| {
                    self.call(&self.program.functions[target.index()], arguments, 1, inst.result)
                })
            }
            Op::Builtin(builtin, arguments) => {
                let signature = builtin.signature();
                let taken = signature.parameters.iter().map(|parameter| parameter.mode == Mode::Take);
                let gives_nothing = matches!(signature.result, Pattern::Exact(TypeId::UNIT | TypeId::NEVER));
                let matches = taken.eq(arguments.iter().map(|argument| argument.taken))
                    && gives_nothing == inst.result.is_none();
                require(builtin.is_called() && matches, "a call does not match its signature")?;
                self.owns_result(inst.result)
            }
            Op::New { ty, variant, fields } => {
                let declared = types.fields(*ty, *variant);
                let fit = declared.len() == fields.len()
                    && fields.iter().zip(declared).all(|(&value, field)| self.fits(value, field.ty));
                require(fit, "an allocation does not match its type")?;
                self.owns_result(inst.result)
            }
            Op::Retain(_) | Op::Take(_) | Op::Cell(_) | Op::Uncell(_) | Op::Borrow(_) | Op::Mutate(_) => {
                self.owns_result(inst.result)
            }
            Op::Write(access, _) => {
                let Some((_, Some(Op::Mutate(place)))) = self.definitions[access.index()] else {
                    return Ok(());
                };
                require(
                    types.needs_drop(place.ty(types)) == inst.result.is_some(),
                    "a write loses the old value",
                )?;
                self.owns_result(inst.result)
            }
            Op::Peek(_) | Op::Read(_) | Op::Load(_) => require(
                inst.result.is_some_and(|result| !self.function.is_owned(result)),
                "a copied word is owned",
            ),
            Op::Store(place, value) => {
                require(self.fits(*value, place.ty(types)), "a store does not match its place")
            }
            _ => Ok(()),
        }
    }

    fn owns_result(&self, result: Option<Value>) -> Verdict {
        let leaks = |result| {
            self.program.types.needs_drop(self.function.ty(result)) && !self.function.is_owned(result)
        };
        require(!result.is_some_and(leaks), "a result that needs a drop is not owned")
    }

    /// The types of the first `receivers` arguments are only known at run time.
    fn call(
        &self,
        callee: &Function,
        arguments: &[Argument],
        receivers: usize,
        result: Option<Value>,
    ) -> Verdict {
        let passed = |(argument, &parameter): (&Argument, &Value)| {
            let ty = callee.ty(parameter);
            self.fits(argument.value, ty)
                && (argument.taken == callee.is_owned(parameter) || !self.program.types.needs_drop(ty))
        };
        let matches = arguments.len() == callee.parameters().len()
            && arguments.iter().zip(callee.parameters()).skip(receivers).all(passed)
            && result.map_or(callee.result == TypeId::UNIT, |result| {
                callee.result != TypeId::UNIT && self.fits(result, callee.result)
            });
        require(matches, "a call does not match its signature")?;
        self.owns_result(result)
    }

    /// Whether a value's word is a valid one of type `ty`, as far as types can tell: narrowing leaves no instruction.
    fn fits(&self, value: Value, ty: TypeId) -> bool {
        let types = &self.program.types;
        let actual = self.function.ty(value);
        let implements = |class| {
            let mut targets = self.program.selectors.iter().flat_map(|selector| &selector.targets);
            targets.any(|&(implementer, _)| implementer == types.required(class))
        };
        match (types[types.required(actual)], types[types.required(ty)]) {
            _ if actual == ty => true,
            (Type::Never, _) => !matches!(types[ty], Type::Int | Type::Float | Type::Bool),
            (Type::Ref(_), Type::Ref(_)) => true,
            (Type::Class(_) | Type::Interface(_), Type::Interface(_))
            | (Type::Interface(_), Type::Class(_)) => true,
            // Devirtualising a call leaves a branch for each implementer, even if the receiver's class is plain to see.
            (Type::Class(_), Type::Class(_)) if implements(actual) && implements(ty) => true,
            (Type::Text | Type::Bytes | Type::Json, Type::Text | Type::Bytes | Type::Json) => true,
            (left, right) => left == right && types.passing(types.required(ty)) != Passing::Plain,
        }
    }

    fn terminator(&self, block: BlockId, terminator: &Terminator, mut held: Vec<Value>) -> Verdict {
        let function = self.function;
        let mut consumed = Vec::new();
        terminator.for_each_consumed(function, |value| consumed.push(value));
        self.operands(block, terminator.operands(), &consumed, &held)?;
        Held::leave(function, &mut held, terminator);
        if let Terminator::Return(value) = terminator {
            let matches =
                value.map_or(function.result == TypeId::UNIT, |value| self.fits(value, function.result));
            require(matches, "a return does not match its signature")?;
            let unended = held.iter().any(|&value| function.ty(value) == TypeId::ACCESS);
            require(!unended, "an access does not end")?;
            if !held.is_empty() {
                return Err(format!("an owned value is never consumed: {held:?}"));
            }
        }
        let arguments = if let Terminator::Jump(_, arguments) = terminator { &arguments[..] } else { &[] };
        for target in terminator.successors() {
            let parameters = &function[target].parameters;
            let matches = parameters.len() == arguments.len()
                && arguments
                    .iter()
                    .zip(parameters)
                    .all(|(&argument, &parameter)| self.fits(argument, function.ty(parameter)));
            require(matches, "a jump does not match its target")?;
            let entering = Held::entering(function, held.clone(), target);
            let expected = self.held.at_entry(target);
            if entering != expected {
                return Err(format!("paths that meet hold different values: {entering:?} and {expected:?}"));
            }
        }
        Ok(())
    }
}
