//! Constants: each is checked like any expression, and its typed tree is then folded to a value.

use wo_syntax::{Code, Diagnostic, Span};

use super::Checker;
use crate::declarations::{Constant, ConstantId, Declarations, State};
use crate::fold::fold;
use crate::typed::Expr;

/// Folds each constant after those that it uses. The stack is explicit, since a chain can be as long as the program.
pub fn fold_constants(declarations: &mut Declarations, diagnostics: &mut Vec<Diagnostic>) {
    let mut stack: Vec<ConstantId> = (0..declarations.constants.len()).rev().map(ConstantId::new).collect();
    while let Some(id) = stack.pop() {
        let state = &mut declarations.constants[id.index()].state;
        if matches!(state, State::Folded(_) | State::Failed) {
            continue;
        }
        *state = State::Waiting;
        match check_constant(declarations, id, diagnostics) {
            Ok(state) => declarations.constants[id.index()].state = state,
            Err(awaited) => stack.extend([id].into_iter().chain(awaited)),
        }
    }
}

/// Fails with the constants that have to be folded first.
fn check_constant(
    program: &mut Declarations,
    id: ConstantId,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<State, Vec<ConstantId>> {
    let Constant { syntax, class, .. } = program.constants[id.index()];
    let mut checker = Checker::new(program, syntax.name.span.file, class);
    let value = checker.initial_value(syntax.ty, &syntax.value).0;
    if !checker.awaited.is_empty() {
        return Err(checker.awaited);
    }
    let failed = checker.failed();
    diagnostics.append(&mut checker.diagnostics);
    Ok(match fold(&value, &checker.program.room_for_text) {
        _ if failed => State::Failed,
        Ok(value) => State::Folded(value),
        Err(fault) => {
            diagnostics.push(fault.report(syntax.name.text));
            State::Failed
        }
    })
}

impl Checker<'_, '_> {
    /// A use of a constant, as a literal.
    pub(super) fn constant(&mut self, id: ConstantId, span: Span) -> Expr {
        let constant = &self.program.constants[id.index()];
        let name = constant.syntax.name;
        self.program.note_use(self.file, name.span);
        match &constant.state {
            State::Folded(value) => {
                let (ty, literal) = value.literal();
                return self.node(literal, ty, span);
            }
            State::Unseen => self.awaited.push(id),
            State::Waiting => {
                let message = format!("the constant `{}` is defined in terms of itself", name.text);
                self.report(
                    Diagnostic::new(Code::CannotLower, span, message).related(name.span, "declared here"),
                );
            }
            State::Failed => {}
        }
        self.placeholder(span)
    }
}
