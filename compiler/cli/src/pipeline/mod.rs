//! The compiler's phases, in order.

mod compiled;

use std::{fs, panic, thread};

use wo_syntax::diagnostic::{self, has_errors};
use wo_syntax::{Arena, Diagnostic};

pub use compiled::Compiled;

use crate::failure::{Failure, Outcome};
use crate::options::CompileArgs;
use crate::project::Project;
use crate::report;

/// What the result is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// `main` is required.
    App,
    /// `main` is optional.
    Image,
    /// The `test` blocks are compiled, and `main` is optional.
    Tests,
}

/// Compiles a project, and prints its diagnostics.
pub fn compile(project: &Project, options: &CompileArgs, purpose: Purpose) -> Outcome<Compiled> {
    Pipeline::run(project, options, purpose, |pipeline| {
        pipeline.parse(&Arena::new())?;
        Err(Failure::new("the phases after parsing are not connected yet"))
    })
}

/// Prints the diagnostics that [`compile`] would.
pub fn check(project: &Project, options: &CompileArgs) -> Outcome<()> {
    Pipeline::run(project, options, Purpose::App, |pipeline| pipeline.parse(&Arena::new()).map(drop))
}

struct Pipeline<'p> {
    project: &'p Project,
    options: &'p CompileArgs,
    diagnostics: Vec<Diagnostic>,
}

impl<'p> Pipeline<'p> {
    fn run<T: Send>(
        project: &'p Project,
        options: &'p CompileArgs,
        _purpose: Purpose,
        phases: impl FnOnce(&mut Self) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        let mut pipeline = Pipeline { project, options, diagnostics: project.undecodable.clone() };
        let result = on_deep_stack(|| pipeline.stop_on_errors().and_then(|()| phases(&mut pipeline)));
        diagnostic::sort(&mut pipeline.diagnostics);
        report::diagnostics(&pipeline.diagnostics, &project.sources, options.message_format);
        pipeline.stop_on_errors().and(result)
    }

    fn parse<'a>(&mut self, arena: &'a Arena) -> Outcome<Vec<wo_syntax::ast::File<'a>>>
    where
        'p: 'a,
    {
        let sources = &self.project.sources;
        let files = wo_syntax::parse_all(sources, arena, &self.options.flags, &mut self.diagnostics);
        self.dump("ast.txt", || {
            files
                .iter()
                .map(|file| format!("-- {}\n{}", sources[file.id].path, wo_syntax::dump(file)))
                .collect()
        })?;
        if files.iter().any(|file| file.damaged) { Err(Failure::Reported) } else { Ok(files) }
    }

    fn stop_on_errors(&self) -> Outcome<()> {
        if has_errors(&self.diagnostics) { Err(Failure::Reported) } else { Ok(()) }
    }

    fn dump(&self, name: &str, contents: impl FnOnce() -> String) -> Outcome<()> {
        let Some(directory) = &self.options.dump_dir else { return Ok(()) };
        let path = directory.join(name);
        fs::create_dir_all(directory)
            .and_then(|()| fs::write(&path, contents()))
            .map_err(|error| Failure::io("write", &path, error))
    }
}

/// The phases recurse on the tree, which may nest deeper than the main thread's stack allows.
fn on_deep_stack<T: Send>(work: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
    thread::scope(|scope| {
        let compiler = thread::Builder::new().name("compiler".into()).stack_size(wo_syntax::STACK_SIZE);
        let running = compiler
            .spawn_scoped(scope, work)
            .map_err(|error| Failure::new(format!("cannot start the compiler's thread: {error}")))?;
        running.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}
