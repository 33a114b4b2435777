//! Source text to syntax tree, and the diagnostics that every phase reports.
//!
//! The [`lexer`] keeps spans and comments, and the parser always returns a tree. Each file is parsed on its own.

pub mod ast;
pub mod diagnostic;
mod dump;
mod foreign;
pub mod lexer;
mod parser;
pub mod source;

pub use bumpalo::Bump as Arena;
pub use diagnostic::{Code, Diagnostic};
pub use dump::dump;
pub use foreign::foreign_name;

pub use source::{FileId, Sources, Span};

/// A stack on which every phase can recurse to [`ast::MAX_NESTING`]. Only the part that is used costs memory.
pub const STACK_SIZE: usize = if cfg!(debug_assertions) { 256 << 20 } else { 64 << 20 };

/// Parses every file, in order. `flags` are the names for which `#if` holds.
pub fn parse_all<'a>(
    sources: &'a Sources,
    arena: &'a Arena,
    flags: &[String],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<ast::File<'a>> {
    sources.ids().map(|id| parser::parse(id, &sources[id].text, arena, flags, diagnostics)).collect()
}
