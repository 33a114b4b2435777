//! The table of diagnostic codes. `woc explain` has an entry for each.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        })
    }
}

macro_rules! codes {
    ($($number:ident $name:ident $title:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code {
            $(#[doc = $title] $name,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$name,)*];

            /// The code without its prefix: `E301`.
            pub fn number(self) -> &'static str {
                match self {
                    $(Code::$name => stringify!($number),)*
                }
            }

            pub fn title(self) -> &'static str {
                match self {
                    $(Code::$name => $title,)*
                }
            }
        }
    };
}

codes! {
    E001 UnknownCharacter     "unknown character",
    E002 BadEscape            "bad escape",
    E003 MisusedDirective     "misused `#if`",
    E004 UnclosedRawText      "unclosed backtick literal",
    E005 NewlineInText        "newline in a Text literal",
    E101 Syntax               "syntax error",
    E103 InlineFunction       "`inline fn`",
    E105 ForeignConstruct     "a construct from another language",
    E201 TypeMismatch         "type mismatch",
    E202 UnknownMember        "unknown field or method",
    E203 ArgumentCount        "wrong argument or payload count",
    E204 UnknownName          "unknown name",
    E205 InterfaceUnsatisfied "interface not satisfied",
    E206 MissingField         "constructor misses a field",
    E207 UnknownClass         "unknown class",
    E208 NotExhaustive        "switch not exhaustive",
    E209 BuiltinArguments     "wrong arguments to a builtin",
    E210 NotImported          "module not imported",
    E211 UntestedOptional     "untested `?T` used as T",
    E212 NilNotAllowed        "nil stored in a T",
    E213 AccessThroughNil     "field or index through an untested `?T`",
    E214 DuplicateAcrossFiles "declared twice across files",
    E215 DuplicateInFile      "declared twice in one file",
    E216 UnknownModule        "unknown module",
    E217 NotPublic            "not `pub`",
    E218 AmbiguousImport      "ambiguous between two imports",
    E219 ReadOnlyField        "`pub(read)` field written from outside",
    E220 ExtensionClash       "extension clashes with a method",
    E223 ShiftOutOfRange      "shift count out of range",
    E225 UnknownType          "unknown type",
    E227 MissingReturn        "missing return",
    E301 UseAfterMove         "use after move",
    E302 MoveWhileBorrowed    "moved or freed while borrowed",
    E303 BorrowConflict       "conflicting borrows",
    E304 BorrowEscapes        "a borrow escapes",
    E305 MoveOutOfPlace       "move out of a field or element",
    E306 WriteToShared        "write through a read-only borrow",
    E307 AssignToAlias        "new value assigned to an alias",
    E401 TooManyRegisters     "function needs too many registers",
    E402 Limit                "past a limit",
    E403 CannotLower          "cannot be compiled",
    E405 BadMain              "missing or bad `main`",
    E406 UnknownLibraryMember "unknown or unavailable library member",
    W202 UnusedImport         "unused import",
    W203 DefaultNotLast       "`default` is not last",
    W204 UnknownAnnotation    "unknown annotation",
    W205 DatabaseStub         "database form without a database",
    W206 IgnoredDeclaration   "ignored declaration",
    W207 IntegerWraps         "integer literal wraps",
    W208 DecrementIsComment   "`x--` is a comment",
    W211 UntestedArgument     "untested `?T` traps if it is nil",
}

impl Code {
    pub fn severity(self) -> Severity {
        if self.number().starts_with('W') { Severity::Warning } else { Severity::Error }
    }

    /// Reads a code as people type it: `WO-E301`, `e301` or `301`.
    pub fn parse(text: &str) -> Option<Code> {
        let text = text.trim().to_ascii_uppercase();
        let text = text.trim_prefix("WO-");
        Code::ALL.iter().copied().find(|code| code.number() == text || &code.number()[1..] == text)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "WO-{}", self.number())
    }
}
