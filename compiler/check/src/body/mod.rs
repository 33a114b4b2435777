//! Checks one body: a function, a test, a field's default or a constant.
//!
//! Expressions are checked from the inside out. A *hint* travels inward, to say what `[]` or an ambiguous variant should
//! be, but binds nobody: whoever needs a type then converts to it, with [`Checker::coerce`].

mod aliases;
mod assign;
mod builtins;
mod calls;
mod conditions;
mod constants;
mod construct;
mod convert;
mod expr;
mod flow;
mod loops;
mod names;
mod operators;
mod places;
mod scope;
mod shape;
mod stmt;
mod switch;
mod try_catch;

use std::rc::Rc;

pub use constants::fold_constants;
use convert::Reason;
use flow::Flow;
use loops::LoopExits;
use rustc_hash::FxHashSet;
use scope::{Role, Scope};
use wo_format::types::TypeId;
use wo_syntax::diagnostic::has_errors;
use wo_syntax::{Code, Diagnostic, FileId, Span, ast};

use crate::declarations::{ConstantId, Declarations, FunctionBody, Signature};
use crate::typed::*;
use crate::writes::{Assumption, Question, Use, Writes};

/// The type that an expression is probably wanted as. `NEVER` says that an error has made it unknown.
type Hint = Option<TypeId>;

const UNKNOWN: Hint = Some(TypeId::NEVER);

pub struct CheckedBody {
    pub function: Function,
    pub diagnostics: Vec<Diagnostic>,
    /// What it took for granted, for want of [`Writes`].
    pub assumptions: Vec<Assumption>,
}

struct Checker<'c, 'a> {
    program: &'c mut Declarations<'a>,
    file: FileId,
    /// The class whose declaration holds the body.
    class: Option<TypeId>,
    /// None in a constant.
    function: Option<FunctionId>,

    scope: Scope<'a>,
    flow: Flow,
    /// The loops around this point, innermost last.
    loops: Vec<LoopExits>,
    /// The `let`s that start as a narrowed value but are later given one that may be nil, and so stay optional.
    optional_lets: FxHashSet<Span>,

    writes: Option<&'c mut Writes>,
    assumptions: Vec<Assumption>,
    uses: Vec<Use>,
    /// The constants that were named before they had been folded.
    awaited: Vec<ConstantId>,

    expr_count: u32,
    diagnostics: Vec<Diagnostic>,
    /// It uses something whose error was reported elsewhere.
    tainted: bool,
}

pub fn check_function(
    program: &mut Declarations,
    id: FunctionId,
    mut writes: Option<&mut Writes>,
) -> (CheckedBody, Vec<Use>) {
    let declaration = &program.functions[id.index()];
    let (kind, syntax, signature) = (declaration.kind, declaration.body, Rc::clone(&declaration.signature));
    let mut optional_lets = FxHashSet::default();
    loop {
        let known = optional_lets.len();
        let checker = Checker::new(program, signature.span.file, kind.class());
        let mut checker =
            Checker { function: Some(id), writes: writes.as_deref_mut(), optional_lets, ..checker };
        let body = checker.function_body(&signature, syntax);
        if checker.optional_lets.len() == known {
            return checker.finish(&signature, kind, body);
        }
        optional_lets = checker.optional_lets;
    }
}

impl<'c, 'a> Checker<'c, 'a> {
    fn new(program: &'c mut Declarations<'a>, file: FileId, class: Option<TypeId>) -> Self {
        Checker {
            program,
            file,
            class,
            function: None,
            scope: Scope::default(),
            flow: Flow::default(),
            loops: Vec::new(),
            optional_lets: FxHashSet::default(),
            writes: None,
            assumptions: Vec::new(),
            uses: Vec::new(),
            awaited: Vec::new(),
            expr_count: 0,
            diagnostics: Vec::new(),
            tainted: false,
        }
    }

    fn function_body(&mut self, signature: &Signature<'a>, syntax: FunctionBody<'a>) -> Block {
        self.tainted = signature.has_errors();
        for (index, param) in signature.params.iter().enumerate() {
            let role =
                if signature.has_self && index == 0 { Role::Receiver } else { Role::Param(param.mode) };
            self.scope.declare(param.name, param.ty, role);
        }
        match syntax {
            FunctionBody::Default(value) => {
                let value = self.expect(value, signature.result, Reason::Declared(signature.result_span));
                let span = value.span;
                Block { stmts: vec![Stmt { kind: StmtKind::Return(Some(value)), span }], value: None, span }
            }
            FunctionBody::Block(body) if body.damaged => {
                self.tainted = true;
                Block::default()
            }
            FunctionBody::Block(body) => {
                let block = self.block(&body.block);
                self.check_end(signature, &block);
                block
            }
        }
    }

