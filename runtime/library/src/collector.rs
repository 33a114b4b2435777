//! The environment variables that tune and trace the cycle collector.

use wo_heap::{Pacing, Step};

use crate::notation::parse;
use crate::system::{self, Stream};

pub fn pacing() -> Pacing {
    let mut pacing = Pacing::default();
    let budget = std::env::var_os("WO_GC_BUDGET").and_then(|value| parse::int(value.as_encoded_bytes()));
    if let Some(budget @ 1..) = budget {
        pacing.budget = budget.try_into().unwrap_or(u32::MAX);
    }
    pacing.stress = std::env::var_os("WO_GC_STRESS").is_some();
    pacing.trace = std::env::var_os("WO_GC_TRACE").map(|_| trace as fn(Step));
    pacing
}

fn trace(Step { number, budget, freed, visited, remaining, .. }: Step) {
    let line =
        format!("gc: step {number} budget={budget} freed={freed} visited={visited} remaining={remaining}\n");
    drop(system::write_stream(Stream::Error, line.as_bytes()));
}
