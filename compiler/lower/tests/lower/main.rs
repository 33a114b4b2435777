//! Lowering, text in and Core IR out. Every program here also passes the verifier.

mod costs;
mod snapshots;

use wo_ir::Program;
use wo_syntax::{Arena, Sources};

fn lower(text: &str) -> Program {
    let sources = Sources::single(text);
    let (arena, mut diagnostics) = (Arena::new(), Vec::new());
    let files = wo_syntax::parse_all(&sources, &arena, &[], &mut diagnostics);
    let program = wo_check::check(&sources, &files, wo_check::Options::default(), &mut diagnostics);
    let ownership = wo_ownership::analyse(&sources, &program, &mut diagnostics);
    assert_eq!(diagnostics, []);
    let lowered = wo_lower::lower(&sources, &program, &ownership);
    wo_ir::verify(&lowered).unwrap_or_else(|fault| panic!("{fault}"));
    lowered
}
