//! The interpreter's instructions, as the table in [`table`] defines them.

mod table;

/// What an operand's number stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A register that is read.
    In,
    /// A register that is written, after every `In` has been read and only if the instruction does not trap.
    Out,
    /// An entry of the constant pool.
    Constant,
    /// An instruction of the same routine.
    Target,
    /// Itself: a variant, a shift, or how many words into an object a slot lies.
    Number,
    Type,
    Routine,
    Vtable,
    Builtin,
    /// The caller's register that becomes the callee's first.
    Window,
}

macro_rules! define_opcodes {
    ($(
        $(#[doc = $doc:literal])*
        $number:literal $name:ident $handler:ident($($operand:ident: $kind:ident),* $(; $list:ident: $item:ident)?)
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Opcode {
            $($(#[doc = $doc])* $name = $number,)*
        }

        impl Opcode {
            /// In the table's order, which is that of their numbers.
            pub const ALL: &[Opcode] = &[$(Self::$name,)*];

            pub const fn from_number(number: u32) -> Option<Self> {
                match number {
                    $($number => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// The operands that it always has.
            pub const fn fixed(self) -> &'static [Operand] {
                match self { $(Self::$name => &[$(Operand::$kind),*],)* }
            }

            /// The kind of the operands that may follow those, in any number.
            pub const fn list(self) -> Option<Operand> {
                match self {
                    $($(Self::$name => Some(Operand::$item),)?)*
                    _ => None,
                }
            }

            /// The names by which [`Self::documentation`] speaks of the operands. A list's comes last.
            pub const fn operand_names(self) -> &'static [&'static str] {
                match self { $(Self::$name => &[$(stringify!($operand),)* $(stringify!($list))?],)* }
            }

            pub const fn documentation(self) -> &'static str {
                match self { $(Self::$name => concat!($($doc),*).trim_ascii(),)* }
            }
        }
    };
}

crate::instruction_table!(define_opcodes);

impl Opcode {
    /// The kind of the operand at `index`.
    pub fn operand(self, index: usize) -> Operand {
        self.fixed().get(index).copied().or(self.list()).unwrap_or(Operand::Number)
    }

    /// Whether it never goes on to the instruction after it.
    pub const fn is_terminator(self) -> bool {
        use Opcode::*;
        matches!(self, Jump | Switch | SwitchTag | Return | ReturnConstant | ReturnNothing | Unreachable)
    }

    /// As the disassembly spells it: `JUMP_IF_LESS`.
    pub fn mnemonic(self) -> String {
        let mut mnemonic = String::new();
        for letter in format!("{self:?}").chars() {
            if letter.is_ascii_uppercase() && !mnemonic.is_empty() {
                mnemonic.push('_');
            }
            mnemonic.push(letter.to_ascii_uppercase());
        }
        mnemonic
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_in_order_and_documented() {
        assert!(Opcode::ALL.is_sorted_by_key(|&opcode| opcode as u8));
        assert!(Opcode::ALL.iter().all(|opcode| !opcode.documentation().is_empty()));
    }

    #[test]
    fn a_list_repeats_its_kind() {
        let kinds = [0, 1, 2, 3, 4].map(|index| Opcode::New.operand(index));
        assert_eq!(kinds, [Operand::Out, Operand::Type, Operand::Number, Operand::In, Operand::In]);
    }

    #[test]
    fn the_manual_has_every_row() {
        let row = |&opcode: &Opcode| {
            let spelt = format!("{} {}", opcode.mnemonic(), opcode.operand_names().join(", "));
            let (list, does) = (if opcode.list().is_some() { "…" } else { "" }, opcode.documentation());
            format!("| {} | `{}{list}` | {} |\n", opcode as u8, spelt.trim_end(), does.replace('|', "\\|"))
        };
        let table: String = Opcode::ALL.iter().map(row).collect();
        let manual = include_str!("../../../../docs/bytecode.md");
        assert!(
            manual.contains(&format!("|---|\n{table}\n")),
            "docs/bytecode.md should have these rows:\n{table}"
        );
    }

    #[test]
    fn mnemonics_are_in_capitals() {
        assert_eq!(Opcode::DbStub.mnemonic(), "DB_STUB");
    }
}
