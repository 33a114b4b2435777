//! Runs one source in every mode, in a child process, and judges what that printed.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use wo_ir::Program;
use wo_syntax::Sources;

use super::places::WRONG_VALUE;
use super::repair;
use super::sabotage::Sabotage;
use crate::child::{self, Ending, OUTPUT, SECONDS};
use crate::compiler::{self, HOST_CPU};

/// Starts a line that says what the child is about to do. No program prints it.
const STAGE: &str = "\u{1}stage ";
const REFERENCE: &str = "unoptimised bytecode";
const COMPILING: &str = "the compiler";
const TOO_SLOW: &str = "too slow to compare";
/// All modes run under one cap on time and one on output, so the first may use only part of each.
const SHARES: u64 = 8;

#[derive(Clone, Copy, clap::Args)]
pub struct Options {
    /// Plant a fault in the compiler's output
    #[arg(long)]
    pub sabotage: Option<Sabotage>,
    /// Compare only the bytecode, which takes a third of the time
    #[arg(long)]
    pub no_native: bool,
}

pub enum Verdict {
    Agreed,
    /// It has no `main` left, or even unoptimised it takes too much time, memory or output.
    Unusable,
    /// `kind` stays the same while the program shrinks.
    Failed {
        kind: String,
        detail: String,
    },
}

/// The child's side. It keeps the file up to date, so that a crash leaves there the source that caused it.
pub fn run_all(path: &Path, Options { sabotage, no_native }: Options) {
    let start = Instant::now();
    println!("{STAGE}{COMPILING}");
    let Some(lowered) = repair_and_lower(path) else { return };
    let finish = |mut program: Program, is_optimised| {
        program = compiler::optimise(program, is_optimised);
        sabotage.inspect(|sabotage| sabotage.plant(&mut program, is_optimised));
        program
    };
    let run = |mode: &str, image: &[u8], native: Option<&[u8]>| {
        println!("{STAGE}{mode}");
        let status = compiler::run(image, native, Vec::new());
        println!("status {status}\n{STAGE}{COMPILING}");
    };
    let reference = compiler::emit(&finish(lowered.clone(), false), true);
    // There is no point in waiting for a program that has used up its share.
    child::set_caps(child::time_spent(start).as_secs() + SECONDS.div_ceil(SHARES));
    run(REFERENCE, &reference, None);
    child::set_caps(SECONDS);
    if child::time_spent(start) > Duration::from_secs(SECONDS) / SHARES as u32 {
        return println!("{STAGE}{TOO_SLOW}");
    }
    let optimised = finish(lowered, true);
    let [audited, pooled] = [true, false].map(|audit| compiler::emit(&optimised, audit));
    run("audited bytecode", &audited, None);
    run("bytecode", &pooled, None);
    if let Some(cpu) = HOST_CPU.filter(|_| !no_native) {
        let program = compiler::optimise_for_native(optimised);
        run("audited native code", &audited, Some(&compiler::machine_code(&program, cpu, true)));
        // Last, because it ends the process at an uncaught trap.
        run("native code", &pooled, Some(&compiler::machine_code(&program, cpu, false)));
    }
}

fn repair_and_lower(path: &Path) -> Option<Program> {
    let mut source = fs::read_to_string(path).expect("a readable source");
    loop {
        let (lowered, mut diagnostics) = compiler::lower(&Sources::single(&source));
        if lowered.is_some() || !source.contains("fn main(") {
            return lowered;
        }
        diagnostics.retain(|diagnostic| diagnostic.is_error());
        diagnostics.iter().for_each(|error| println!("refused {}: {}", error.code, error.message));
        source = repair::without_refused(&source, &diagnostics);
        fs::write(path, &source).expect("a writable source");
    }
}

pub fn judge(ending: &Ending) -> Verdict {
    let mut output = ending.output.clone();
    if ending.status.code() == Some(1) {
        output += "status 1\n";
    }
    let stages: Vec<(&str, &str)> =
        output.split(STAGE).skip(1).filter_map(|stage| stage.split_once('\n')).collect();
    let (last, last_words) = stages.last().copied().unwrap_or_default();
    let runs: Vec<_> = stages.iter().filter(|(stage, _)| *stage != COMPILING).collect();
    let failed = |kind: String, detail: &str| Verdict::Failed { kind, detail: detail.into() };

    let is_too_big = runs.first().is_some_and(|(_, printed)| {
        printed.contains("trap 3 ") || printed.contains("trap 4 ") || printed.len() as u64 > OUTPUT / SHARES
    });
    if is_too_big || last == TOO_SLOW || (last == REFERENCE && ending.met_a_cap()) {
        return Verdict::Unusable;
    }
    if !matches!(ending.status.code(), Some(0 | 1)) {
        let panic = last_words.split_once(" panicked at ").unwrap_or_default().1;
        return failed(
            format!("{last} ended with {}", ending.crash()),
            panic.lines().nth(1).unwrap_or_default(),
        );
    }
    let Some((_, expected)) = runs.first() else { return Verdict::Unusable };
    for (mode, printed) in &runs {
        if let Some(finding) = printed.lines().find(|line| line.starts_with("audit: ")) {
            return failed(format!("{mode} fails the audit"), finding);
        }
        if printed.contains(WRONG_VALUE) {
            return failed(format!("{mode} has a wrong value"), WRONG_VALUE);
        }
        if printed != expected {
            let difference =
                expected.lines().zip(printed.lines()).find(|(expected, found)| expected != found);
            let (expected, found) = difference.unwrap_or_default();
            return failed(format!("{mode} differs"), &format!("expected {expected:?}\n   found {found:?}"));
        }
    }
    Verdict::Agreed
}
