//! The kinds of token, and how they are spelt.

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// It is the first token on its line. Line ends are not tokens, since the parser decides where they count.
    pub starts_line: bool,
    pub start: u32,
    pub end: u32,
}

macro_rules! kinds {
    (
        keywords { $($keyword:ident $word:literal)* }
        others { $($(#[$doc:meta])* $other:ident $description:literal)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($keyword,)*
            $($(#[$doc])* $other,)*
        }

        impl Kind {
            pub(super) fn of_word(word: &str) -> Kind {
                match word {
                    $($word => Kind::$keyword,)*
                    _ => Kind::Name,
                }
            }

            pub fn is_keyword(self) -> bool {
                matches!(self, $(Kind::$keyword)|*)
            }

            /// As a message names it.
            pub fn describe(self) -> &'static str {
                match self {
                    $(Kind::$keyword => concat!("`", $word, "`"),)*
                    $(Kind::$other => $description,)*
                }
            }
        }
    };
}

kinds! {
    keywords {
        And "and"  As "as"  Break "break"  Case "case"  Catch "catch"  Class "class"  Const "const"
        Continue "continue"  Default "default"  Do "do"  Else "else"  False "false"  Fn "fn"  For "for"  If "if"
        In "in"  Interface "interface"  Let "let"  Mut "mut"  Nil "nil"  Not "not"  Or "or"  Pub "pub"
        Return "return"  Switch "switch"  Take "take"  True "true"  Try "try"  Typedef "typedef"  Use "use"
        Using "using"  While "while"
    }
    others {
        Name "a name"
        /// Anything that starts with a digit. The parser reads the value.
        Number "a number"

        /// A Text literal is `TextOpen`, any pieces and holes, and `TextClose`.
        TextOpen "a Text literal"
        TextPiece "text"
        TextClose "the end of the Text literal"
        /// `${`, or `{{` in a backtick literal.
        HoleOpen "`${`"
        HoleClose "`}`"

        OpenParen "`(`"  CloseParen "`)`"  OpenBracket "`[`"  CloseBracket "`]`"  OpenBrace "`{`"  CloseBrace "`}`"
        Comma "`,`"  Colon "`:`"  Semicolon "`;`"  Dot "`.`"  Arrow "`->`"  At "`@`"  Question "`?`"
        Plus "`+`"  Minus "`-`"  Star "`*`"  Slash "`/`"  Percent "`%`"
        Ampersand "`&`"  Bar "`|`"  Caret "`^`"  ShiftLeft "`<<`"  ShiftRight "`>>`"
        Concat "`..`"  Coalesce "`??`"
        Equal "`==`"  NotEqual "`!=`"  Less "`<`"  LessOrEqual "`<=`"  Greater "`>`"  GreaterOrEqual "`>=`"
        Assign "`=`"  PlusAssign "`+=`"  MinusAssign "`-=`"  StarAssign "`*=`"  SlashAssign "`/=`"
        PercentAssign "`%=`"

        /// Text that the lexer has reported.
        Error "an error"
        End "the end of the file"
    }
}

impl Kind {
    /// A name or a keyword: either can name a field.
    pub fn is_word(self) -> bool {
        self == Kind::Name || self.is_keyword()
    }
}
