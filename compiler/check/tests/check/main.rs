//! The checker, text in and text out. A line that should be reported ends in a comment with its codes: `-- E201`.

mod declarations;
mod expressions;
mod messages;
mod modules;
mod narrowing;
mod scale;
mod tree;

use wo_check::Options;
use wo_check::typed::Program;
use wo_syntax::{Arena, Diagnostic, Sources};

struct Checked {
    sources: Sources,
    program: Program,
    diagnostics: Vec<Diagnostic>,
}

/// A line `=== path` starts another file. The first is `main.wo`.
fn check(text: &str) -> Checked {
    let mut sources = Sources::default();
    for file in format!("main.wo\n{text}").split("\n=== ") {
        let (path, text) = file.split_once('\n').unwrap();
        sources.add(path, text);
    }
    let mut diagnostics = Vec::new();
    let program = std::thread::scope(|scope| {
        let checker = std::thread::Builder::new().stack_size(wo_syntax::STACK_SIZE);
        let running = checker.spawn_scoped(scope, || {
            let arena = Arena::new();
            let files = wo_syntax::parse_all(&sources, &arena, &[], &mut diagnostics);
            wo_check::check(
                &sources,
                &files,
                Options { needs_main: false, with_tests: true },
                &mut diagnostics,
            )
        });
        running.unwrap().join().unwrap()
    });
    wo_syntax::diagnostic::sort(&mut diagnostics);
    Checked { sources, program, diagnostics }
}

/// The program gets exactly the diagnostics that it is marked with.
#[track_caller]
fn expect_marks(text: &str) -> Checked {
    let checked = check(text);
    let Checked { sources, program, diagnostics } = &checked;
    let mut marked = Vec::new();
    for file in sources.ids() {
        for (line, number) in sources[file].text.lines().zip(1..) {
            let codes = line.split_once(" -- ").map_or("", |(_, codes)| codes);
            marked.extend(codes.split_whitespace().map(|code| (file, number, code)));
        }
    }
    let reported: Vec<_> = diagnostics
        .iter()
        .map(|found| (found.span.file, sources.line(found.span), found.code.number()))
        .collect();
    assert_eq!(reported, marked, "\n{}", rendered(&checked));
    if !wo_syntax::diagnostic::has_errors(diagnostics) {
        assert!(program.functions.iter().all(|function| !function.has_errors));
    }
    checked
}

fn rendered(checked: &Checked) -> String {
    let render =
        |diagnostic: &Diagnostic| diagnostic.render(&checked.sources, wo_syntax::diagnostic::Colour::Plain);
    checked.diagnostics.iter().map(render).collect::<Vec<_>>().join("\n")
}
