//! Names and types: syntax tree to typed tree.
//!
//! [`check`] gathers the declarations, folds the constants, and then checks each body on its own. A body may depend on
//! what its callees write, which is known only once they have been checked too. So it first assumes that they write
//! nothing, and the few bodies that assumed wrongly are checked again.
//!
//! After an error, the expression or type concerned becomes `NEVER`, which fits anywhere. Checking goes on, and nothing
//! is reported twice.

mod body;
mod declarations;
pub mod dump;
mod fold;
mod library;
mod reach;
pub mod typed;
mod wording;
mod writes;

pub use reach::reachable_builtins;
use wo_syntax::{Diagnostic, Sources, ast};

use crate::declarations::Declarations;
use crate::typed::{FunctionId, FunctionKind, Program};
use crate::writes::Writes;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// A program without `main` is an error.
    pub needs_main: bool,
    /// `test` blocks are checked and kept. Otherwise they are left out.
    pub with_tests: bool,
}

/// Always gives a program. If errors were reported, the functions that they touch are marked `has_errors`.
///
/// It recurses on the tree, so it needs a stack of [`wo_syntax::STACK_SIZE`].
pub fn check<'a>(
    sources: &'a Sources,
    files: &[ast::File<'a>],
    options: Options,
    diagnostics: &mut Vec<Diagnostic>,
) -> Program {
    let mut declarations = Declarations::gather(sources, files, options, diagnostics);
    body::fold_constants(&mut declarations, diagnostics);
    let main = declarations.entry(options, diagnostics);

    let ids = (0..declarations.functions.len()).map(FunctionId::new);
    let (mut bodies, summaries): (Vec<_>, Vec<_>) =
        ids.clone().map(|id| body::check_function(&mut declarations, id, None)).unzip();
    let mut writes = Writes::new(summaries, declarations.method_tables());
    for (id, body) in ids.clone().zip(&mut bodies) {
        if !body.assumptions.iter().all(|assumption| writes.bears_out(assumption)) {
            (*body, _) = body::check_function(&mut declarations, id, Some(&mut writes));
        }
    }
    declarations.report_unused_imports(diagnostics);

    diagnostics.extend(bodies.iter_mut().flat_map(|body| body.diagnostics.drain(..)));
    let functions: Vec<_> = bodies.into_iter().map(|body| body.function).collect();
    Program {
        method_tables: declarations.method_tables(),
        read_only: declarations.read_only,
        types: declarations.types,
        defaults: declarations.defaults,
        tests: ids.filter(|id| functions[id.index()].kind == FunctionKind::Test).collect(),
        functions,
        main,
    }
}
