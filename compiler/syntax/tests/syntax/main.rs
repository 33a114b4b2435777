//! Text in, text out: a program goes in, and its dump or its diagnostics come out.

mod declarations;
mod errors;
mod expressions;
mod literals;
mod rendering;
mod robustness;
mod statements;

use wo_syntax::{Arena, Diagnostic, Sources};

struct Outcome {
    dump: String,
    diagnostics: Vec<Diagnostic>,
    damaged: bool,
    sources: Sources,
}

fn parse_with(text: &str, flags: &[&str]) -> Outcome {
    let (sources, arena, mut diagnostics) = (Sources::single(text), Arena::new(), Vec::new());
    let flags: Vec<String> = flags.iter().map(|&flag| flag.to_owned()).collect();
    let file = wo_syntax::parse_all(&sources, &arena, &flags, &mut diagnostics)[0];
    wo_syntax::diagnostic::sort(&mut diagnostics);
    Outcome { dump: wo_syntax::dump(&file), damaged: file.damaged, diagnostics, sources }
}

fn parse(text: &str) -> Outcome {
    parse_with(text, &[])
}

impl Outcome {
    /// Each diagnostic as `E101@line:column`.
    fn codes(&self) -> String {
        let codes = self.diagnostics.iter().map(|diagnostic| {
            let position = self.sources[diagnostic.span.file].position(diagnostic.span.start);
            format!("{}@{}:{}", diagnostic.code.number(), position.line, position.column)
        });
        codes.collect::<Vec<_>>().join(" ")
    }

    /// The dump on one line, with `;` where it had a line end between statements or members.
    fn flat(&self) -> String {
        let lines: Vec<&str> = self.dump.lines().map(str::trim).collect();
        lines.join("; ").replace("{; ", "{ ").replace("; }", " }").replace(":; ", ": ")
    }
}

#[track_caller]
fn file(text: &str, expected: &str) {
    let outcome = parse(text);
    assert_eq!(outcome.codes(), "", "{text}\n{:#?}", outcome.diagnostics);
    assert_eq!(outcome.flat(), expected);
}

#[track_caller]
fn body(text: &str, expected: &str) {
    file(&format!("fn f() {{\n{text}\n}}"), &format!("fn f() {{ {expected} }}"));
}

#[track_caller]
fn expr(text: &str, expected: &str) {
    body(&format!("let x = {text}"), &format!("let x = {expected}"));
}
