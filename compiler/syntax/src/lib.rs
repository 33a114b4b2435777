//! Source text to syntax tree, and the diagnostics that every phase reports.

pub mod ast;
pub mod diagnostic;
pub mod source;

pub use diagnostic::{Code, Diagnostic, Severity};
pub use source::{FileId, SourceFile, Sources, Span};
