//! The `programs` section: time and peak memory of each folder in `tests/bench`, beside its ports.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::contender::Contender::{self, Bun, BunAot, Bytecode, C, Go, Lua, LuaJit, LuaJitOff, Native};
use super::measure::{Program, Usage, interleave, least, median};
use super::table::{Table, Unit, cell, duration, ratio, size, times};
use super::{Bench, PROGRAMS};

/// The program whose garbage is all cycles, and so whose memory would grow if the collector fell behind.
const CYCLES: &str = "graph";

struct Group {
    title: &'static str,
    holds: fn(&Folder) -> bool,
    columns: &'static [Contender],
    base: Contender,
    /// Whether times are compared as the base's over the contender's.
    shows_speed_up: bool,
}

const GROUPS: [Group; 4] = [
    Group {
        title: "Programs with a C port",
        holds: |folder| folder.has(C),
        columns: &[Native, C, Go, Bun, BunAot, LuaJit],
        base: C,
        shows_speed_up: false,
    },
    Group {
        title: "Library programs",
        holds: |folder| !folder.has(C) && folder.has(Bun),
        columns: &[Native, Go, Bun, BunAot],
        base: Go,
        shows_speed_up: false,
    },
    Group {
        title: "Programs with a Go port only",
        holds: |folder| !folder.has(C) && !folder.has(Bun) && folder.has(Go),
        columns: &[Native, Go],
        base: Go,
        shows_speed_up: false,
    },
    Group {
        title: "Interpreters",
        holds: |folder| folder.has(Lua),
        columns: &[Bytecode, Lua, LuaJitOff, LuaJit, Native],
        base: Lua,
        shows_speed_up: true,
    },
];

struct Folder {
    name: String,
    path: PathBuf,
    size: u64,
    /// Every run of each contender that has a port here.
    runs: Vec<(Contender, Vec<Usage>)>,
}

pub fn run(bench: &Bench) -> Result<()> {
    let mut folders = find(bench)?;
    for folder in &mut folders {
        eprintln!("Running {}", folder.name);
        folder.measure(bench).with_context(|| format!("cannot measure {}", folder.name))?;
    }
    for group in &GROUPS {
        group.print(bench, &folders);
    }
    folders.iter().filter(|folder| folder.name == CYCLES).try_for_each(|folder| memory_growth(bench, folder))
}

fn find(bench: &Bench) -> Result<Vec<Folder>> {
    let mut folders = Vec::new();
    for path in bench.shell.read_dir(PROGRAMS)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if path.join("size").exists() && (bench.only.is_empty() || bench.only.contains(&name)) {
            let size = bench.shell.read_file(path.join("size"))?.trim().parse();
            let size = size.with_context(|| format!("{PROGRAMS}/{name}/size is not a number"))?;
            let folder = Folder { path: bench.folder(&name), name, size, runs: Vec::new() };
            ensure!(GROUPS.iter().any(|group| (group.holds)(&folder)), "{} has no port", folder.name);
            folders.push(folder);
        }
    }
    for name in &bench.only {
        ensure!(folders.iter().any(|folder| folder.name == *name), "there is no {PROGRAMS}/{name}/size");
    }
    Ok(folders)
}

impl Folder {
    fn has(&self, contender: Contender) -> bool {
        self.path.join(contender.port()).exists()
    }

    fn measure(&mut self, bench: &Bench) -> Result<()> {
        let mut contenders = Vec::new();
        for &contender in GROUPS.iter().filter(|group| (group.holds)(self)).flat_map(|group| group.columns) {
            if self.has(contender) && !contenders.contains(&contender) {
                contenders.push(contender);
            }
        }
        let expected = bench.shell.read_file(self.path.join("expected"))?;
        let runs =
            self.race(bench, &contenders, self.size, bench.runs, |port| port.run_expecting(&expected))?;
        self.runs = contenders.into_iter().zip(runs).collect();
        Ok(())
    }