    fn check_end(&mut self, signature: &Signature, body: &Block) {
        let last_value = match body.stmts.last() {
            Some(Stmt { kind: StmtKind::Expr(value), .. }) => Some(value),
            _ => None,
        };
        // A last statement that has an error in it may have been meant as an exit.
        let ends = !self.flow.is_reachable() || last_value.is_some_and(|value| value.ty == TypeId::NEVER);
        if ends || matches!(signature.result, TypeId::UNIT | TypeId::NEVER) {
            return;
        }
        let ast::Name { text, span } = signature.name;
        let message = format!("`{text}` can end without returning `{}`", self.type_name(signature.result));
        let error = Diagnostic::new(Code::MissingReturn, span, message)
            .related(body.span.last(), "control can reach this point");
        self.report(match last_value {
            Some(value) if value.ty == signature.result => {
                error.related(value.span, "this value is discarded").help("write `return` before it")
            }
            _ => error.help("end every path with `return` or `abort`"),
        });
    }

    fn finish(self, signature: &Signature, kind: FunctionKind, body: Block) -> (CheckedBody, Vec<Use>) {
        let has_errors = self.failed();
        let function = Function {
            name: signature.name.text.into(),
            kind,
            span: signature.name.span,
            params: signature.params.iter().map(|param| param.mode).collect(),
            result: signature.result,
            locals: self.scope.into_locals(),
            body: if has_errors { Block::default() } else { body },
            expr_count: self.expr_count,
            has_errors,
        };
        (CheckedBody { function, diagnostics: self.diagnostics, assumptions: self.assumptions }, self.uses)
    }

    fn failed(&self) -> bool {
        self.tainted || has_errors(&self.diagnostics)
    }

    /// A write that makes the answer yes. Until the callees have been checked, it is taken to be no.
    fn ask(&mut self, question: Question) -> Option<Span> {
        match &mut self.writes {
            Some(writes) => writes.find(&question),
            None => {
                self.assumptions.push(Assumption::AnswerIsNo(question));
                None
            }
        }
    }

    fn node(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> Expr {
        self.expr_count += 1;
        Expr { id: ExprId(self.expr_count - 1), ty, span, kind }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Stands for something that has been reported. Past an exit a `NEVER` may be the exit's own, which is no error.
    fn placeholder(&mut self, span: Span) -> Expr {
        if !self.flow.is_reachable() {
            return self.abandon([], span);
        }
        self.tainted = true;
        self.node(ExprKind::Error, TypeId::NEVER, span)
    }

    fn fail(&mut self, diagnostic: Diagnostic) -> Expr {
        let span = diagnostic.span;
        self.report(diagnostic);
        self.placeholder(span)
    }

    /// Checks operands that have nowhere to go, for the errors of their own.
    fn check_loosely(&mut self, operands: impl IntoIterator<Item = &'a ast::Expr<'a>>) {
        for operand in operands {
            self.expr(operand, UNKNOWN);
        }
    }

    /// What is left of an operation once one of its operands has turned out to be `NEVER`.
    fn abandon(&mut self, operands: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
        let stmts =
            operands.into_iter().map(|operand| Stmt { span: operand.span, kind: StmtKind::Expr(operand) });
        let block = Block { stmts: stmts.collect(), value: None, span };
        self.node(ExprKind::Block(Box::new(block)), TypeId::NEVER, span)
    }

    fn type_name(&self, ty: TypeId) -> String {
        self.program.types.name(ty)
    }

    /// How a message refers to the code at `span`: by quoting it, if it is short.
    fn quote(&self, span: Span) -> String {
        self.excerpt(span).map_or("this value".into(), |text| format!("`{text}`"))
    }

    fn excerpt(&self, span: Span) -> Option<&'a str> {
        Some(self.program.sources.text(span)).filter(|text| text.len() <= 40 && !text.contains('\n'))
    }
}
