//! Marks where each owned value starts and stops being the frame's to release.

use wo_ir::Value;

use super::{Selector, Source};
use crate::draft::Step;

impl Selector<'_> {
    /// Does nothing unless the value is owned.
    pub(super) fn hold(&mut self, value: Value) {
        if self.function.is_owned(value)
            && let Err(position) = self.held.binary_search(&value)
        {
            self.held.insert(position, value);
            self.mark(value, true);
        }
    }

    /// Does nothing unless the value is held.
    pub(super) fn release(&mut self, value: Value) {
        if let Ok(position) = self.held.binary_search(&value) {
            self.held.remove(position);
            self.mark(value, false);
        }
    }

    /// Ends a block, before one that starts with `kept`.
    pub(super) fn release_all_but(&mut self, kept: &[Value]) {
        if self.held != kept {
            let (staying, leaving) = split(&self.held, kept);
            self.held = staying;
            leaving.into_iter().for_each(|value| self.mark(value, false));
        }
    }

    /// Starts a block with `values`, which include all that are held.
    pub(super) fn hold_all(&mut self, values: &[Value]) {
        if self.held.len() != values.len() {
            let (_, entering) = split(values, &self.held);
            self.held = values.to_vec();
            entering.into_iter().for_each(|value| self.mark(value, true));
        }
    }

    fn mark(&mut self, value: Value, holds: bool) {
        if let Source::Register(register) = self.source(value) {
            // A cell of a scalar has nothing to release, but its address may be in use.
            let owned = self.types.needs_drop(self.content_type(value));
            self.steps().push(if holds {
                Step::Hold { register, owned }
            } else {
                Step::Release { register, owned }
            });
        }
    }
}

/// Those of `values` that are among `others`, and those that are not. Both are in ascending order.
fn split(values: &[Value], others: &[Value]) -> (Vec<Value>, Vec<Value>) {
    let mut others = others.iter().peekable();
    values.iter().partition(|&value| {
        while others.next_if(|&other| other < value).is_some() {}
        others.peek() == Some(&value)
    })
}
