//! What is known to be in memory at one point of a function.

use std::rc::Rc;

use wo_ir::{Op, Value};

use crate::analysis::{Few, Location};

/// The oldest is forgotten past this many, which keeps the pass linear and values out of registers for too long.
const CAPACITY: usize = 40;

#[derive(PartialEq)]
struct Reading {
    op: Op,
    location: Location,
    outcome: Option<Value>,
}

#[derive(Clone, Default)]
pub struct Remembered(Vec<Rc<Reading>>);

impl Remembered {
    /// What holds on every one of the paths that meet.
    pub fn common<'a>(mut paths: impl Iterator<Item = &'a Self>) -> Self {
        let mut common = paths.next().cloned().unwrap_or_default();
        for path in paths {
            common.0.retain(|reading| path.0.iter().any(|other| Rc::ptr_eq(reading, other)));
        }
        common
    }

    pub fn remember(&mut self, op: Op, location: Location, outcome: Option<Value>) {
        if self.0.len() == CAPACITY {
            self.0.remove(0);
        }
        self.0.push(Rc::new(Reading { op, location, outcome }));
    }

    pub fn recall(&self, op: &Op) -> Option<Option<Value>> {
        self.0.iter().find(|reading| reading.op == *op).map(|reading| reading.outcome)
    }

    pub fn forget(&mut self, written: &Few<Location>) {
        if !written.is_empty() {
            self.0.retain(|reading| !written.contains(reading.location));
        }
    }
}
