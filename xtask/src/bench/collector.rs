//! The `collector` section: how long `tests/bench/pauses` is held up, and the most that one step does.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Bench;
use super::measure::{least, median};
use super::table::{Table, cell, duration};

const RING_SIZES: [u64; 4] = [10_000, 100_000, 1_000_000, 10_000_000];
const FATES: [&str; 2] = ["kept", "abandoned"];

pub fn run(bench: &Bench) -> Result<()> {
    let scratch = bench.shell.create_temp_dir()?;
    let app = bench.app("pauses", scratch.path())?;
    let columns = ["Longest turn", "99.9th percentile", "Most visited", "Most freed", "Objects left"];
    let mut table = Table::new("Ring", columns);
    for fate in FATES {
        eprintln!("Running pauses, with the ring {fate}");
        for size in RING_SIZES {
            let app = app.clone().arg(size.to_string()).arg(fate);
            let (mut longest, mut percentile) = (Vec::new(), Vec::new());
            for _ in 0..bench.runs {
                let (report, _) = outputs(&mut app.command())?;
                longest.push(field(&report, "longest")? as f64 / 1e6);
                percentile.push(field(&report, "percentile")? as f64 / 1e6);
            }
            // Tracing writes in every step, so it has a run of its own.
            let (_, trace) = outputs(app.command().env("WO_GC_TRACE", "1"))?;
            let times = [least(longest), median(percentile)].map(|seconds| cell(seconds, duration, None));
            table.row(
                &format!("{size}, {fate}"),
                times.into_iter().chain(counts(&trace)?.map(|count| count.to_string())),
            );
        }
    }
    println!("## Collector pauses\n");
    table.print(&format!(
        "Turns of an allocating loop beside a ring of `@gc` objects. The longest turn is the least of {} runs, since \
         the system pauses a program too, and the percentile is their median. Then come the most objects that one \
         step visited and freed, and those not yet freed when the loop ended:",
        bench.runs
    ));
    Ok(())
}

fn outputs(command: &mut Command) -> Result<(String, String)> {
    let ran = command.output()?;
    let (output, errors) = (String::from_utf8(ran.stdout)?, String::from_utf8(ran.stderr)?);
    ensure!(ran.status.success(), "{command:?} failed: {}", errors.lines().last().unwrap_or_default());
    Ok((output, errors))
}

/// The most objects that a step visited, the most that one freed, and those that outlived the loop.
fn counts(trace: &str) -> Result<[u64; 3]> {
    let (steps, after) = trace.split_once("done").context("the loop did not end")?;
    let (mut most_visited, mut most_freed, mut left) = (0, 0, field(after, "allocated")?);
    for step in steps.lines() {
        let freed = field(step, "freed")?;
        most_visited = most_visited.max(field(step, "visited")?);
        most_freed = most_freed.max(freed);
        left -= freed;
    }
    Ok([most_visited, most_freed, left])
}

/// The number in the first `name=NUMBER`.
fn field(text: &str, name: &str) -> Result<u64> {
    let value = text.split_whitespace().find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
    Ok(value.with_context(|| format!("there is no {name} in `{text}`"))?.parse()?)
}
