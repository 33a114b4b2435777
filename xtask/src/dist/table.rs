//! Artifacts by checks. A check that did not run is never shown as passed.

use std::fmt;

use anyhow::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cell {
    Passed,
    Failed,
    NotRun,
}

pub struct Table {
    heading: &'static str,
    columns: &'static [&'static str],
    rows: Vec<Row>,
}

pub struct Row {
    name: String,
    cells: Vec<(&'static str, Cell)>,
    failures: Vec<String>,
}

impl Row {
    pub fn new(name: impl Into<String>) -> Row {
        Row { name: name.into(), cells: Vec::new(), failures: Vec::new() }
    }

    /// Records a check, and passes on what it made for the checks that need it.
    pub fn record<T>(&mut self, column: &'static str, outcome: Result<T>) -> Option<T> {
        self.cells.push((column, if outcome.is_ok() { Cell::Passed } else { Cell::Failed }));
        outcome.map_err(|error| self.failures.push(format!("{}, {column}: {error:#}", self.name))).ok()
    }

    fn cell(&self, column: &str) -> Cell {
        self.cells.iter().find(|cell| cell.0 == column).map_or(Cell::NotRun, |cell| cell.1)
    }
}

impl Table {
    pub fn new(heading: &'static str, columns: &'static [&'static str]) -> Table {
        Table { heading, columns, rows: Vec::new() }
    }

    pub fn add(&mut self, row: Row) {
        assert!(row.cells.iter().all(|cell| self.columns.contains(&cell.0)), "a check has no column");
        self.rows.push(row);
    }

    pub fn failures(&self) -> impl Iterator<Item = &String> {
        self.rows.iter().flat_map(|row| &row.failures)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.rows.iter().map(|row| row.name.len()).fold(self.heading.len(), usize::max);
        let mut line = |first: &str, cell: &dyn Fn(&'static str) -> &'static str| {
            write!(f, "| {first:width$} |")?;
            for column in self.columns {
                write!(f, " {:1$} |", cell(column), column.len().max("not run".len()))?;
            }
            writeln!(f)
        };
        line(self.heading, &|column| column)?;
        line("---", &|_| "---")?;
        self.rows.iter().try_for_each(|row| {
            line(&row.name, &|column| match row.cell(column) {
                Cell::Passed => "ok",
                Cell::Failed => "FAILED",
                Cell::NotRun => "not run",
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_check_that_passed_is_ok() {
        let mut row = Row::new("app");
        row.record("unpack", Ok(()));
        row.record::<()>("build", Err(anyhow::anyhow!("no stub")));
        let mut table = Table::new("file", &["unpack", "build", "run"]);
        table.add(row);
        assert_eq!(table.to_string().lines().last(), Some("| app  | ok      | FAILED  | not run |"));
        assert_eq!(table.failures().collect::<Vec<_>>(), ["app, build: no stub"]);
    }
}
