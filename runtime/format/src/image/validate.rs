//! Checks a decoded image. In one that passes:
//!
//! - every index is in range: of a type, Text, file, origin, site, constant, vtable, routine, builtin or register;
//! - no type contains itself other than through a class, a union or an interface;
//! - every jump and every handler lands on an instruction of its own routine, and no routine runs off its end;
//! - every call's window lies inside the caller's registers, and so do all the arguments of a direct call;
//! - every allocation has the fields of its type.
//!
//! Registers have no types, so nothing here shows that an instruction is given the kind of word that it expects.

use super::{
    Bytecode, Constant, Description, Instruction, LINK_REGISTERS, MAX_REGISTERS, MAX_STACK_WORDS, Main,
    Routine,
};
use crate::builtins::Builtin;
use crate::instructions::{Opcode, Operand};
use crate::types::{Field, Type, TypeId, Types};

/// The rule that is broken.
type Verdict = Result<(), &'static str>;

fn require(holds: bool, rule: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(rule) }
}

fn within<T>(index: u32, table: &[T]) -> bool {
    (index as usize) < table.len()
}

pub fn description(description: &Description) -> Verdict {
    let types = &description.types;
    require(within(TypeId::TIME_PARTS.0, types.kinds()), "a predeclared type is missing")?;
    let sound = (0..).zip(types.kinds()).all(|(index, &kind)| is_sound(types, TypeId(index), kind));
    require(sound, "a type is made of types that it cannot be")?;
    let filed = description.origins.iter().all(|origin| within(origin.file, &description.files));
    require(filed, "a function is in no file")
}

fn is_sound(types: &Types, id: TypeId, kind: Type) -> bool {
    let typed = |fields: &[Field]| fields.iter().all(|field| within(field.ty.0, types.kinds()));
    match kind {
        Type::Optional(inner) => inner < id && !matches!(types[inner], Type::Optional(_)),
        Type::List(inner) | Type::Ref(inner) | Type::Cell(inner) => inner < id,
        Type::Map(key, value) => key < id && value < id,
        Type::Class(class) => {
            let class = &types[class];
            typed(&class.fields) && class.claimed_fields.iter().all(|&field| within(field, &class.fields))
        }
        Type::Union(union) => types[union].variants.iter().all(|variant| typed(&variant.fields)),
        Type::Interface(interface) => {
            types[interface].implementers.iter().all(|class| within(class.0, types.kinds()))
        }
        _ => true,
    }
}

pub fn bytecode(bytecode: &Bytecode, description: &Description) -> Verdict {
    let is_routine = |routine: u32| within(routine, &bytecode.routines);
    require(bytecode.stack_words <= MAX_STACK_WORDS, "it asks for too large a stack")?;
    require(bytecode.sites.are_valid(description.origins.len()), "a line belongs to no function")?;
    for constant in &bytecode.constants {
        if let Constant::Text(text) = *constant {
            require(within(text, &description.texts), "a constant names a Text that is not there")?;
        }
    }
    for vtable in &bytecode.vtables {
        let mut methods = vtable.slots.iter().flatten();
        let known = methods
            .all(|method| is_routine(method.routine) && within(method.class.0, description.types.kinds()));
        require(known && vtable.slots.len().is_power_of_two(), "a vtable is malformed")?;
    }
    let is_main = |main: Main, routine: u32| {
        is_routine(routine) && bytecode.routines[routine as usize].parameters == main.takes_arguments.into()
    };
    let entered =
        description.main.is_none_or(|main| bytecode.main.is_some_and(|routine| is_main(main, routine)));
    require(entered, "main has no code")?;
    bytecode.routines.iter().try_for_each(|routine| RoutineCheck { bytecode, description, routine }.all())
}

struct RoutineCheck<'a> {
    bytecode: &'a Bytecode<'a>,
    description: &'a Description<'a>,
    routine: &'a Routine,
}

impl RoutineCheck<'_> {
    fn all(&self) -> Verdict {
        let Routine { origin, parameters, ref taken, registers, ref code, .. } = *self.routine;
        require(within(origin, &self.description.origins), "some code belongs to no function")?;
        let framed = parameters <= registers && registers <= MAX_REGISTERS;
        require(framed && taken.iter().all(|&taken| taken < parameters), "a function's frame is malformed")?;
        let last = code.opcode(code.count().wrapping_sub(1));
        require(last.is_some_and(Opcode::is_terminator), "a function runs off its end")?;
        code.instructions().try_for_each(|instruction| self.instruction(instruction))?;
        self.tables()
    }

    fn tables(&self) -> Verdict {
        let Routine { registers, code, lines, holds, handlers, .. } = self.routine;
        let is_range = |from: u32, to: u32| from < to && to <= code.count();
        let placed =
            lines.iter().all(|line| line.from < code.count() && within(line.site, &self.bytecode.sites.all));
        require(placed && lines.is_sorted_by_key(|line| line.from), "a line table is malformed")?;
        let held = holds.iter().all(|hold| hold.register < *registers && is_range(hold.from, hold.to));
        require(held, "a drop map is malformed")?;
        let handled = handlers.iter().all(|handler| {
            is_range(handler.from, handler.to) && code.opcode(handler.target) == Some(Opcode::Catch)
        });
        require(
            handled && handlers.is_sorted_by(|left, right| left.to <= right.from),
            "a handler is malformed",
        )
    }

    fn instruction(&self, instruction: Instruction) -> Verdict {
        instruction.typed_operands().try_for_each(|(kind, value)| self.operand(kind, value))?;
        match (instruction.opcode, instruction.operands) {
            (Opcode::Call, &[routine, window, _]) => {
                let parameters = self.bytecode.routines[routine as usize].parameters;
                require(parameters <= self.routine.registers - window, "a call's arguments leave the frame")
            }
            (Opcode::New | Opcode::NewShared, &[_, ty, number, ref fields @ ..]) => {
                let shared = instruction.opcode == Opcode::NewShared;
                let fits = self.field_count(TypeId(ty), number, shared) == Some(fields.len());
                require(fits, "an allocation does not match its type")
            }
            _ => Ok(()),
        }
    }

    /// `number` is how many borrow words a `@gc` object has, or else the variant.
    fn field_count(&self, ty: TypeId, number: u32, shared: bool) -> Option<usize> {
        let types = &self.description.types;
        match types[ty] {
            Type::Class(class)
                if types[class].shared == shared && types[class].claimed_fields.len() == number as usize =>
            {
                Some(types[class].fields.len())
            }
            Type::Union(union) if !shared => Some(types[union].variants.get(number as usize)?.fields.len()),
            _ => None,
        }
    }

    fn operand(&self, kind: Operand, value: u32) -> Verdict {
        let Self { bytecode, description, routine } = self;
        match kind {
            Operand::In | Operand::Out => require(value < routine.registers, "a register is out of range"),
            Operand::Window => {
                require((LINK_REGISTERS..=routine.registers).contains(&value), "a call leaves the frame")
            }
            Operand::Target => require(value < routine.code.count(), "a jump leaves its function"),
            Operand::Constant => require(within(value, &bytecode.constants), "a constant is not there"),
            Operand::Routine => require(within(value, &bytecode.routines), "a function is not there"),
            Operand::Vtable => require(within(value, &bytecode.vtables), "a vtable is not there"),
            Operand::Type => require(within(value, description.types.kinds()), "a type is not there"),
            Operand::Builtin => {
                let builtin = value.try_into().ok().and_then(Builtin::from_number);
                require(builtin.is_some_and(Builtin::is_called), "a builtin is not there")
            }
            Operand::Number => Ok(()),
        }
    }
}
