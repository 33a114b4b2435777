//! The compiler's phases, called in this process with every verifier on.

use wo_format::Cpu;
use wo_ir::Program;
use wo_syntax::diagnostic::has_errors;
use wo_syntax::{Arena, Diagnostic, Sources};

/// `None` where programs can only be interpreted.
pub const HOST_CPU: Option<Cpu> = cfg_select! {
    target_arch = "x86_64" => { Some(Cpu::X64) }
    target_arch = "aarch64" => { Some(Cpu::Arm64) }
    _ => { None }
};

/// Gives the lowered program if there were no errors, and the diagnostics in any case.
pub fn lower(sources: &Sources) -> (Option<Program>, Vec<Diagnostic>) {
    let (arena, mut diagnostics) = (Arena::new(), Vec::new());
    let files = wo_syntax::parse_all(sources, &arena, &[], &mut diagnostics);
    if files.iter().any(|file| file.damaged) {
        return (None, diagnostics);
    }
    let options = wo_check::Options { needs_main: true, with_tests: false };
    let program = wo_check::check(sources, &files, options, &mut diagnostics);
    let ownership = wo_ownership::analyse(sources, &program, &mut diagnostics);
    ((!has_errors(&diagnostics)).then(|| wo_lower::lower(sources, &program, &ownership)), diagnostics)
}

pub fn optimise(mut program: Program, optimise: bool) -> Program {
    wo_optimise::optimise(&mut program, wo_optimise::Options { optimise, verify: true });
    program
}

pub fn optimise_for_native(mut program: Program) -> Program {
    wo_optimise::optimise_for_native(&mut program, wo_optimise::Options { optimise: true, verify: true });
    program
}

pub fn emit(program: &Program, audit: bool) -> Vec<u8> {
    let image = wo_emit::emit(program, &wo_emit::Options { name: "fuzz", version: "", audit });
    image.unwrap_or_else(|error| panic!("{error}"))
}

pub fn machine_code(program: &Program, cpu: Cpu, audit: bool) -> Vec<u8> {
    let options = wo_native::Options { cpu, audit, verify: cfg!(debug_assertions), listing: false };
    wo_native::compile(program, options).unwrap_or_else(|error| panic!("{error}")).bytes
}

/// Runs a program in this process, and gives its exit status.
pub fn run(image: &[u8], native: Option<&[u8]>, args: Vec<Vec<u8>>) -> i32 {
    let launch = wo_vm::Launch { image, native, args, assets: None };
    wo_vm::run(launch).unwrap_or_else(|error| panic!("an image that was just emitted {error}"))
}
