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
        let excerpts = self.marks_by_file().into_iter().map(|((elsewhere, file), marks)| {
            let file = &sources[file];
            // The headline has already named the diagnostic's own file.
            excerpt(file, &marks).path(elsewhere.then_some(file.path.as_str()))
        });
        let group = Group::with_level(level)
            .elements(excerpts)
            .elements(self.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        format!("{}\n{}\n", self.headline(sources, colour), renderer.render(&[group]))
    }

    /// The first line of the report: `file:line:col: error WO-E301: message`.
    pub fn headline(&self, sources: &Sources, colour: Colour) -> String {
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
        files
    }
}

/// Only the lines from the first mark to the last are handed over, so that the cost does not grow with the file.
fn excerpt<'d>(file: &'d SourceFile, marks: &[Mark<'d>]) -> Snippet<'d, Annotation<'d>> {
    let lines = marks.iter().map(|mark| file.line(mark.span.start));
    let (first, last) = (lines.clone().min().unwrap_or(1), lines.max().unwrap_or(1));
    let shown = file.line_range(first).start..file.line_range(last).end;
    let annotations = marks.iter().map(|mark| {
        // Something that spans lines is underlined on its first.
        let line_end = file.line_range(file.line(mark.span.start)).end;
        let offset = |at: u32| file.text.floor_char_boundary(line_end.min(at as usize)) - shown.start;
        let label = Some(mark.label).filter(|label| !label.is_empty());
        mark.kind.span(offset(mark.span.start)..offset(mark.span.end)).label(label)
    });
    Snippet::source(&file.text[shown.clone()]).line_start(first as usize).annotations(annotations)
}
