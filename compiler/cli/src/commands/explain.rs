//! `woc explain`, which reads from the manual's own page, so that the two cannot differ.

use std::process::ExitCode;

use wo_syntax::Code;

use crate::failure::{Failure, Outcome};
use crate::report;

const PAGE: &str = include_str!("../../../../docs/diagnostics.md");

#[derive(clap::Args)]
pub struct Args {
    /// A code such as WO-E301 or E301; without one, every code is listed
    code: Option<String>,
}

pub fn run(args: Args) -> Outcome {
    let text = match args.code {
        None => Code::ALL.iter().map(|code| format!("{code}  {}\n", code.title())).collect(),
        Some(typed) => Code::parse(&typed).and_then(explanation).ok_or_else(|| {
            Failure::new(format!("unknown diagnostic code `{typed}`")).help("`woc explain` lists them all")
        })?,
    };
    report::print(text)?;
    Ok(ExitCode::SUCCESS)
}

/// The code's section, with its examples indented rather than fenced.
fn explanation(code: Code) -> Option<String> {
    let section = PAGE.split("\n## ").find(|section| section.starts_with(&code.to_string()))?;
    let mut text = String::new();
    let mut in_example = false;
    for line in section.lines() {
        if line.starts_with("```") {
            in_example = !in_example;
            continue;
        }
        let indent = if in_example && !line.is_empty() { "    " } else { "" };
        text.extend([indent, line, "\n"]);
    }
    Some(text)
}
