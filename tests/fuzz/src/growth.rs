//! Checks that each phase takes time in proportion to the size of a program, whichever way the program is large.

use std::fs;
use std::path::Path;
use std::time::Instant;

use wo_format::Cpu;
use wo_syntax::Sources;

use crate::{child, compiler};

const PHASES: [&str; 4] = ["front", "optimise", "emit", "native"];
/// Each shape is compiled at its size, and at that many times less.
const FACTOR: usize = 4;
/// Linear growth gives `FACTOR`, and quadratic its square.
const WORST_RATIO: f64 = 9.0;
/// Shorter times are mostly noise.
const LEAST_MILLISECONDS: f64 = 60.0;

const SHAPES: &str = include_str!("growth.txt");

fn shapes() -> impl Iterator<Item = (&'static str, usize, &'static str)> {
    SHAPES.split("\n== ").skip(1).map(|shape| {
        let (header, template) = shape.split_once('\n').expect("a shape has a template");
        let (name, size) = header.split_once(' ').expect("a shape has a size");
        (name, size.parse().expect("a size is a number"), template)
    })
}

fn expand(template: &str, size: usize) -> String {
    let pieces = template.split(['«', '»']).enumerate().map(|(position, piece)| match position % 2 {
        0 => piece.replace('#', &size.to_string()),
        _ => (1..=size)
            .map(|n| piece.replace('#', &n.to_string()).replace('§', &(n - 1).to_string()))
            .collect(),
    });
    pieces.collect()
}

/// Says whether all was well. An empty list of names means every shape.
pub fn check(names: &[String]) -> bool {
    let bench = child::Bench::new();
    println!("{:24}{:>7}  {}", "shape", "size", PHASES.map(|phase| format!("{phase:>16}")).concat());
    let wanted = shapes().filter(|(name, ..)| names.is_empty() || names.iter().any(|wanted| wanted == name));
    let faulty = wanted.filter(|&(name, size, template)| {
        let measure = |size| {
            let path = bench.input(expand(template, size).as_bytes());
            let ending = bench.run(|command| command.arg("phases").arg(path));
            let times: Result<Vec<f64>, _> = ending.output.lines().map(str::parse).collect();
            times
                .ok()
                .filter(|_| ending.status.success())
                .ok_or_else(|| format!("{} after {:?}", ending.status, ending.output))
        };
        let (row, is_faulty) = match measure(size / FACTOR).and_then(|small| Ok((small, measure(size)?))) {
            Ok((small, large)) => {
                let phases = || large.iter().zip(&small).map(|(large, small)| (*large, large / small));
                let cells = phases().map(|(time, ratio)| format!("{time:7.0} ms x{ratio:<4.1}")).collect();
                (cells, phases().any(|(time, ratio)| time > LEAST_MILLISECONDS && ratio > WORST_RATIO))
            }
            Err(why) => (why, true),
        };
        println!("{name:24}{size:7}  {row}{}", if is_faulty { "  <- fault" } else { "" });
        is_faulty
    });
    faulty.count() == 0
}

/// The child's side: it prints the milliseconds of processor time that each phase takes, with the verifiers off.
pub fn time_phases(path: &Path) {
    let text = fs::read_to_string(path).expect("a readable source");
    let mut sources = Sources::default();
    for (number, file) in text.split("-- file\n").enumerate() {
        sources.add(format!("file{number}.wo"), file);
    }
    let start = Instant::now();
    let mut before = child::time_spent(start);
    let mut lap = || {
        let now = child::time_spent(start);
        println!("{:.1}", (now - std::mem::replace(&mut before, now)).as_secs_f64() * 1000.0);
    };
    let options = wo_optimise::Options { optimise: true, verify: false };

    let (lowered, diagnostics) = compiler::lower(&sources);
    let mut program = lowered.unwrap_or_else(|| panic!("{:?}", diagnostics.first()));
    lap();
    wo_optimise::optimise(&mut program, options);
    lap();
    compiler::emit(&program, false);
    lap();
    wo_optimise::optimise_for_native(&mut program, options);
    compiler::machine_code(&program, Cpu::X64, false);
    lap();
}
