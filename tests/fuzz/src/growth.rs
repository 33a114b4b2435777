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

struct Shape {
    name: &'static str,
    size: usize,
    /// A phase that is known to be quadratic on it. That is shown, and fails nothing.
    quadratic: Option<&'static str>,
    template: &'static str,
}

fn shapes() -> impl Iterator<Item = Shape> {
    SHAPES.split("\n== ").skip(1).map(|shape| {
        let (header, template) = shape.split_once('\n').expect("a shape has a template");
        let mut words = header.split(' ');
        let name = words.next().expect("a shape has a name");
        let size = words.next().and_then(|size| size.parse().ok()).expect("a shape has a size");
        Shape { name, size, quadratic: words.next(), template }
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
    let wanted = shapes().filter(|shape| names.is_empty() || names.iter().any(|name| name == shape.name));
    let faulty = wanted.filter(|shape| {
        let (row, is_faulty) = shape.judge(&bench).unwrap_or_else(|why| (why, true));
        let remark = match shape.quadratic {
            _ if is_faulty => "  <- fault".into(),
            Some(phase) => format!("  <- {phase} is quadratic"),
            None => String::new(),
        };
        println!("{:24}{:7}  {row}{remark}", shape.name, shape.size);
        is_faulty
    });
    faulty.count() == 0
}

impl Shape {
    /// Its row of the table, and whether any phase grew too fast.
    fn judge(&self, bench: &child::Bench) -> Result<(String, bool), String> {
        let (small, large) = (self.measure(bench, self.size / FACTOR)?, self.measure(bench, self.size)?);
        let (mut row, mut is_faulty) = (String::new(), false);
        for ((phase, small), large) in PHASES.into_iter().zip(small).zip(large) {
            let ratio = large / small;
            row += &format!("{large:7.0} ms x{ratio:<4.1}");
            is_faulty |= large > LEAST_MILLISECONDS && ratio > WORST_RATIO && self.quadratic != Some(phase);
        }
        Ok((row, is_faulty))
    }

    /// The milliseconds of each phase.
    fn measure(&self, bench: &child::Bench, size: usize) -> Result<Vec<f64>, String> {
        let path = bench.input(expand(self.template, size).as_bytes());
        let ending = bench.run(|command| command.arg("phases").arg(path));
        let times: Result<Vec<f64>, _> = ending.output.lines().map(str::parse).collect();
        let times = times.ok().filter(|_| ending.status.success());
        times.ok_or_else(|| format!("{} after {:?}", ending.status, ending.output))
    }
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
