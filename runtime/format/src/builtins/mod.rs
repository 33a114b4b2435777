//! Builtins and library members, as the table in [`table`] defines them.

mod signature;
mod table;

pub use signature::{Mode, Parameter, Pattern, Signature};

/// What a call may do besides changing its `mut` arguments and running out of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Pure,
    Traps,
    /// Reads or changes something outside the program, and may trap.
    World,
}

/// What a target must have for a call to work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    Processes,
    Sockets,
}

macro_rules! define_builtins {
    (expanded { $($expanded:tt)* } called { $($called:tt)* }) => {
        define_builtins!(@rows $($expanded)* $($called)*);
        define_builtins!(@called $($called)*);
    };
    (@rows $($(#[doc = $doc:literal])* $number:literal $name:ident $effect:ident $needs:ident $signature:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        pub enum Builtin {
            $($(#[doc = $doc])* $name = $number,)*
        }

        impl Builtin {
            /// In the table's order, which is that of their numbers.
            pub const ALL: &[Builtin] = &[$(Self::$name,)*];

            pub const fn from_number(number: u16) -> Option<Self> {
                match number {
                    $($number => Some(Self::$name),)*
                    _ => None,
                }
            }

            pub const fn effect(self) -> Effect {
                match self { $(Self::$name => Effect::$effect,)* }
            }

            pub const fn needs(self) -> Needs {
                match self { $(Self::$name => Needs::$needs,)* }
            }

            /// The signature as the table spells it.
            pub const fn declaration(self) -> &'static str {
                match self { $(Self::$name => $signature,)* }
            }

            pub const fn documentation(self) -> &'static str {
                match self { $(Self::$name => concat!($($doc),*).trim_ascii(),)* }
            }
        }
    };
    (@called $($(#[doc = $doc:literal])* $number:literal $name:ident $effect:ident $needs:ident $signature:literal)*) => {
        impl Builtin {
            /// Whether this is a function of the runtime, rather than something that lowering expands.
            pub const fn is_called(self) -> bool {
                matches!(self, $(Self::$name)|*)
            }
        }
    };
}

crate::builtin_table!(define_builtins);

impl Builtin {
    pub fn signature(self) -> &'static Signature {
        use std::sync::OnceLock;
        const NUMBERS: usize = Builtin::ALL[Builtin::ALL.len() - 1] as usize + 1;
        static PARSED: [OnceLock<Signature>; NUMBERS] = [const { OnceLock::new() }; NUMBERS];
        PARSED[self as usize].get_or_init(|| Signature::parse(self.declaration()))
    }

    /// The name with its module: `push`, `fs.read_all`, `$append`.
    pub fn path(self) -> &'static str {
        self.declaration().split('(').next().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_in_order_and_fit_the_calling_convention() {
        assert!(Builtin::ALL.is_sorted());
        assert!(Builtin::ALL.iter().all(|builtin| builtin.signature().parameters.len() <= 4));
    }

    #[test]
    fn signatures_keep_modes_and_nested_types() {
        let set = Builtin::MapSet.signature();
        let modes: Vec<Mode> = set.parameters.iter().map(|parameter| parameter.mode).collect();
        assert_eq!(modes, [Mode::Mut, Mode::Borrow, Mode::Take]);
        assert_eq!(set.parameters[0].ty, Pattern::Map);
        assert_eq!(Builtin::Keys.signature().result, Pattern::List(Box::new(Pattern::Key)));
    }
}
