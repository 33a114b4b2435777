//! An image as text.

use std::fmt::{self, Display, Formatter};

use wo_format::builtins::Builtin;
use wo_format::image::{Bytecode, Constant, Description, Image, ImageError, Instruction, Routine, VERSION};
use wo_format::instructions::Operand;
use wo_format::layout::short_text_length;
use wo_format::types::{Field, Type, TypeId};

/// Longer names and Texts are cut short, and so are deeper chains of inlined calls, so that the text stays in proportion
/// to the image.
const LONGEST_NAME: usize = 60;
const DEEPEST_INLINING: usize = 8;

pub fn disassemble(image: &[u8]) -> Result<String, ImageError> {
    let image = Image::open(image)?;
    Ok(Listing { description: &image.description, bytecode: &image.bytecode()? }.to_string())
}

struct Listing<'a> {
    description: &'a Description<'a>,
    bytecode: &'a Bytecode<'a>,
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Bytecode { constants, stack_words, .. } = self.bytecode;
        writeln!(f, "image version {VERSION}: constants {}, stack {stack_words} words", constants.len())?;
        self.declarations(f)?;
        for (index, vtable) in self.bytecode.vtables.iter().enumerate() {
            writeln!(f, "\nvtable v{index} {}", vtable.name)?;
            for (slot, method) in vtable.slots.iter().enumerate() {
                let Some(method) = method else { continue };
                writeln!(
                    f,
                    "  {slot:4}  {} -> {}",
                    self.type_name(method.class),
                    self.routine_name(method.routine)
                )?;
            }
        }
        (0..).zip(&self.bytecode.routines).try_for_each(|(index, routine)| self.routine(f, index, routine))
    }
}

impl Listing<'_> {
    /// The program's own types. Those that every program has are left out.
    fn declarations(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let types = &self.description.types;
        for (index, &kind) in (0..).zip(types.kinds()).skip(TypeId::TIME_PARTS.index() + 1) {
            let name = |ty| self.type_name(ty);
            let definition = match kind {
                Type::Class(class) => {
                    let class = &types[class];
                    let (marker, slots) = (if class.shared { "@gc " } else { "" }, class.slot_count());
                    format!("{marker}class {}({}), slots {slots}", class.name, self.fields(&class.fields))
                }
                Type::Union(union) => {
                    let variants = types[union].variants.iter();
                    let variants =
                        variants.map(|variant| format!("{}({})", variant.name, self.fields(&variant.fields)));
                    format!("type {} = {}", types[union].name, joined(variants, " | "))
                }
                Type::Interface(interface) => format!("interface {}", types[interface].name),
                Type::List(element) => format!("multi {}", name(element)),
                Type::Map(key, value) => format!("map<{}, {}>", name(key), name(value)),
                _ => continue,
            };
            writeln!(f, "  t{index:<3} {definition}")?;
        }
        Ok(())
    }

    fn fields(&self, fields: &[Field]) -> String {
        joined(fields.iter().map(|field| format!("{}: {}", field.name, self.type_name(field.ty))), ", ")
    }

    /// Containers go by number, since their names can be any length.
    fn type_name(&self, ty: TypeId) -> String {
        let types = &self.description.types;
        match types[types.required(ty)] {
            Type::List(_) | Type::Map(..) | Type::Ref(_) | Type::Cell(_) if ty > TypeId::TIME_PARTS => {
                let mark = if types.required(ty) == ty { "" } else { "?" };
                format!("{mark}t{}", types.required(ty).0)
            }
            _ => shortened(types.name(ty).as_bytes()),
        }
    }

    fn origin_name(&self, origin: u32) -> String {
        let origin = &self.description.origins[origin as usize];
        joined(origin.class.into_iter().chain([origin.name]).map(|name| shortened(name.as_bytes())), ".")
    }

    fn routine_name(&self, routine: u32) -> String {
        format!("f{routine} {}", self.origin_name(self.bytecode.routines[routine as usize].origin))
    }

    fn routine(&self, f: &mut Formatter<'_>, index: u32, routine: &Routine) -> fmt::Result {
        let Routine { parameters, registers, .. } = routine;
        writeln!(
            f,
            "\nfunction {}: parameters {parameters}, registers {registers}",
            self.routine_name(index)
        )?;
        for (position, instruction) in routine.code.instructions().enumerate() {
            writeln!(f, "  {position:4}  {}", self.instruction(instruction).trim_end())?;
        }
        let holds =
            routine.holds.iter().map(|hold| (span(hold.from, hold.to), format!("r{}", hold.register)));
        table(f, "drop map", holds)?;
        let handlers = routine.handlers.iter();
        table(
            f,
            "handlers",
            handlers.map(|entry| (span(entry.from, entry.to), format!("@{}", entry.target))),
        )?;
        table(f, "line table", routine.lines.iter().map(|line| (line.from.to_string(), self.site(line.site))))
    }

    fn site(&self, site: u32) -> String {
        let frames = self.bytecode.sites.frames(site).take(DEEPEST_INLINING);
        joined(
            frames.map(|site| format!("line {} of {}", site.line, self.origin_name(site.origin))),
            ", inlined at ",
        )
    }

    fn instruction(&self, instruction: Instruction) -> String {
        let operands = instruction.typed_operands().map(|(kind, value)| self.operand(kind, value));
        format!("{:<26} {}", instruction.opcode.mnemonic(), joined(operands, ", "))
    }

    fn operand(&self, kind: Operand, value: u32) -> String {
        match kind {
            Operand::In | Operand::Out => format!("r{value}"),
            Operand::Window => format!("r{value}.."),
            Operand::Constant => self.constant(self.bytecode.constants[value as usize]),
            Operand::Target => format!("@{value}"),
            Operand::Number => value.to_string(),
            Operand::Type => self.type_name(TypeId(value)),
            Operand::Routine => self.routine_name(value),
            Operand::Vtable => {
                format!("v{value} {}", shortened(self.bytecode.vtables[value as usize].name.as_bytes()))
            }
            Operand::Builtin => Builtin::from_number(value as u16).map_or("", Builtin::path).into(),
        }
    }

    fn constant(&self, constant: Constant) -> String {
        match constant {
            Constant::Int(number) => format!("#{number}"),
            Constant::Float(bits) => format!("#{:?}", f64::from_bits(bits)),
            Constant::ShortText(word) => {
                let bytes: Vec<u8> =
                    word.to_le_bytes().into_iter().skip(1).take(short_text_length(word)).collect();
                format!("#\"{}\"", shortened(&bytes))
            }
            Constant::Text(text) => format!("#\"{}\"", shortened(self.description.texts[text as usize])),
        }
    }
}

fn table(f: &mut Formatter<'_>, title: &str, rows: impl Iterator<Item = (String, String)>) -> fmt::Result {
    let mut rows = rows.peekable();
    if rows.peek().is_some() {
        writeln!(f, "  {title}")?;
    }
    rows.try_for_each(|(positions, entry)| writeln!(f, "    {positions:<9} {entry}"))
}

/// With both ends included.
fn span(from: u32, to: u32) -> String {
    if from + 1 == to { from.to_string() } else { format!("{from}-{}", to - 1) }
}

fn shortened(bytes: &[u8]) -> String {
    let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_NAME)]);
    format!("{}{}", shown.escape_debug(), if bytes.len() > LONGEST_NAME { "..." } else { "" })
}

fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
