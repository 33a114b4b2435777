//! Markdown tables, and the figures in them.

use std::iter;

pub struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new<'a>(corner: &'a str, columns: impl IntoIterator<Item = &'a str>) -> Self {
        Self { rows: vec![iter::once(corner).chain(columns).map(String::from).collect()] }
    }

    pub fn row(&mut self, name: &str, cells: impl IntoIterator<Item = String>) {
        self.rows.push(iter::once(name.into()).chain(cells).collect());
    }

    /// Pads the columns, so that it reads well in a terminal too.
    pub fn print(&self, caption: &str) {
        let width =
            |column: usize| self.rows.iter().map(|row| row[column].chars().count()).fold(3, usize::max);
        let widths: Vec<_> = (0..self.rows[0].len()).map(width).collect();
        let rule = widths.iter().map(|width| format!("{}:", "-".repeat(width - 1)));
        let mut rule: Vec<_> = rule.collect();
        rule[0] = "-".repeat(widths[0]);

        println!("{caption}\n");
        for row in [&self.rows[0], &rule].into_iter().chain(&self.rows[1..]) {
            print!("| {:1$} |", row[0], widths[0]);
            for (cell, width) in row.iter().zip(&widths).skip(1) {
                print!(" {cell:>width$} |");
            }
            println!();
        }
        println!();
    }
}

/// Writes a figure with its unit.
pub type Unit = fn(f64) -> String;

/// A figure, and after it a ratio if there is one.
pub fn cell(value: Option<f64>, unit: Unit, ratio: Option<f64>) -> String {
    match (value, ratio) {
        (None, _) => "not run".into(),
        (Some(value), None) => unit(value),
        (Some(value), Some(ratio)) => format!("{} ({})", unit(value), times(ratio)),
    }
}

pub fn ratio(value: Option<f64>, base: Option<f64>) -> Option<f64> {
    Some(value? / base?)
}

pub fn times(ratio: f64) -> String {
    format!("{}×", three_digits(ratio))
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        1.0.. => format!("{} s", three_digits(seconds)),
        1e-3.. => format!("{} ms", three_digits(seconds * 1e3)),
        _ => format!("{:.0} µs", seconds * 1e6),
    }
}

pub fn size(bytes: f64) -> String {
    match bytes {
        1e6.. => format!("{} MB", three_digits(bytes / 1e6)),
        _ => format!("{:.0} KB", bytes / 1e3),
    }
}

fn three_digits(value: f64) -> String {
    match value {
        100.0.. => format!("{value:.0}"),
        10.0.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}
