//! Lays checked bytecode out as the interpreter runs it.

use wo_format::builtins::Builtin;
use wo_format::image::{Bytecode, Constant, Instruction, MAX_BYTES, Routine};
use wo_format::instructions::{Opcode, Operand};
use wo_format::layout::Word;

use super::code::{HEAD_UNITS, Ip, UNIT_BYTES, Unit, units};
use super::dispatch;
use crate::LoadError;

/// The code begins with what `main` returns to: the register for its result, as a call would end, and an `Unreachable`.
const EXIT: usize = 1;
/// Another `Unreachable`, for the slots of vtables that no class has.
const NOWHERE: usize = EXIT + HEAD_UNITS;

/// A program's code: those two, the vtables, and then the routines.
pub struct Program<'a> {
    pub bytecode: Bytecode<'a>,
    code: Vec<Unit>,
    /// The unit at which each instruction starts, for one routine after another.
    starts: Vec<u32>,
    /// Where each routine's are in `starts`.
    firsts: Vec<u32>,
}

/// An instruction, as the image counts them.
#[derive(Clone, Copy)]
pub struct Location {
    pub routine: u32,
    pub position: u32,
}

impl<'a> Program<'a> {
    /// `texts` has the word of each long Text constant.
    pub fn load(bytecode: Bytecode<'a>, texts: &[Word]) -> Result<Self, LoadError> {
        let mut end = NOWHERE + HEAD_UNITS;
        let mut reserve = |units: usize| {
            end = end.saturating_add(units);
            (end - units) as u32
        };
        let vtables: Vec<u32> = bytecode.vtables.iter().map(|vtable| reserve(vtable.slots.len())).collect();
        let (mut starts, mut firsts) = (Vec::new(), Vec::new());
        for routine in &bytecode.routines {
            firsts.push(starts.len() as u32);
            starts.extend(routine.code.instructions().map(|instruction| reserve(size(instruction))));
        }
        if end > MAX_BYTES / UNIT_BYTES {
            return Err(LoadError::TooLarge);
        }
        let mut program = Self { bytecode, code: Vec::new(), starts, firsts };
        let mut writer = Writer { program: &program, texts, vtables, code: Vec::with_capacity(end) };
        writer.all();
        program.code = writer.code;
        Ok(program)
    }

    pub fn routine(&self, location: Location) -> &Routine {
        &self.bytecode.routines[location.routine as usize]
    }

    fn start(&self, Location { routine, position }: Location) -> u32 {
        self.starts[(self.firsts[routine as usize] + position) as usize]
    }

    pub fn ip(&self, location: Location) -> Ip {
        Ip(self.code.as_ptr()).skip(self.start(location) as usize)
    }

    /// Where `main` returns to. Its result goes to register 0 of the frame below its own.
    pub fn exit(&self) -> Ip {
        Ip(self.code.as_ptr()).skip(EXIT)
    }

    /// The instruction that `ip` points into.
    pub fn locate(&self, ip: Ip) -> Option<Location> {
        let unit = (ip.0.addr() - self.code.as_ptr().addr()) / UNIT_BYTES;
        let index = self.starts.partition_point(|&start| start as usize <= unit).checked_sub(1)? as u32;
        let routine = self.firsts.partition_point(|&first| first <= index) - 1;
        Some(Location { routine: routine as u32, position: index - self.firsts[routine] })
    }
}

/// In units.
fn size(instruction: Instruction) -> usize {
    let operands: usize = instruction.typed_operands().map(|(kind, _)| units(kind)).sum();
    HEAD_UNITS + operands + usize::from(instruction.opcode.list().is_some())
}

struct Writer<'a> {
    program: &'a Program<'a>,
    texts: &'a [Word],
    /// The unit at which each starts.
    vtables: Vec<u32>,
    code: Vec<Unit>,
}

impl Writer<'_> {
    fn all(&mut self) {
        let program = self.program;
        self.code.push(0);
        self.head(Opcode::Unreachable);
        self.head(Opcode::Unreachable);
        for vtable in &program.bytecode.vtables {
            let from = self.code.len();
            let entry = |routine| program.start(Location { routine, position: 0 });
            for slot in &vtable.slots {
                self.distance(from, slot.map_or(NOWHERE as u32, |method| entry(method.routine)));
            }
        }
        for (index, routine) in (0..).zip(&program.bytecode.routines) {
            routine.code.instructions().for_each(|instruction| self.instruction(index, instruction));
        }
    }

    fn instruction(&mut self, routine: u32, instruction: Instruction) {
        let (program, from) = (self.program, self.code.len());
        self.head(instruction.opcode);
        let fixed = instruction.opcode.fixed().len();
        for (index, (kind, value)) in instruction.typed_operands().enumerate() {
            match kind {
                Operand::Target => self.distance(from, program.start(Location { routine, position: value })),
                Operand::Routine => {
                    self.distance(from, program.start(Location { routine: value, position: 0 }))
                }
                Operand::Vtable => {
                    self.distance(from, self.vtables[value as usize]);
                    self.code.push(program.bytecode.vtables[value as usize].slots.len() as Unit - 1);
                }
                Operand::Constant => self.word(match program.bytecode.constants[value as usize] {
                    Constant::Int(number) => number as Word,
                    Constant::Float(word) | Constant::ShortText(word) => word,
                    Constant::Text(text) => self.texts[text as usize],
                }),
                Operand::Builtin => {
                    let function = Builtin::from_number(value as u16).and_then(wo_library::function);
                    self.word(function.expect("only builtins that are called are valid") as usize as Word);
                }
                Operand::In | Operand::Out | Operand::Window | Operand::Number | Operand::Type => {
                    self.code.push(value)
                }
            }
            if index + 1 == fixed && instruction.opcode.list().is_some() {
                self.code.push((instruction.operands.len() - fixed) as Unit);
            }
        }
    }

    fn head(&mut self, opcode: Opcode) {
        let head = dispatch::head(opcode) as Word;
        self.code.extend(&[head as Unit, (head >> Unit::BITS) as Unit][..HEAD_UNITS]);
    }

    fn word(&mut self, word: Word) {
        self.code.extend([word as Unit, (word >> Unit::BITS) as Unit]);
    }

    fn distance(&mut self, from: usize, to: u32) {
        self.code.push(to.wrapping_sub(from as u32).wrapping_mul(UNIT_BYTES as u32));
    }
}
