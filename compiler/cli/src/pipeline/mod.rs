//! The compiler's phases, in order.

mod compiled;
mod dumps;
mod test_entry;

use std::{mem, panic, thread};

use wo_check::typed;
use wo_emit::{Limit, LimitError};
use wo_format::image::MAX_REGISTERS;
use wo_syntax::diagnostic::{self, has_errors};
use wo_syntax::{Arena, Code, Diagnostic, Sources, Span};

pub use compiled::{Checked, Compiled};
use dumps::{Dump, Dumps};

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
    /// The app runs the `test` block whose number is its argument.
    Tests,
}

/// Compiles a project, and prints its diagnostics.
pub fn compile(project: &Project, options: &CompileArgs, purpose: Purpose) -> Outcome<Compiled> {
    Pipeline::run(project, options, purpose, |pipeline| {
        let analysed = pipeline.analyse()?;
        pipeline.generate(analysed)
    })
}

/// Prints the diagnostics that [`compile`] would, generating code only if that might find one more.
pub fn check(project: &Project, options: &CompileArgs) -> Outcome<Checked> {
    Pipeline::run(project, options, Purpose::App, |pipeline| {
        let analysed = pipeline.analyse()?;
        if options.dump_dir.is_some() || might_meet_a_limit(&analysed.program) {
            return pipeline.generate(analysed).map(|compiled| compiled.checked);
        }
        // `woc` is about to exit, and freeing the tree node by node would only delay that.
        mem::forget((analysed.program, analysed.ownership));
        Ok(analysed.checked)
    })
}

/// Each expression or local takes a few registers at the very most, and inlining adds only small functions.
fn might_meet_a_limit(program: &typed::Program) -> bool {
    const REGISTERS_PER_NODE: usize = 4;
    let nodes = |function: &typed::Function| function.expr_count as usize + function.locals.len();
    program.functions.iter().any(|function| nodes(function) * REGISTERS_PER_NODE > MAX_REGISTERS as usize)
}

/// A program without errors.
struct Analysed {
    program: typed::Program,
    ownership: wo_ownership::Ownership,
    checked: Checked,
}

struct Pipeline<'p> {
    project: &'p Project,
    options: &'p CompileArgs,
    purpose: Purpose,
    dumps: Dumps<'p>,
    diagnostics: Vec<Diagnostic>,
}

impl<'p> Pipeline<'p> {
    fn run<T: Send>(
        project: &'p Project,
        options: &'p CompileArgs,
        purpose: Purpose,
        phases: impl FnOnce(&mut Self) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        let dumps = Dumps::start(options.dump_dir.as_deref())?;
        let mut pipeline =
            Pipeline { project, options, purpose, dumps, diagnostics: project.undecodable.clone() };
        let result = on_deep_stack(|| phases(&mut pipeline));
        diagnostic::sort(&mut pipeline.diagnostics);
        report::diagnostics(&pipeline.diagnostics, &project.sources, options.message_format);
        result
    }

    /// Each of these phases goes on after the errors of the one before, so that one run reports them all.
    fn analyse(&mut self) -> Outcome<Analysed> {
        self.stop_on_errors()?;
        let (sources, arena) = (&self.project.sources, Arena::new());
        let files = wo_syntax::parse_all(sources, &arena, &self.options.flags, &mut self.diagnostics);
        self.dumps.write(Dump::Ast, || {
            files
                .iter()
                .map(|file| format!("-- {}\n{}", sources[file.id].path, wo_syntax::dump(file)))
                .collect()
        })?;
        if files.iter().any(|file| file.damaged) {
            return Err(Failure::Reported);
        }

        let wanted = wo_check::Options {
            needs_main: self.purpose == Purpose::App,
            with_tests: self.purpose == Purpose::Tests,
        };
        let program = wo_check::check(sources, &files, wanted, &mut self.diagnostics);
        self.dumps.write(Dump::Resolved, || wo_check::dump::resolved(&program, sources))?;
        self.dumps.write(Dump::Typed, || wo_check::dump::typed(&program))?;

        let ownership = wo_ownership::analyse(sources, &program, &mut self.diagnostics);
        self.stop_on_errors()?;
        let reached = wo_check::reachable_builtins(&program);
        let checked = Checked { reached, sources: sources.clone(), options: self.options.clone() };
        Ok(Analysed { program, ownership, checked })
    }

    fn generate(&mut self, Analysed { program, ownership, checked }: Analysed) -> Outcome<Compiled> {
        let Project { name, manifest, sources, .. } = self.project;
        let mut ir = wo_lower::lower(sources, &program, &ownership);
        let tests = if self.purpose == Purpose::Tests { test_entry::install(&mut ir) } else { Vec::new() };
        self.dumps.write(Dump::Ir, || ir.to_string())?;

        wo_optimise::optimise(&mut ir, self.options.optimiser());
        self.dumps.write(Dump::OptimisedIr, || ir.to_string())?;

        let version = manifest.version.as_deref().unwrap_or_default();
        let image = wo_emit::emit(&ir, &wo_emit::Options { name, version, audit: self.options.audit })
            .map_err(|error| {
                self.diagnostics.push(past_a_limit(error, &ir, sources));
                Failure::Reported
            })?;
        self.dumps.write(Dump::Bytecode, || {
            wo_emit::disassemble(&image).expect("an image that was just emitted")
        })?;
        Ok(Compiled { image, tests, checked, ir })
    }

    fn stop_on_errors(&self) -> Outcome<()> {
        if has_errors(&self.diagnostics) { Err(Failure::Reported) } else { Ok(()) }
    }
}

fn past_a_limit(error: LimitError, ir: &wo_ir::Program, sources: &Sources) -> Diagnostic {
    let span = error.place.and_then(|(origin, line)| {
        let file = sources.ids().find(|&file| sources[file].path == ir.origins[origin.index()].file)?;
        Some(Span::new(file, sources[file].line_range(line.max(1))))
    });
    let (code, help) = match error.limit {
        Limit::Registers => (Code::TooManyRegisters, "keep the values in a multi, or split the function"),
        Limit::Size => (Code::Limit, "move large data into assets"),
    };
    Diagnostic::new(code, span.unwrap_or_default(), error.to_string()).help(help)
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
