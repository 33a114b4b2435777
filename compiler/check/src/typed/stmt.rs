//! Statements of the typed tree.

use wo_syntax::Span;

use super::{ArithmeticOp, Expr, LocalId};

/// A scope.
#[derive(Debug, Default)]
pub struct Block {
    pub stmts: Vec<Stmt>,
    /// What a part of a `switch` or `try` yields. It is evaluated last, inside the scope.
    pub value: Option<Box<Expr>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StmtKind {
    Let {
        local: LocalId,
        value: Expr,
    },
    /// `place = value`, and `set(c, k, value)`.
    ///
    /// The place is a `Local`, a `Field`, an `Element`, a `ValueAt`, or an `Entry`, which here inserts a missing key.
    /// What it lies in may be any expression.
    Assign {
        place: Expr,
        value: Expr,
    },
    /// `place += value` and so on, on Ints or Floats.
    ///
    /// The place is one that `Assign` takes, and an `Entry` starts a missing value at zero. It may also be an
    /// `Unwrap` of one: then the `?T` inside is read, unwrapped, and stored again as a `?T`.
    Update {
        place: Expr,
        op: ArithmeticOp,
        value: Expr,
    },
    /// Its value, of any type, is discarded.
    Expr(Expr),
    If {
        branches: Vec<Branch>,
        otherwise: Option<Block>,
    },
    /// A condition that is always true is the literal `Bool(true)`, here and in `DoWhile`.
    While {
        condition: Expr,
        body: Block,
    },
    /// The condition cannot see the body's locals.
    DoWhile {
        body: Block,
        condition: Expr,
    },
    For(Box<For>),
    /// Has a value exactly when the function has a result.
    Return(Option<Expr>),
    /// Leaves the innermost loop, also from inside a `switch` or a `try`. Never in a loop's own condition.
    Break,
    Continue,
    /// Traps EXPLICIT unless the condition holds. The message, a Text, is evaluated only then.
    ///
    /// Without a message, a condition that is a `Compare` has both operands at hand, for the trap to show.
    Assert {
        condition: Expr,
        message: Option<Box<Expr>>,
    },
    Block(Block),
}

#[derive(Debug)]
pub struct Branch {
    pub condition: Expr,
    pub body: Block,
}

#[derive(Debug)]
pub struct For {
    /// A map's key, or else the number of the turn, from 0. The body may assign it, and `value`, with no effect on
    /// the loop.
    pub key: Option<LocalId>,
    pub value: LocalId,
    pub source: ForSource,
    pub body: Block,
}

#[derive(Debug)]
pub enum ForSource {
    /// `range(from, to)` or `range(from, to, step)`.
    Range { from: Expr, to: Expr, step: Option<Expr> },
    /// A multi. `takes` is `for x in take xs`.
    List { subject: Expr, takes: bool },
    /// A map. `for k in m` arrives with a `value` that nothing uses.
    Map { subject: Expr, takes: bool },
    /// `fs.lines(path)`, or `io.lines()` if there is no path.
    Lines { path: Option<Expr> },
}
