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
    let (message, help) = match failure {
        Failure::Reported => return,
        Failure::Program(message) => (message, &None),
        Failure::Usage { message, help } => (message, help),
    };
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
    // Rust's own stream takes a closed stdout for one that works.
    let stdout = cfg_select! {
        unix => { std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(std::fs::File::from) }
        _ => { io::Result::Ok(io::stdout()) }
    };
    match stdout.and_then(|mut stdout| stdout.write_all(text.as_ref()).and_then(|()| stdout.flush())) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::io("write to", "stdout".as_ref(), error))
        }
        _ => Ok(()),
    }
}

pub fn lines(lines: impl IntoIterator<Item = String>) -> Outcome<()> {
    print(lines.into_iter().map(|line| line + "\n").collect::<String>())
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

/// "1 asset", "2 assets".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A size for people to read.
pub fn readable_size(bytes: u64) -> String {
    match bytes {
        0..10_000 => counted(bytes as usize, "byte"),
        10_000..10_000_000 => format!("{} KB", (bytes + 500) / 1000),
        _ => format!("{} MB", (bytes + 500_000) / 1_000_000),
    }
}
