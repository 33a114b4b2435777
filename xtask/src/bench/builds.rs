//! The `build` section: the time from source to executable, for a small program and for large generated ones.

use std::path::Path;

use anyhow::Result;
use xshell::cmd;

use super::Bench;
use super::contender::Contender::{self, Bun, BunAot, Bytecode, Go, Native};
use super::generate;
use super::measure::{Program, interleave, median, time};
use super::table::{Table, cell, duration, ratio, times};

const SMALL: &str = "pricing";
const LARGE_LINES: [usize; 2] = [25_000, 100_000];

pub fn run(bench: &Bench) -> Result<()> {
    let (small, large) = (small(bench)?, large(bench)?);
    println!("## Build time\n");
    let method = format!("the median of {} builds, each after an edit and with warm caches", bench.runs);
    small.print(&format!("`{SMALL}`, {method}, and the ratio to `woc build`:"));
    large.print(&format!("Generated programs, {method}, and the ratio to `woc build`:"));
    Ok(())
}

fn small(bench: &Bench) -> Result<Table> {
    const CONTENDERS: [Contender; 5] = [Native, Bytecode, Go, Bun, BunAot];
    eprintln!("Building {SMALL}");
    let (shell, folder) = (bench.shell, bench.folder(SMALL));
    let scratch = shell.create_temp_dir()?;
    for contender in CONTENDERS {
        shell.copy_file(folder.join(contender.port()), scratch.path())?;
    }
    let (size, expected) = (shell.read_file(folder.join("size"))?, shell.read_file(folder.join("expected"))?);
    let seconds = race(bench, &CONTENDERS, scratch.path(), |app| {
        app.arg(size.trim()).run_expecting(&expected).map(drop)
    })?;

    let mut table = Table::new("Program", CONTENDERS.map(Contender::title));
    table.row(SMALL, beside_the_first(&seconds));
    Ok(table)
}

fn large(bench: &Bench) -> Result<Table> {
    const CONTENDERS: [Contender; 3] = [Native, Bytecode, Go];
    let columns =
        ["Lines of Go", "`woc check`", "Lines a second", "`woc build`", "for bytecode", "`go build`"];
    let mut table = Table::new("Lines of wo", columns);
    let mut measured = Vec::new();
    for lines in LARGE_LINES {
        eprintln!("Building {lines} generated lines");
        let (shell, twins) = (bench.shell, generate::twins(lines));
        let scratch = shell.create_temp_dir()?;
        let (woc, folder) = (&bench.toolchains.woc, scratch.path());
        shell.write_file(folder.join(Native.port()), &twins.wo)?;
        shell.write_file(folder.join(Go.port()), &twins.go)?;

        let mut agreed = None;
        let builds = race(bench, &CONTENDERS, folder, |app| app.run_agreeing(&mut agreed).map(drop))?;
        let checks = (0..bench.runs).map(|_| time(&mut cmd!(shell, "{woc} check {folder}").into()));
        let check = median(checks.collect::<Result<Vec<_>>>()?);

        let (wo_lines, go_lines) = (twins.wo.lines().count() as f64, twins.go.lines().count() as f64);
        let rate = cell(ratio(Some(wo_lines), check), |rate| format!("{rate:.0}"), None);
        let cells = [go_lines.to_string(), cell(check, duration, None), rate];
        table.row(&wo_lines.to_string(), cells.into_iter().chain(beside_the_first(&builds)));
        measured.push([vec![Some(go_lines), check, ratio(Some(wo_lines), check)], builds].concat());
    }
    let growth =
        measured[1].iter().zip(&measured[0]).map(|(&after, &before)| cell(ratio(after, before), times, None));
    table.row("growth", growth);
    Ok(table)
}

/// Gives each contender's time to build its port in `folder`. A first build fills the caches and goes to `verify`.
fn race(
    bench: &Bench,
    contenders: &[Contender],
    folder: &Path,
    mut verify: impl FnMut(Program) -> Result<()>,
) -> Result<Vec<Option<f64>>> {
    let (shell, scratch) = (bench.shell, bench.shell.create_temp_dir()?);
    let mut present = Vec::new();
    for &contender in contenders {
        let app = bench.toolchains.prepare(contender, folder, scratch.path(), &[])?;
        present.push(app.map(&mut verify).transpose()?.map(|()| contender));
    }
    let output = scratch.path().join("timed");
    let seconds = interleave(bench.runs, &present, |&contender| {
        // Go would neither compile a source that it has seen, nor link an output that is up to date.
        let source = folder.join(contender.port());
        let comment = if matches!(contender, Native | Bytecode) { "--" } else { "//" };
        shell
            .write_file(&source, format!("{}{comment} {}\n", shell.read_file(&source)?, fastrand::u64(..)))?;
        shell.remove_path(&output)?;
        time(&mut bench.toolchains.compiler(contender, folder, &output, &[]).expect("it has built once"))
    })?;
    Ok(seconds.into_iter().map(median).collect())
}

fn beside_the_first(seconds: &[Option<f64>]) -> impl Iterator<Item = String> {
    let compared = |(column, &value)| cell(value, duration, ratio(value, seconds[0]).filter(|_| column > 0));
    seconds.iter().enumerate().map(compared)
}
