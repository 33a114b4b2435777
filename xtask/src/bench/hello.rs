//! The `hello` section: what the smallest app costs to ship, to start and to hold in memory.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::Bench;
use super::contender::Contender::{Bun, BunAot, C, Go, Native};
use super::measure::{Program, interleave, median};
use super::table::{Table, cell, duration, ratio, size};

const STARTS_A_RUN: usize = 1000;
const ASSET: &str = "noise.bin";
const ASSET_MEGABYTES: usize = 100;

pub fn run(bench: &Bench) -> Result<()> {
    eprintln!("Running hello");
    let (shell, hello) = (bench.shell, bench.folder("hello"));
    let scratch = shell.create_temp_dir()?;
    let laden = shell.create_dir(scratch.path().join("laden"))?;
    shell.copy_file(hello.join(Native.port()), &laden)?;
    write_noise(&laden.join(ASSET))?;

    // The first is the base. Our stub has no symbols, so the peers are stripped too.
    let prepare = |contender, flags| bench.toolchains.prepare(contender, &hello, scratch.path(), flags);
    let (titles, apps): (Vec<_>, Vec<_>) = [
        ("C, static".into(), prepare(C, &["-static", "-s"])?),
        ("wo".into(), prepare(Native, &[])?),
        (
            format!("wo, with an unread {ASSET_MEGABYTES} MB asset"),
            bench.toolchains.prepare(Native, &laden, &laden, &["--asset", ASSET])?,
        ),
        ("Go".into(), prepare(Go, &["-ldflags=-s -w"])?),
        ("Bun".into(), prepare(Bun, &[])?),
        ("Bun AOT".into(), prepare(BunAot, &[])?),
    ]
    .into_iter()
    .unzip::<String, _, _, _>();

    let expected = shell.read_file(hello.join("expected"))?;
    let starts = STARTS_A_RUN * bench.runs;
    let medians = |samples: Vec<Vec<f64>>| samples.into_iter().map(median).collect::<Vec<_>>();
    let sizes = medians(interleave(1, &apps, |app| Ok(app.path.metadata()?.len() as f64))?);
    let peaks = medians(interleave(bench.runs, &apps, |app| Ok(app.run_expecting(&expected)?.peak_bytes))?);
    let times = medians(interleave(starts, &apps, start_up)?);

    let mut table = Table::new("App", ["Size", "Start to exit", "Peak memory"]);
    for (row, title) in titles.iter().enumerate() {
        let compared =
            |column: &[_], unit| cell(column[row], unit, ratio(column[row], column[0]).filter(|_| row > 0));
        table.row(title, [compared(&sizes, size), compared(&times, duration), compared(&peaks, size)]);
    }
    println!("## Hello\n");
    table.print(&format!("Ratios are to static C, and times are the median of {starts} starts:"));
    Ok(())
}

/// Has no pipe and no fork, since either would add as much to every start and so flatter the ratios.
fn start_up(app: &Program) -> Result<f64> {
    let mut command = app.command();
    command.stdout(Stdio::null());
    let start = Instant::now();
    let status = command.status()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(seconds)
}

/// Writes a little at a time, so that this process stays small for the children that it forks.
fn write_noise(path: &Path) -> Result<()> {
    let (mut file, mut random, mut block) = (File::create(path)?, fastrand::Rng::with_seed(1), [0; 10_000]);
    for _ in 0..ASSET_MEGABYTES * 1_000_000 / block.len() {
        random.fill(&mut block);
        file.write_all(&block)?;
    }
    Ok(())
}
