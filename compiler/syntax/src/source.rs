//! The text of a program, and places in it.

use std::ops::{Index, Range};
use std::sync::OnceLock;

/// The largest source file, in bytes. It keeps every offset within a `u32`.
pub const MAX_FILE_SIZE: usize = 256 << 20;

/// A file's position in [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A range of bytes in one file. Spans order by file, then by position. The default is the start of the first file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    /// The smallest span that covers both, which lie in one file.
    pub fn to(self, other: Span) -> Span {
        Span { file: self.file, start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// The empty span just past this one.
    pub fn after(self) -> Span {
        Span { start: self.end, ..self }
    }

    /// The last byte, such as a block's closing brace.
    pub fn last(self) -> Span {
        Span { start: self.end.saturating_sub(1).max(self.start), ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place as an editor shows it. Both numbers start at 1, and the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Debug)]
pub struct SourceFile {
    /// Relative to the project root, with `/` between the parts: `shared/util/text.wo`.
    pub path: String,
    /// The contents, without a byte-order mark.
    pub text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// The module that the file belongs to, which is its directory: `shared/util`, or `""` in the root.
    pub fn module(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(directory, _)| directory)
    }

    /// The line, from 1, that holds the byte at `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line(offset);
        let before = &self.text[self.line_range(line).start..self.text.floor_char_boundary(offset as usize)];
        Position { line, column: before.chars().count() as u32 + 1 }
    }

    /// The bytes of a line, without its line end.
    pub fn line_range(&self, line: u32) -> Range<usize> {
        let starts = self.line_starts();
        let start = starts[line as usize - 1] as usize;
        let end = starts.get(line as usize).map_or(self.text.len(), |&next| next as usize);
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_newlines = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1);
            std::iter::once(0).chain(after_newlines).collect()
        })
    }
}

/// Every file of a program.
#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
}

impl Sources {
    /// A program of one file, `main.wo`.
    pub fn single(text: &str) -> Sources {
        let mut sources = Sources::default();
        sources.add("main.wo", text);
        sources
    }

    pub fn add(&mut self, path: impl Into<String>, text: impl Into<String>) -> FileId {
        const BYTE_ORDER_MARK: char = '\u{feff}';
        let mut text = text.into();
        if text.starts_with(BYTE_ORDER_MARK) {
            text.drain(..BYTE_ORDER_MARK.len_utf8());
        }
        // A file whose lines end in CR alone would otherwise be one long line, or one long comment.
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        self.files.push(SourceFile { path: path.into(), text, line_starts: OnceLock::new() });
        FileId(self.files.len() as u32 - 1)
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    pub fn text(&self, span: Span) -> &str {
        &self[span.file].text[span.range()]
    }

    /// The line, from 1, on which `span` starts.
    pub fn line(&self, span: Span) -> u32 {
        self[span.file].line(span.start)
    }

    /// Where `span` starts, as `file:line:column`.
    pub fn location(&self, span: Span) -> String {
        let file = &self[span.file];
        let Position { line, column } = file.position(span.start);
        format!("{}:{line}:{column}", file.path)
    }
}

impl Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, id: FileId) -> &SourceFile {
        &self.files[id.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_ignore_the_byte_order_mark() {
        let sources = Sources::single("\u{feff}é = 1\r\nx");
        let at = |offset| sources.location(Span::new(FileId(0), offset..offset));
        assert_eq!(
            [at(0), at(3), at(8), at(9)],
            ["main.wo:1:1", "main.wo:1:3", "main.wo:2:1", "main.wo:2:2"]
        );
    }

    #[test]
    fn a_module_is_a_directory() {
        let mut sources = Sources::default();
        let (root, nested) = (sources.add("main.wo", ""), sources.add("shared/util/text.wo", ""));
        assert_eq!([sources[root].module(), sources[nested].module()], ["", "shared/util"]);
    }
}
