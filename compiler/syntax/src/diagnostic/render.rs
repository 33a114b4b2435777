//! A diagnostic as text: the `file:line:col` line, then excerpts, notes and help.

use std::collections::BTreeMap;

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Severity};
use crate::source::{FileId, SourceFile, Sources, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Plain,
    Ansi,
}

/// How many bytes an excerpt extends from a mark. It keeps the cost from growing with the line or the file.
const REACH: u32 = 2_000;

/// An underlined part of an excerpt.
struct Mark<'d> {
    kind: AnnotationKind,
    span: Span,
    label: &'d str,
}

impl Diagnostic {
    /// The whole report, ending in a newline.
    pub fn render(&self, sources: &Sources, colour: Colour) -> String {
        let renderer = if colour == Colour::Ansi { Renderer::styled() } else { Renderer::plain() };
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut excerpts = Vec::new();
        for ((elsewhere, file), marks) in self.marks_by_file() {
            let file = &sources[file];
            // The headline has already named the diagnostic's own file.
            let path = elsewhere.then_some(file.path.as_str());
            let neighbours = marks.chunk_by(|a, b| b.span.start - a.span.start <= REACH);
            excerpts.extend(neighbours.map(|marks| excerpt(file, marks).path(path)));
        }
        let group = Group::with_level(level)
            .elements(excerpts)
            .elements(self.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        format!("{}\n{}\n", self.headline(sources, colour), renderer.render(&[group]))
    }

    /// The first line of the report: `file:line:col: error WO-E301: message`.
    fn headline(&self, sources: &Sources, colour: Colour) -> String {
        let severity = self.code.severity();
        let (loud, bold) = match (colour, severity) {
            (Colour::Plain, _) => (Style::new(), Style::new()),
            (Colour::Ansi, Severity::Error) => {
                (AnsiColor::BrightRed.on_default().bold(), Style::new().bold())
            }
            (Colour::Ansi, Severity::Warning) => (AnsiColor::Yellow.on_default().bold(), Style::new().bold()),
        };
        let (location, code, message) = (sources.location(self.span), self.code, &self.message);
        format!("{location}: {loud}{severity} {code}{loud:#}: {bold}{message}{bold:#}")
    }

    /// Keyed so that the diagnostic's own file comes first.
    fn marks_by_file(&self) -> BTreeMap<(bool, FileId), Vec<Mark<'_>>> {
        let primary = Mark { kind: AnnotationKind::Primary, span: self.span, label: &self.label };
        let related = self.related.iter();
        let related =
            related.map(|it| Mark { kind: AnnotationKind::Context, span: it.span, label: &it.label });
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for mark in std::iter::once(primary).chain(related) {
            files.entry((mark.span.file != self.span.file, mark.span.file)).or_default().push(mark);
        }
        files.values_mut().for_each(|marks| marks.sort_by_key(|mark| mark.span));
        files
    }
}

/// The lines from the first of `marks` to the last.
fn excerpt<'d>(file: &'d SourceFile, marks: &[Mark<'d>]) -> Snippet<'d, Annotation<'d>> {
    let line_at = |offset| file.line_range(file.line(offset));
    let boundary = |offset: u32| file.text.floor_char_boundary(offset as usize);
    let (first, last) = (marks[0].span.start, marks[marks.len() - 1].span.start);
    let start = line_at(first).start.max(boundary(first.saturating_sub(REACH)));
    let end = line_at(last).end.min(boundary(last + REACH)).max(start);
    let annotations = marks.iter().map(|mark| {
        // Something that spans lines is underlined on its first.
        let offset = |at| boundary(at).min(line_at(mark.span.start).end).clamp(start, end) - start;
        let label = Some(mark.label).filter(|label| !label.is_empty());
        mark.kind.span(offset(mark.span.start)..offset(mark.span.end)).label(label)
    });
    Snippet::source(&file.text[start..end]).line_start(file.line(first) as usize).annotations(annotations)
}
