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
        let same = common_start(&self.held, kept);
        let (staying, leaving) = split(&self.held[same..], &kept[same..]);
        self.held.splice(same.., staying);
        leaving.into_iter().for_each(|value| self.mark(value, false));
    }

    /// Starts a block with `values`, which include all that are held.
    pub(super) fn hold_all(&mut self, values: &[Value]) {
        if self.held.len() != values.len() {
            let same = common_start(&self.held, values);
            let (_, entering) = split(&values[same..], &self.held[same..]);
            values.clone_into(&mut self.held);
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

/// A length up to which two sets are the same. Those of neighbouring blocks are long and differ near their ends.
fn common_start(one: &[Value], other: &[Value]) -> usize {
    const STRIDE: usize = 64;
    let pairs = one.as_chunks::<STRIDE>().0.iter().zip(other.as_chunks::<STRIDE>().0);
    STRIDE * pairs.take_while(|(one, other)| one == other).count()
}

/// Those of `values` that are among `others`, and those that are not. Both are in ascending order.
fn split(values: &[Value], others: &[Value]) -> (Vec<Value>, Vec<Value>) {
    let mut others = others.iter().peekable();
    values.iter().partition(|&value| {
        while others.next_if(|&other| other < value).is_some() {}
        others.peek() == Some(&value)
    })
}
