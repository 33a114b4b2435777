//! Source text to syntax tree, and the diagnostics that every phase reports.
