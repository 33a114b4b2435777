//! Quotes the program in diagnostics.

use wo_syntax::{Sources, Span};

/// A piece of the program, on one line and short enough for a message.
pub fn excerpt(sources: &Sources, span: Span) -> String {
    const MAX_BYTES: usize = 60;
    let text = sources.text(span);
    let line = text[..text.floor_char_boundary(MAX_BYTES)].lines().next().unwrap_or_default();
    if line.len() < text.len() { format!("{}…", line.trim_end()) } else { line.into() }
}
