//! What `woc` prints. Messages go to stderr, and keep their colour only on a terminal.

use std::io::{self, ErrorKind, Write};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use serde_json::{Value, json};
use wo_syntax::diagnostic::Colour;
use wo_syntax::{Diagnostic, Sources, Span};

use crate::failure::{Failure, Outcome};
use crate::options::MessageFormat;

pub fn diagnostics(diagnostics: &[Diagnostic], sources: &Sources, format: MessageFormat) {
    if diagnostics.is_empty() {
        return;
    }
    let colour = colour();
    let reports = diagnostics.iter().map(|diagnostic| match format {
        MessageFormat::Human => diagnostic.render(sources, colour),
        MessageFormat::Json => to_json(diagnostic, sources).to_string(),
    });
    to_stderr(&reports.map(|report| report + "\n").collect::<String>());
}

pub fn failure(failure: &Failure, format: MessageFormat) {
    let Failure::Usage { message, help } = failure else { return };
    let loud = if colour() == Colour::Ansi { AnsiColor::BrightRed.on_default().bold() } else { Style::new() };
    to_stderr(&match (format, help) {
        (MessageFormat::Json, _) => {
            format!("{}\n", json!({ "severity": "error", "message": message, "help": help.as_slice() }))
        }
        (_, Some(help)) => format!("woc: {loud}error{loud:#}: {message}\n  help: {help}\n"),
        (_, None) => format!("woc: {loud}error{loud:#}: {message}\n"),
    });
}

/// Writes a command's result to stdout. A reader that has gone away is no failure.
pub fn print(text: impl AsRef<[u8]>) -> Outcome<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::io("write to", "stdout".as_ref(), error))
        }
        _ => Ok(()),
    }
}

fn colour() -> Colour {
    if AutoStream::choice(&io::stderr()) == ColorChoice::Never { Colour::Plain } else { Colour::Ansi }
}

fn to_stderr(text: &str) {
    // There is nowhere left to report a failure to.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

fn to_json(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let related = diagnostic.related.iter().map(|related| place(related.span, &related.label, sources));
    let mut object = place(diagnostic.span, &diagnostic.label, sources);
    object["severity"] = json!(diagnostic.code.severity().to_string());
    object["code"] = json!(diagnostic.code.to_string());
    object["message"] = json!(diagnostic.message);
    object["related"] = related.collect();
    object["notes"] = json!(diagnostic.notes);
    object["help"] = json!(diagnostic.help);
    object["rendered"] = json!(diagnostic.render(sources, Colour::Plain));
    object
}

fn place(span: Span, label: &str, sources: &Sources) -> Value {
    let file = &sources[span.file];
    let (start, end) = (file.position(span.start), file.position(span.end));
    json!({
        "file": file.path,
        "line": start.line,
        "column": start.column,
        "end_line": end.line,
        "end_column": end.column,
        "label": label,
    })
}
