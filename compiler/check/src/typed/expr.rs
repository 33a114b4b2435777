//! Expressions of the typed tree.

use std::sync::Arc;

use wo_format::types::{InterfaceId, TypeId};
use wo_syntax::Span;

use super::{ArithmeticOp, Block, Builtin, CompareOp, ExprId, FunctionId, LocalId};

#[derive(Debug)]
pub struct Expr {
    pub id: ExprId,
    pub ty: TypeId,
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Debug)]
pub enum ExprKind {
    Int(i64),
    Float(f64),
    Bool(bool),
    Text(Arc<[u8]>),
    /// Of an optional type, or of `json.Value`.
    Nil,

    // Places. What a place lies in need not be one: `make().items[0]`.
    Local(LocalId),
    /// `object` is of a class or a record.
    Field {
        object: Box<Expr>,
        field: u32,
    },
    /// `xs[i]` and `get(xs, i)`. Traps BOUNDS.
    Element {
        list: Box<Expr>,
        index: Box<Expr>,
    },
    /// `latest(xs)`. Traps BOUNDS.
    Latest(Box<Expr>),
    /// `get(m, k)`, and `m[k]` used as a V. Traps KEY.
    Entry {
        map: Box<Expr>,
        key: Box<Expr>,
    },
    /// `m[k]` used as a `?V`, which is nil if the key is missing. Nothing is assigned to it.
    Lookup {
        map: Box<Expr>,
        key: Box<Expr>,
    },
    /// `val_at(m, i)`. Traps BOUNDS.
    ValueAt {
        map: Box<Expr>,
        index: Box<Expr>,
    },

    // Conversions. Each stands for the same place or temporary as its operand, so it borrows or moves as that would.
    /// T to `?T`.
    Wrap(Box<Expr>),
    /// `?T` to T.
    Unwrap {
        value: Box<Expr>,
        check: NilCheck,
    },
    /// A class or an interface to an interface, or an optional one to an optional one. The word stays the same.
    Upcast(Box<Expr>),

    /// `[a, b]`, `[]` and `multi_new()`.
    List(Vec<Expr>),
    /// `{}` and `map_new()`.
    EmptyMap,
    /// An instance of `ty`. Every field is here once: those written, in source order, then those left out, each as nil,
    /// a literal or a call of its default.
    Construct(Vec<FieldValue>),
    /// A value of the union `ty`.
    Variant {
        variant: u32,
        payload: Vec<Expr>,
    },
    /// A receiver is the first argument.
    ///
    /// A `mut` argument need not be a place. If it is one that the callee may replace wholly, it is no `Upcast`, and is a
    /// `Wrap`, an `Unwrap` or a `Lookup` only where T and `?T` are the same word.
    Call {
        callee: Callee,
        args: Vec<Expr>,
    },

    /// On an Int or a Float.
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// Applied from the left. Every operand is of `ty`, which is Int or Float.
    Arithmetic {
        first: Box<Expr>,
        rest: Vec<Operation>,
    },
    /// Both operands have one type. Only Int, Float, Text and Bytes are ordered; any type has `==` and `!=`.
    Compare {
        op: CompareOp,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// `x == nil`. If `x` is neither optional nor a `json.Value`, it is evaluated and the answer is false.
    IsNil(Box<Expr>),
    /// `a .. b` and `"${a}${b}"`: one or more parts, each a Text, Int, Float, Bool or bare union, joined as a Text.
    Concat(Vec<Expr>),
    /// At least two operands, as for `Or`.
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// `a ?? b ?? c`. The last operand is of `ty`. The others are of `?ty` (which is `ty` if that is optional or
    /// `json.Value`).
    Coalesce(Vec<Expr>),

    /// Of type `UNIT` or `NEVER` if no arm has a value.
    Switch(Box<Switch>),
    /// Of type `UNIT` or `NEVER` if neither part has a value.
    Try(Box<Try>),
    /// Statements in the place of an expression, such as `set(…)` as an operand.
    Block(Box<Block>),
    /// Evaluates and discards the operands, then traps DB. `ty` is what the form would have given.
    Database {
        keyword: &'static str,
        operands: Vec<Expr>,
    },
    /// Stands for something that has been reported. Never in a function without `has_errors`.
    Error,
}

/// What happens if an unwrapped value is nil.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NilCheck {
    /// It cannot be.
    Proved,
    /// Traps BOUNDS. Either it is untested (WO-W211), or another reference could have written it since its test.
    Bounds,
    /// Traps KEY: it comes from a lookup.
    Key,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Function(FunctionId),
    /// A method of the first argument's interface, by its index in the method table.
    Interface {
        interface: InterfaceId,
        method: u32,
    },
    /// The overload that fits, with the modes of its row in the table. `JsonDecode` has the type `?T`.
    ///
    /// Never a row that starts with `$`, nor one that the tree has another form for: `get`, `set`, `latest`, `val_at`,
    /// `fs.lines` and `io.lines`. `Sort` is of Ints, Floats, Texts or Bytes.
    Builtin(Builtin),
    /// `sort(xs)` on instances of a class, ordered by its `fn less(other: C) -> Bool`. The one argument is `mut`.
    SortBy {
        less: FunctionId,
    },
}

#[derive(Debug)]
pub struct FieldValue {
    pub field: u32,
    pub value: Expr,
}

/// One step of an [`ExprKind::Arithmetic`] chain.
#[derive(Debug)]
pub struct Operation {
    pub op: ArithmeticOp,
    pub op_span: Span,
    pub operand: Expr,
}

#[derive(Debug)]
pub struct Switch {
    /// `switch take subject`.
    pub takes: bool,
    /// An Int, a Text, a Bool or a union.
    pub subject: Expr,
    /// No label occurs twice. An arm whose labels all came earlier has none.
    pub arms: Vec<Arm>,
    /// Absent only if the arms cover every variant, or both Bools.
    pub default: Option<Block>,
}

#[derive(Debug)]
pub struct Arm {
    pub labels: Vec<Label>,
    /// Empty, or a local for each field of the payload. Every label then has a payload of those same types.
    pub bindings: Vec<LocalId>,
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    Int(i64),
    Bool(bool),
    Text(Box<[u8]>),
    Variant(u32),
}

#[derive(Debug)]
pub struct Try {
    pub body: Block,
    /// An owned `Error`.
    pub error: Option<LocalId>,
    pub handler: Block,
}
