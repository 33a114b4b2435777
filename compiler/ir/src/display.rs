//! Core IR as text, for `--dump-dir`, snapshots and the verifier's messages.

use std::fmt::{self, Display, Formatter};

use wo_format::layout;
use wo_format::types::{Type, TypeId};

use crate::{
    Argument, Block, FieldId, Function, FunctionId, Inst, Op, Place, Program, Terminator, Value, ValueKind,
};

impl Display for Program {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for selector in &self.selectors {
            let targets = selector.targets.iter().map(|&(_, target)| self.function_name(target));
            writeln!(out, "method {}: {}\n", selector.name, list(targets))?;
        }
        self.functions.iter().try_for_each(|function| writeln!(out, "{}", self.show(function)))
    }
}

impl Program {
    pub fn function_name(&self, function: FunctionId) -> String {
        self.qualified_name(&self.functions[function.index()])
    }

    fn qualified_name(&self, function: &Function) -> String {
        let origin = &self.origins[function.origin.index()];
        origin.class.as_ref().map_or_else(|| origin.name.clone(), |class| format!("{class}.{}", origin.name))
    }

    pub fn show<'a>(&'a self, function: &'a Function) -> impl Display + 'a {
        Printer { program: self, function }
    }
}

pub(crate) struct Printer<'a> {
    pub program: &'a Program,
    pub function: &'a Function,
}

impl Display for Printer<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { program, function } = self;
        write!(out, "fn {}({})", program.qualified_name(function), self.parameters(&function.blocks[0]))?;
        if function.result != TypeId::UNIT {
            write!(out, " -> {}", program.types.name(function.result))?;
        }
        writeln!(out)?;
        for (index, block) in function.blocks.iter().enumerate() {
            if index > 0 {
                let parameters = if block.parameters.is_empty() {
                    String::new()
                } else {
                    format!("({})", self.parameters(block))
                };
                let handler = block.handler.map_or_default(|handler| format!(" catch b{}", handler.0));
                writeln!(out, "b{index}{parameters}{handler}:")?;
            }
            block.insts.iter().try_for_each(|inst| writeln!(out, "  {}", self.inst(inst)))?;
            writeln!(out, "  {}", self.terminator(&block.terminator))?;
        }
        Ok(())
    }
}

