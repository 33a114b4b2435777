//! Replaces values by others, in one walk over a function.

use crate::{Function, Value};

/// Values that stand for others, to be replaced all at once.
#[derive(Default)]
pub struct Substitution {
    replacement: Vec<Option<Value>>,
}

impl Substitution {
    pub fn replace(&mut self, old: Value, new: Value) {
        if self.replacement.len() <= old.index() {
            self.replacement.resize(old.index() + 1, None);
        }
        self.replacement[old.index()] = Some(self.resolve(new));
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(&Some(next)) = self.replacement.get(value.index()) {
            value = next;
        }
        value
    }

    pub fn is_empty(&self) -> bool {
        self.replacement.is_empty()
    }

    pub fn apply(&self, function: &mut Function) {
        if !self.is_empty() {
            function.for_each_operand_mut(|value| *value = self.resolve(*value));
        }
    }
}
