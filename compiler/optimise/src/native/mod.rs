//! Passes that would cost an interpreter more instructions than they save, and so run only ahead of machine code.

mod expose;
mod select;

pub use expose::expose_indexing;
pub use select::form_selects;
