//! The codes with which a running program can fail.

macro_rules! trap_codes {
    ($($number:literal $variant:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum TrapCode {
            $($variant = $number,)*
        }

        impl TrapCode {
            pub const ALL: &[TrapCode] = &[$(Self::$variant,)*];

            /// The spelling after `Error.`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

trap_codes! {
    1 Div0 "DIV0"
    2 Borrow "BORROW"
    3 Stack "STACK"
    4 Oom "OOM"
    5 Db "DB"
    6 Bounds "BOUNDS"
    7 Key "KEY"
    8 Explicit "EXPLICIT"
    9 Io "IO"
    12 Shift "SHIFT"
}
