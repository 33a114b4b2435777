//! What a seed makes: a *batch* of up to a few dozen programs in one source, which share a prelude and a process.

use std::sync::LazyLock;

use fastrand::Rng;
use wo_syntax::Sources;

use super::{generate, mutate, places};
use crate::compiler;
use crate::corpus::Corpus;
use crate::edits::tokens;

/// A small batch lets the optimiser see that no code does a thing, and a large one costs less for each program.
const BATCH_SIZES: [usize; 8] = [1, 2, 4, 16, 24, 32, 32, 32];
const BUDGETS: [Option<u32>; 6] = [Some(1), Some(2), Some(3), Some(7), Some(50), None];

/// A mutant that names one of these could change the machine, or answer differently in each mode.
const WORLDLY_NAMES: [&str; 8] = ["assets", "env", "fs", "io", "net", "proc", "random", "time"];
/// Corpus programs call `now` for a value that the optimiser cannot know. This is one that never changes.
const STOPPED_CLOCK: &str = "fn noon() -> Int { return parse_int(\"1700000000000\") ?? 0 }\n";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Origin {
    /// Written by the generator
    Grammar,
    /// Mutants of the corpus, which have shapes that the grammar lacks
    Corpus,
    /// Each kind of place, name and action, in combination
    Places,
}

pub struct Batch {
    pub source: String,
    /// `WO_GC_BUDGET`, with the collector stepping at every chance. Without it the collector keeps its usual pace.
    pub budget: Option<u32>,
}

impl Origin {
    pub fn batch(self, seed: u64) -> Batch {
        let mut random = Rng::with_seed(seed);
        let source = match self {
            Origin::Grammar => [generate::PRELUDE, &generated_programs(&mut random)].concat(),
            Origin::Corpus => harmless_mutant(&mut random),
            Origin::Places => places::source(&mut random),
        };
        Batch { source, budget: BUDGETS[random.usize(..BUDGETS.len())] }
    }

    pub fn prelude(self) -> &'static str {
        match self {
            Origin::Grammar => generate::PRELUDE,
            Origin::Corpus => STOPPED_CLOCK,
            Origin::Places => places::PRELUDE,
        }
    }

    /// How many programs are left of a batch that has been repaired.
    pub fn programs_in(self, source: &str) -> usize {
        match self {
            Origin::Grammar => source.matches("return program_").count(),
            Origin::Corpus => 1,
            Origin::Places => source.matches("  case_").count(),
        }
    }
}

fn generated_programs(random: &mut Rng) -> String {
    let size = BATCH_SIZES[random.usize(..BATCH_SIZES.len())];
    let program = |number| {
        let text = generate::program(random, number);
        if random.u32(..4) == 0 { mutate::mutate(random, &text) } else { text }
    };
    (0..size).map(program).chain([generate::main(size)]).collect()
}

/// Repairing a small program would leave little of it, so this waits for a mutant that compiles as it is.
fn harmless_mutant(random: &mut Rng) -> String {
    static CORPUS: LazyLock<Corpus> = LazyLock::new(|| Corpus::new().without_comments());
    loop {
        let mutant = CORPUS.mutant(random);
        let words = tokens(&mutant);
        let is_harmless = !words.iter().any(|word| WORLDLY_NAMES.contains(word));
        let timeless = words.into_iter().map(|word| if word == "now" { "noon" } else { word });
        let text: String = std::iter::once(STOPPED_CLOCK).chain(timeless).collect();
        let compiles = || compiler::lower(&Sources::single(&text)).0.is_some();
        let is_new = || !CORPUS.0.iter().any(|old| old.split_whitespace().eq(mutant.split_whitespace()));
        if is_harmless && compiles() && is_new() {
            return text;
        }
    }
}
