//! Reads the diagnostics that `woc` prints, and pairs them with the expected ones.

use std::fmt;

use super::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Severity {
    Error,
    Warning,
}

/// A printed diagnostic, or an expected one, in which a missing part matches anything.
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Option<String>,
    pub place: Option<(String, usize)>,
}

impl Diagnostic {
    pub fn error_anywhere(code: &str) -> Diagnostic {
        Diagnostic { severity: Severity::Error, code: Some(code.to_owned()), place: None }
    }

    /// Reads `file:line:col: error WO-E301: message`.
    fn parse(line: &str) -> Option<Diagnostic> {
        let (head, rest) = line.split_once(" WO-")?;
        let (position, severity) = head.rsplit_once(": ").unwrap_or(("", head));
        let severity = match severity {
            "error" => Severity::Error,
            "warning" => Severity::Warning,
            _ => return None,
        };
        let place = match position.rsplitn(3, ':').collect::<Vec<_>>()[..] {
            [_column, line, file] => Some((file.replace('\\', "/"), line.parse().ok()?)),
            _ => None,
        };
        Some(Diagnostic { severity, code: Some(rest.split_once(": ")?.0.to_owned()), place })
    }

    fn accepts(&self, printed: &Diagnostic) -> bool {
        let same_place = match (&self.place, &printed.place) {
            (None, _) => true,
            (Some((file, line)), Some((path, printed_line))) => path.ends_with(file) && line == printed_line,
            (Some(_), None) => false,
        };
        same_place && self.severity == printed.severity && (self.code.is_none() || self.code == printed.code)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.code.as_deref().unwrap_or("a warning"))?;
        self.place.iter().try_for_each(|(file, line)| write!(out, " at {file}:{line}"))
    }
}

/// Passes when `stderr` holds the expected diagnostics and no others.
pub fn compare(expected: &[Diagnostic], stderr: &str) -> Result {
    let mut printed: Vec<Diagnostic> = stderr.lines().filter_map(Diagnostic::parse).collect();
    let mut faults = Vec::new();
    // Those without a place come first in the list, and must not use up a match that a marked one needs.
    for wanted in expected.iter().rev() {
        match printed.iter().position(|diagnostic| wanted.accepts(diagnostic)) {
            Some(index) => drop(printed.remove(index)),
            None => faults.push(format!("missing {wanted}")),
        }
    }
    faults.extend(printed.iter().map(|diagnostic| format!("unexpected {diagnostic}")));
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ").into()) }
}
