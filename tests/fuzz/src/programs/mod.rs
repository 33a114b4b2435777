//! Generates programs, and checks that every engine gives each the same output, traps and lines, with a clean heap.

mod batch;
mod generate;
pub mod modes;
mod mutate;
mod outline;
mod places;
mod repair;
mod sabotage;
mod shrink;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::Mutex;

use clap::ValueEnum as _;

use crate::child::{self, Bench};
pub use batch::Origin;
use modes::{Options, Verdict};

#[derive(clap::Args)]
pub struct Args {
    /// How many programs must run clean
    #[arg(long, default_value_t = 100_000)]
    count: usize,
    /// Where the programs come from
    #[arg(long, default_value = "grammar")]
    from: Origin,
    /// The seed of the first batch
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Stop after this many batches have failed
    #[arg(long, default_value_t = 1)]
    failures: usize,
    /// Keep failing programs as they are
    #[arg(long)]
    no_shrink: bool,
    #[command(flatten)]
    options: Options,
}

#[derive(Default)]
struct Tally {
    batches: u64,
    /// Programs that were still there after the repair, and agreed.
    clean: usize,
    lines: usize,
    refused_lines: usize,
    unusable: usize,
    failures: usize,
    kinds: BTreeSet<String>,
}

/// Says whether all was well.
pub fn fuzz(args: &Args, jobs: usize, failures: &Path) -> bool {
    let tally = Mutex::new(Tally::default());
    let tally = || tally.lock().expect("no thread has panicked");
    let next_seed = || {
        let mut tally = tally();
        (tally.clean < args.count && tally.failures < args.failures).then(|| {
            tally.batches += 1;
            args.seed + tally.batches - 1
        })
    };
    let work = || {
        let bench = Bench::new();
        while let Some(seed) = next_seed() {
            let batch = args.from.batch(seed);
            match examine(&bench, &batch.source, batch.budget, args.options) {
                (Verdict::Agreed, source) => tally().count(args.from, &batch.source, &source),
                (Verdict::Unusable, _) => tally().unusable += 1,
                (Verdict::Failed { kind, detail }, mut source) => {
                    let budget =
                        batch.budget.map(|budget| format!(" (WO_GC_STRESS=1 WO_GC_BUDGET={budget})"));
                    println!("seed {seed}: {kind}{}\n{detail}", budget.unwrap_or_default());
                    tally().failures += 1;
                    if tally().kinds.insert(kind.clone()) && !args.no_shrink {
                        source = shrunk(&bench, source, &kind, batch.budget, args.options);
                    }
                    let path = child::keep(failures, &format!("{seed}.wo"), source.as_bytes());
                    println!("seed {seed}: {} lines are in {}", source.lines().count(), path.display());
                }
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..jobs {
            child::compiler_thread().spawn_scoped(scope, work).expect("a thread");
        }
    });

    let Tally { batches, clean, lines, refused_lines, unusable, failures, .. } = *tally();
    println!("{clean} programs ran clean: {lines} lines, after {refused_lines} were refused");
    println!(
        "{batches} batches from seed {}: {failures} failed, and {unusable} ran out of time or memory",
        args.seed
    );
    failures == 0
}

impl Tally {
    fn count(&mut self, origin: Origin, written: &str, repaired: &str) {
        const REPORT_EVERY: usize = 10_000;
        let before = self.clean;
        self.clean += origin.programs_in(repaired);
        self.lines += repaired.lines().count().saturating_sub(origin.prelude().lines().count());
        self.refused_lines += written.lines().count() - repaired.lines().count();
        if self.clean / REPORT_EVERY > before / REPORT_EVERY {
            println!("{} programs so far", self.clean);
        }
    }
}

fn shrunk(bench: &Bench, source: String, kind: &str, budget: Option<u32>, options: Options) -> String {
    let fails = |candidate: &str, options| match examine(bench, candidate, budget, options) {
        (Verdict::Failed { kind: found, .. }, repaired) if found == kind => Some(repaired),
        _ => None,
    };
    let quicker = Options { no_native: true, ..options };
    let options = if fails(&source, quicker).is_some() { quicker } else { options };
    shrink::shrink(source, |candidate| fails(candidate, options))
}

/// Gives the verdict, and the source that it is about.
fn examine(bench: &Bench, source: &str, budget: Option<u32>, options: Options) -> (Verdict, String) {
    let path = bench.input(source.as_bytes());
    let ending = bench.run(|command| {
        if let Some(budget) = budget {
            command.env("WO_GC_STRESS", "1").env("WO_GC_BUDGET", budget.to_string());
        }
        let sabotage = options.sabotage.and_then(|sabotage| sabotage.to_possible_value());
        command.arg("modes").arg(&path).args(options.no_native.then_some("--no-native"));
        command.args(sabotage.map(|value| format!("--sabotage={}", value.get_name())))
    });
    (modes::judge(&ending), fs::read_to_string(path).expect("the repaired source"))
}
