//! Words from other languages, and what to write instead.
//!
//! None is reserved, so they are looked up only once something has gone wrong.

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

/// The diagnostic for an undeclared name that means something in another language, such as `super` or `cast`.
pub fn foreign_name(word: &str, span: Span) -> Option<Diagnostic> {
    let instead = match word {
        "extends" | "inherits" => {
            "there is no inheritance: keep the other class in a field, or share an `interface`"
        }
        "implements" | "impl" => "remove it: a class satisfies an interface by having its methods",
        "super" => "there is no inheritance: keep the other class in a field, and call `self.field.method()`",
        "override" | "virtual" => {
            "write a plain `fn`: a call through an `interface` picks the object's own method"
        }
        "abstract" => "declare an `interface` with the methods that every class must have",
        "final" | "sealed" => "remove it: no class can be extended",
        "public" => "write `pub`",
        "private" | "protected" => {
            "remove it, or write `pub(read)` on a field that only its class may assign"
        }
        "cast" => "convert with `float(n)`, `trunc(x)`, `parse_int(t)` or `\"${x}\"`",
        "instanceof" | "is" | "typeof" => "make the cases a union, and `switch` on it",
        "new" => "build an object with `Name { field: value }`",
        "this" => "write `self`",
        _ => return None,
    };
    Some(not_in_the_language(Code::ForeignConstruct, word, span).help(instead))
}

/// The same for a word at which parsing failed, which may also be another language's spelling of something here.
pub(crate) fn foreign_syntax(word: &str, span: Span) -> Option<Diagnostic> {
    let instead = match word {
        "var" | "val" | "auto" | "local" => "declare a local with `let`; any local can be reassigned",
        "func" | "function" | "def" | "fun" => "declare a function with `fn`",
        "struct" => "write `class Name { … }`",
        "enum" => "write `type Name = A | B`",
        "trait" | "protocol" => "write `interface Name { … }`",
        "import" | "require" | "include" => "import a module with `use name`",
        "package" | "module" | "namespace" => "remove it: a directory is a module",
        "export" => "write `pub`",
        "elif" | "elsif" | "elseif" => "write `else if`",
        "match" => "write `switch value { case A: … }`",
        "loop" => "write `while true { … }`",
        "foreach" => "write `for item in items { … }`",
        "throw" | "raise" => "write `abort(\"why\")`",
        "finally" | "defer" => "remove it: what a scope owns is freed on every path",
        _ => return foreign_name(word, span),
    };
    Some(not_in_the_language(Code::Syntax, word, span).help(instead))
}

fn not_in_the_language(code: Code, word: &str, span: Span) -> Diagnostic {
    Diagnostic::new(code, span, format!("`{word}` is not part of the language"))
}
