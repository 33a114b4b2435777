//! Compiles every `wo` code block in the README and the manual, and runs those followed by an `output` block.

#[expect(dead_code, reason = "the blocks need only part of what the corpus does")]
mod support;

use std::fs;
use std::path::Path;

use libtest_mimic::Trial;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use walkdir::WalkDir;

use support::Result;
use support::case::{Case, Expectation};
use support::diagnostics::{Diagnostic, Severity};
use support::mode::Mode;

/// `woc explain` prints this page, and its own test checks that each example gives the code it stands under.
const TESTED_ELSEWHERE: &str = "diagnostics.md";

#[derive(Clone)]
struct Block {
    line: usize,
    /// What follows the opening fence, split at commas.
    labels: Vec<String>,
    text: String,
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = WalkDir::new(root.join("docs")).sort_by_file_name().into_iter();
    let pages = manual.map(|entry| entry.expect("the manual can be listed").into_path());
    let pages = pages.filter(|page| !page.ends_with(TESTED_ELSEWHERE));

    let mut trials = Vec::new();
    for page in
        pages.chain([root.join("README.md")]).filter(|page| page.extension().is_some_and(|end| end == "md"))
    {
        let name = page.strip_prefix(root).expect("pages lie in the project").display();
        let blocks =
            code_blocks(&fs::read_to_string(&page).unwrap_or_else(|error| panic!("{name}: {error}")));
        for (index, block) in blocks.iter().enumerate().filter(|(_, block)| block.labels[0] == "wo") {
            let output = blocks.get(index + 1).filter(|next| next.labels[0] == "output").cloned();
            let block = block.clone();
            trials.push(Trial::test(format!("{name}:{}", block.line), move || try_block(&block, output)));
        }
    }
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}

fn code_blocks(page: &str) -> Vec<Block> {
    let (mut blocks, mut open) = (Vec::new(), None);
    for (event, range) in Parser::new(page).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let labels = info.split(',').map(|label| label.trim().to_owned()).collect();
                let line = page[..range.start].matches('\n').count() + 1;
                open = Some(Block { line, labels, text: String::new() });
            }
            Event::Text(text) => open.iter_mut().for_each(|block| block.text.push_str(&text)),
            Event::End(TagEnd::CodeBlock) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}

fn try_block(block: &Block, output: Option<Block>) -> Result {
    let project = tempfile::tempdir()?;
    let folder = project.path().join("example");
    write_project(&folder, &block.text)?;

    let diagnostics =
        block.labels[1..].iter().map(|label| expected_diagnostic(label)).collect::<Result<_>>()?;
    let mut case = Case { name: String::new(), folder, expect: Expectation::default(), diagnostics };
    Mode::Check.try_case(&case)?;
    let Some(output) = output else { return Ok(()) };
    case.expect.stdout = output.text;
    Mode::on_host().iter().try_for_each(|mode| mode.try_case(&case))
}

/// A line `-- file: PATH` starts another file. A block without an entry point gets an empty one.
fn write_project(folder: &Path, text: &str) -> Result {
    let mut parts = text.split("-- file: ");
    let mut files = vec![("main.wo", parts.next().unwrap_or_default())];
    files.extend(parts.filter_map(|part| part.split_once('\n')));
    if !text.contains("fn main") {
        files.push(("entry.wo", "fn main() {}\n"));
    }
    for (name, source) in files {
        let path = folder.join(name.trim());
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, source)?;
    }
    Ok(())
}

fn expected_diagnostic(label: &str) -> Result<Diagnostic> {
    match label.split_once('=') {
        Some(("error", code)) => Ok(Diagnostic::error_anywhere(code)),
        Some(("warning", code)) => {
            Ok(Diagnostic { severity: Severity::Warning, ..Diagnostic::error_anywhere(code) })
        }
        _ => Err(format!("unknown label `{label}`: write `error=CODE` or `warning=CODE`").into()),
    }
}
