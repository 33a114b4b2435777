//! The interpreter's part of an image. Positions in a routine count instructions, and ranges exclude their end.

use super::Sites;
use super::wire::{Reader, Wire};
use crate::instructions::{Opcode, Operand};
use crate::layout::Word;
use crate::types::TypeId;
use crate::wire_struct;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bytecode<'a> {
    /// How large the register stack should be.
    pub stack_words: u32,
    pub constants: Vec<Constant>,
    pub sites: Sites,
    pub vtables: Vec<Vtable<'a>>,
    pub routines: Vec<Routine>,
    pub main: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// Also a Bool, a tag and nil.
    Int(i64),
    /// The bits of one.
    Float(Word),
    ShortText(Word),
    /// An index into [`Description::texts`](super::Description::texts).
    Text(u32),
}

/// What each class runs for one method of one interface.
#[derive(Clone, Debug, PartialEq)]
pub struct Vtable<'a> {
    pub name: &'a str,
    /// A power of two of them. A class's is at its `TypeId` modulo their number.
    pub slots: Vec<Option<Method>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method {
    pub class: TypeId,
    pub routine: u32,
}

/// One function's code.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Routine {
    pub origin: u32,
    /// They arrive in the first registers.
    pub parameters: u32,
    /// The parameters that it owns, which a call that finds no room on the stack has to release.
    pub taken: Vec<u32>,
    /// With those in which it passes arguments.
    pub registers: u32,
    pub code: Code,
    /// In ascending order.
    pub lines: Vec<Line>,
    /// The drop map.
    pub holds: Vec<Hold>,
    /// In ascending order, and disjoint.
    pub handlers: Vec<Handler>,
}

/// The instructions that can trap come from `site`, from this one until the next entry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub from: u32,
    pub site: u32,
}

/// A trap in this range has to release the word in `register`. A word that is owned twice over has two holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hold {
    pub register: u32,
    pub from: u32,
    pub to: u32,
}

/// A trap in this range goes on at `target`, and keeps what is held there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handler {
    pub from: u32,
    pub to: u32,
    pub target: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    pub opcode: Opcode,
    pub operands: &'a [u32],
}

impl Instruction<'_> {
    /// Each operand with its kind.
    pub fn typed_operands(self) -> impl Iterator<Item = (Operand, u32)> {
        self.operands.iter().enumerate().map(move |(index, &value)| (self.opcode.operand(index), value))
    }
}

/// A sequence of instructions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    /// Each opcode, with where its operands end.
    heads: Vec<(Opcode, u32)>,
    operands: Vec<u32>,
}

impl Code {
    pub fn push(&mut self, opcode: Opcode, operands: &[u32]) {
        self.operands.extend_from_slice(operands);
        self.heads.push((opcode, self.operands.len() as u32));
    }

    pub fn count(&self) -> u32 {
        self.heads.len() as u32
    }

    pub fn opcode(&self, position: u32) -> Option<Opcode> {
        self.heads.get(position as usize).map(|head| head.0)
    }

    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        let mut start = 0;
        self.heads.iter().map(move |&(opcode, end)| {
            let operands = &self.operands[std::mem::replace(&mut start, end as usize)..end as usize];
            Instruction { opcode, operands }
        })
    }
}

/// An instruction is its opcode, the length of its list if it has one, and its operands.
impl Wire<'_> for Code {
    fn write(&self, out: &mut Vec<u8>) {
        self.count().write(out);
        for Instruction { opcode, operands } in self.instructions() {
            (opcode as u32).write(out);
            if opcode.list().is_some() {
                ((operands.len() - opcode.fixed().len()) as u64).write(out);
            }
            operands.iter().for_each(|operand| operand.write(out));
        }
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        let count = reader.count()?;
        let mut code = Self { heads: Vec::with_capacity(count), operands: Vec::with_capacity(3 * count) };
        for _ in 0..count {
            let opcode = Opcode::from_number(reader.read()?)?;
            let listed = if opcode.list().is_some() { reader.count()? } else { 0 };
            for _ in 0..opcode.fixed().len() + listed {
                code.operands.push(reader.read()?);
            }
            code.heads.push((opcode, code.operands.len().try_into().ok()?));
        }
        Some(code)
    }
}

impl Wire<'_> for Constant {
    fn write(&self, out: &mut Vec<u8>) {
        // Each is turned so that the usual values have few significant bits.
        let (kind, bits): (u32, u64) = match *self {
            Self::Int(number) => (0, (number << 1 ^ number >> 63) as u64),
            Self::Float(bits) => (1, bits.swap_bytes()),
            Self::ShortText(word) => (2, word),
            Self::Text(index) => (3, index.into()),
        };
        kind.write(out);
        bits.write(out);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        let (kind, bits): (u32, u64) = (reader.read()?, reader.read()?);
        match kind {
            0 => Some(Self::Int((bits >> 1) as i64 ^ -(bits as i64 & 1))),
            1 => Some(Self::Float(bits.swap_bytes())),
            2 => Some(Self::ShortText(bits)),
            3 => bits.try_into().ok().map(Self::Text),
            _ => None,
        }
    }
}

wire_struct!(Bytecode<'a> { stack_words, constants, sites, vtables, routines, main });
wire_struct!(Vtable<'a> { name, slots });
wire_struct!(Method { class, routine });
wire_struct!(Routine { origin, parameters, taken, registers, code, lines, holds, handlers });
wire_struct!(Line { from, site });
wire_struct!(Hold { register, from, to });
wire_struct!(Handler { from, to, target });