    fn race(
        &self,
        bench: &Bench,
        contenders: &[Contender],
        size: u64,
        rounds: usize,
        run: impl FnMut(&Program) -> Result<Usage>,
    ) -> Result<Vec<Vec<Usage>>> {
        // Some programs write files where they are run.
        let scratch = bench.shell.create_temp_dir()?;
        let mut ports = Vec::new();
        for &contender in contenders {
            let port = bench.toolchains.prepare(contender, &self.path, scratch.path(), &[])?;
            ports.push(port.map(|port| port.arg(size.to_string())));
        }
        interleave(rounds, &ports, run)
    }

    fn runs_of(&self, contender: Contender) -> impl Iterator<Item = &Usage> {
        self.runs.iter().filter(move |(ran, _)| *ran == contender).flat_map(|(_, runs)| runs)
    }

    fn best_time(&self, contender: Contender) -> Option<f64> {
        least(self.runs_of(contender).map(|usage| usage.seconds))
    }

    fn peak(&self, contender: Contender) -> Option<f64> {
        median(self.runs_of(contender).map(|usage| usage.peak_bytes))
    }
}

impl Group {
    fn print(&self, bench: &Bench, folders: &[Folder]) {
        let folders: Vec<_> = folders.iter().filter(|folder| (self.holds)(folder)).collect();
        if folders.is_empty() {
            return;
        }
        let (base, runs) = (self.base.title(), bench.runs);
        let comparison = if self.shows_speed_up { "speed-up over" } else { "ratio to" };
        println!("## {}\n", self.title);
        self.table(&folders, Folder::best_time, duration, self.shows_speed_up)
            .print(&format!("Time, the best of {runs}, and the {comparison} {base}:"));
        self.table(&folders, Folder::peak, size, false)
            .print(&format!("Peak resident memory, the median of {runs}, and the ratio to {base}:"));
    }

    fn table(
        &self,
        folders: &[&Folder],
        figure: fn(&Folder, Contender) -> Option<f64>,
        unit: Unit,
        inverted: bool,
    ) -> Table {
        let compare = |folder: &Folder, column| {
            let (value, base) = (figure(folder, column), figure(folder, self.base));
            if inverted { ratio(base, value) } else { ratio(value, base) }
        };
        let mut table = Table::new("Program", self.columns.iter().map(|column| column.title()));
        for folder in folders {
            let cells = self.columns.iter().map(|&column| {
                if !folder.has(column) {
                    return "no port".into();
                }
                cell(figure(folder, column), unit, compare(folder, column).filter(|_| column != self.base))
            });
            table.row(&folder.name, cells);
        }
        let means = self.columns.iter().map(|&column| {
            let ratios: Vec<_> = folders.iter().filter_map(|folder| compare(folder, column)).collect();
            let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
            match ratios.len() {
                0 => "no ratio".into(),
                count if count < folders.len() => format!("{}, of {count}", times(mean)),
                _ => times(mean),
            }
        });
        table.row("geometric mean", means);
        table
    }
}

fn memory_growth(bench: &Bench, folder: &Folder) -> Result<()> {
    const CONTENDERS: [Contender; 5] = [Native, C, Go, Bun, BunAot];
    eprintln!("Running {} at ten times its size", folder.name);
    let mut agreed = None;
    let runs = folder.race(bench, &CONTENDERS, 10 * folder.size, 1, |port| port.run_agreeing(&mut agreed))?;
    let mut table = Table::new("Size", CONTENDERS.map(Contender::title));
    table.row(&folder.size.to_string(), CONTENDERS.map(|contender| cell(folder.peak(contender), size, None)));
    let cells = CONTENDERS.into_iter().zip(runs).map(|(contender, runs)| {
        let peak = runs.first().map(|usage| usage.peak_bytes);
        cell(peak, size, ratio(peak, folder.peak(contender)))
    });
    table.row(&(10 * folder.size).to_string(), cells);
    println!("## Memory under cyclic garbage\n");
    table.print(&format!("Peak resident memory of `{}`, and its growth at ten times the size:", folder.name));
    Ok(())
}
