//! Constants, and how far each is from having a value.

use wo_format::types::TypeId;
use wo_syntax::{Diagnostic, ast};

use super::Declarations;
use crate::fold::Value;

wo_format::define_id! { ConstantId; }

pub struct Constant<'a> {
    pub syntax: &'a ast::Const<'a>,
    pub class: Option<TypeId>,
    pub state: State,
}

pub enum State {
    Unseen,
    /// For the constants that it uses. To meet it again on the way is to have found a cycle.
    Waiting,
    Folded(Value),
    Failed,
}

impl<'a> Declarations<'a> {
    pub(super) fn declare_constant(
        &mut self,
        syntax: &'a ast::Const<'a>,
        class: Option<TypeId>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let id = ConstantId::new(self.constants.len());
        self.constants.push(Constant { syntax, class, state: State::Unseen });
        self.constant_names.declare((class, syntax.name.text), syntax.name, id, diagnostics);
    }
}
