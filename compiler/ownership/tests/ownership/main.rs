//! The ownership pass, text in and text out. A line that should be reported ends in a comment with its code: `-- E301`.

mod facts;
mod messages;
mod rules;
mod scale;

use wo_check::typed::{FunctionId, Program};
use wo_ownership::{Facts, Ownership, Variable};
use wo_syntax::diagnostic::Colour;
use wo_syntax::{Arena, Diagnostic, Sources};

/// Follows every program, so that it shifts no line.
const PRELUDE: &str = "
class Box { v: Int, tags: multi Text = [] }
class Link { v: Int, next: ?Link }
@gc class Shelf { items: multi Box }
fn box() -> Box { return Box { v: 1 } }
fn eat(take b: Box) {}
fn look(b: Box) {}
fn both(mut a: Box, mut b: Box) {}
";

struct Analysed {
    sources: Sources,
    program: Program,
    ownership: Ownership,
    diagnostics: Vec<Diagnostic>,
}

fn analyse(text: &str) -> Analysed {
    let sources = Sources::single(&format!("{text}{PRELUDE}"));
    let (arena, mut diagnostics) = (Arena::new(), Vec::new());
    let files = wo_syntax::parse_all(&sources, &arena, &[], &mut diagnostics);
    let program = wo_check::check(&sources, &files, wo_check::Options::default(), &mut diagnostics);
    let ownership = wo_ownership::analyse(&sources, &program, &mut diagnostics);
    wo_syntax::diagnostic::sort(&mut diagnostics);
    Analysed { sources, program, ownership, diagnostics }
}

/// The program gets exactly the diagnostics that it is marked with.
#[track_caller]
fn expect_marks(text: &str) -> Analysed {
    let analysed = analyse(text);
    let marks =
        (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, line.split_once(" -- ")?.1)));
    let reported = analysed.diagnostics.iter().map(|it| (analysed.sources.line(it.span), it.code.number()));
    assert_eq!(reported.collect::<Vec<_>>(), marks.collect::<Vec<_>>(), "\n{}", analysed.rendered());
    analysed
}

impl Analysed {
    fn rendered(&self) -> String {
        self.diagnostics.iter().map(|diagnostic| diagnostic.render(&self.sources, Colour::Plain)).collect()
    }

    fn id(&self, function: &str) -> FunctionId {
        FunctionId::new(self.program.functions.iter().position(|it| it.name == function).unwrap())
    }

    fn facts(&self, function: &str) -> &Facts {
        &self.ownership[self.id(function)]
    }

    fn variable(&self, function: &str, name: &str) -> &Variable {
        let locals = &self.program[self.id(function)].locals;
        &self.facts(function).variables[locals.iter().position(|local| &*local.name == name).unwrap()]
    }
}