impl Printer<'_> {
    fn parameters(&self, block: &Block) -> String {
        list(block.parameters.iter().map(|&parameter| self.definition(parameter)))
    }

    fn definition(&self, value: Value) -> String {
        let owned = if self.function.is_owned(value) { "own " } else { "" };
        format!("v{}: {owned}{}", value.0, self.program.types.name(self.function.ty(value)))
    }

    pub fn value(&self, value: Value) -> String {
        let quoted = |bytes: &[u8]| format!("\"{}\"", bytes.escape_ascii());
        match (self.function.kind(value), self.program.types[self.function.ty(value)]) {
            (ValueKind::View | ValueKind::Owned, _) => format!("v{}", value.0),
            (ValueKind::Text(text), _) => quoted(self.program.texts.get(text)),
            (ValueKind::Constant(word), Type::Int) => (word as i64).to_string(),
            (ValueKind::Constant(word), Type::Float) => format!("{:?}", f64::from_bits(word)),
            (ValueKind::Constant(word), Type::Bool) => (word != 0).to_string(),
            (ValueKind::Constant(word), Type::Text | Type::Bytes) if word != layout::NIL => {
                quoted(&word.to_le_bytes()[1..=layout::short_text_length(word)])
            }
            (ValueKind::Constant(word), kind) if word != layout::NIL || matches!(kind, Type::Union(_)) => {
                format!("#{word}")
            }
            (ValueKind::Constant(_), _) => "nil".into(),
        }
    }

    fn values(&self, values: &[Value]) -> String {
        list(values.iter().map(|&value| self.value(value)))
    }

    fn arguments(&self, arguments: &[Argument]) -> String {
        list(arguments.iter().map(|argument| {
            format!("{}{}", if argument.taken { "move " } else { "" }, self.value(argument.value))
        }))
    }

    fn field(&self, object: Value, field: FieldId) -> String {
        let name = &self.program.types.fields(field.owner, field.variant)[field.index as usize].name;
        format!("{}.{name}", self.value(object))
    }

    fn place(&self, place: Place) -> String {
        match place {
            Place::Field { object, field } => self.field(object, field),
            Place::Element { list: base, index, .. } | Place::Item { items: base, index, .. } => {
                format!("{}[{}]", self.value(base), self.value(index))
            }
            Place::Cell { cell: base, .. } | Place::Ref { address: base, .. } => {
                format!("*{}", self.value(base))
            }
        }
    }

    fn allocation(&self, ty: TypeId, variant: u32, fields: &[Value]) -> String {
        let types = &self.program.types;
        let (variant, slots) = match types[ty] {
            Type::Union(union) => {
                (format!(".{}", types[union].variants[variant as usize].name), fields.len() as u32)
            }
            _ => (String::new(), types.class(ty).map_or(0, |class| class.slot_count())),
        };
        format!("new {}{variant}({}) slots={slots}", types.name(ty), self.values(fields))
    }

    pub fn inst(&self, inst: &Inst) -> String {
        let mut operands = Vec::new();
        inst.op.for_each_operand(|operand| operands.push(operand));
        let operands = self.values(&operands);
        let op = match &inst.op {
            Op::Unary(op, _) => format!("{} {operands}", mnemonic(op)),
            Op::Binary(op, ..) => format!("{} {operands}", mnemonic(op)),
            Op::New { ty, variant, fields } => self.allocation(*ty, *variant, fields),
            Op::Peek(place)
            | Op::Borrow(place)
            | Op::Mutate(place)
            | Op::Load(place)
            | Op::Take(place)
            | Op::AddressOf(place) => {
                format!("{} {}", mnemonic(&inst.op), self.place(*place))
            }
            Op::Store(place, value) => format!("store {}, {}", self.place(*place), self.value(*value)),
            Op::Claim(mode, object, field) | Op::Probe(mode, object, field) => {
                format!("{} {} {}", mnemonic(&inst.op), mnemonic(mode), self.field(*object, *field))
            }
            Op::Call(callee, arguments) => {
                format!("call {}({})", self.program.function_name(*callee), self.arguments(arguments))
            }
            Op::CallMethod(selector, arguments) => {
                format!(
                    "call_method {}({})",
                    self.program.selectors[selector.index()].name,
                    self.arguments(arguments)
                )
            }
            Op::Builtin(builtin, arguments) => format!("{}({})", builtin.path(), self.arguments(arguments)),
            op => format!("{} {operands}", mnemonic(op)),
        };
        inst.result.map_or_else(|| op.clone(), |result| format!("{} = {op}", self.definition(result)))
    }

    pub fn terminator(&self, terminator: &Terminator) -> String {
        match terminator {
            Terminator::Jump(target, arguments) if arguments.is_empty() => format!("jump b{}", target.0),
            Terminator::Jump(target, arguments) => format!("jump b{}({})", target.0, self.values(arguments)),
            Terminator::Branch { condition, then, otherwise } => {
                format!("branch {}, b{}, b{}", self.value(*condition), then.0, otherwise.0)
            }
            Terminator::Switch { value, cases, default } => {
                let cases = list(cases.iter().map(|(label, target)| format!("{label}: b{}", target.0)));
                format!("switch {}, {cases}, default: b{}", self.value(*value), default.0)
            }
            Terminator::Try { body, handler } => format!("try b{} catch b{}", body.0, handler.0),
            Terminator::Return(Some(value)) => format!("return {}", self.value(*value)),
            Terminator::Return(None) => "return".into(),
            Terminator::Unreachable => "unreachable".into(),
        }
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// A variant's name in snake case, so that no second table of names has to be kept in step.
fn mnemonic(variant: &impl fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars().take_while(char::is_ascii_alphanumeric) {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
