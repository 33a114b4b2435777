//! The syntax tree.
//!
//! Nodes live in an arena and names are slices of the source, so everything here is `Copy` and nothing is freed
//! node by node. Chains (`else if`, `+`, `..`, `and`, `or`, `??`) are lists, however long. Everything else nests at
//! most [`MAX_NESTING`] deep, so a phase may recurse on the tree.
//!
//! Parentheses leave no node. An `Error` node stands for something that has already been reported.

use crate::source::{FileId, Span};

/// How deep blocks, expressions and types may lie inside one another.
pub const MAX_NESTING: usize = 1_000;

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// `Name`, or `qualifier.Name` as in `net.Conn` and `Shape.Circle`.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    pub qualifier: Option<Name<'a>>,
    pub name: Name<'a>,
}

impl Path<'_> {
    pub fn span(&self) -> Span {
        self.qualifier.map_or(self.name.span, |qualifier| qualifier.span.to(self.name.span))
    }
}

// Declarations

#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    pub id: FileId,
    pub imports: &'a [Import<'a>],
    pub items: &'a [Item<'a>],
    /// A syntax error may have swallowed a declaration, so checking the program would report names that do exist.
    pub damaged: bool,
}

/// `use shared/util` or `using shared/util`.
#[derive(Clone, Copy, Debug)]
pub struct Import<'a> {
    /// `shared/util`.
    pub path: Name<'a>,
    /// `util`.
    pub name: Name<'a>,
    pub is_using: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Item<'a> {
    Function(&'a Function<'a>),
    Class(&'a Class<'a>),
    Interface(&'a Interface<'a>),
    Record(&'a Record<'a>),
    Union(&'a Union<'a>),
    Const(&'a Const<'a>),
    Test(&'a Test<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub is_pub: bool,
    /// Only in a class.
    pub is_static: bool,
    pub signature: Signature<'a>,
    pub body: Body<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Signature<'a> {
    pub name: Name<'a>,
    /// Without `self`.
    pub params: &'a [Param<'a>],
    pub result: Option<&'a Type<'a>>,
    /// From `fn` to the result type.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Param<'a> {
    pub mode: Mode,
    pub name: Name<'a>,
    pub ty: Type<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Shared,
    Mut,
    Take,
}

/// The block of a function or a test.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    pub block: Block<'a>,
    /// It holds a syntax error, so checking it would only report that error's echoes.
    pub damaged: bool,
}

/// `class C { … }` or `type C { … }`.
#[derive(Clone, Copy, Debug)]
pub struct Class<'a> {
    pub name: Name<'a>,
    pub is_gc: bool,
    pub fields: &'a [Field<'a>],
    pub methods: &'a [Function<'a>],
    pub consts: &'a [Const<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub name: Name<'a>,
    /// `?b: U` arrives as `b: ?U`.
    pub ty: Type<'a>,
    pub default: Option<&'a Expr<'a>>,
    /// `pub(read)`.
    pub is_read_only: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Interface<'a> {
    pub name: Name<'a>,
    pub methods: &'a [Signature<'a>],
}

/// `typedef R = { … }`.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    pub name: Name<'a>,
    pub fields: &'a [Field<'a>],
}

/// `type U = A | B(x: Int)`.
#[derive(Clone, Copy, Debug)]
pub struct Union<'a> {
    pub name: Name<'a>,
    pub variants: &'a [Variant<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Variant<'a> {
    pub name: Name<'a>,
    /// These have no defaults.
    pub payload: &'a [Field<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Const<'a> {
    pub name: Name<'a>,
    pub ty: Option<&'a Type<'a>>,
    pub value: Expr<'a>,
}

/// `test "name" { … }`.
#[derive(Clone, Copy, Debug)]
pub struct Test<'a> {
    /// The text between the quotes.
    pub name: Name<'a>,
    pub body: Body<'a>,
}

// Types

#[derive(Clone, Copy, Debug)]
pub struct Type<'a> {
    pub kind: TypeKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeKind<'a> {
    Named(&'a Path<'a>),
    /// `?T`. `??T` arrives as `?T`.
    Optional(&'a Type<'a>),
    Multi(&'a Type<'a>),
    Map(&'a Type<'a>, &'a Type<'a>),
    /// `ref C`.
    Ref(&'a Path<'a>),
}

// Statements

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub stmts: &'a [Stmt<'a>],
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    Let {
        name: Name<'a>,
        ty: Option<&'a Type<'a>>,
        value: &'a Expr<'a>,
    },
    /// `place = value`, or `place += value` and so on. The place is a `Name`, a `Field` or an `Index`.
    Assign {
        place: &'a Expr<'a>,
        op: Option<ArithmeticOp>,
        value: &'a Expr<'a>,
    },
    /// Also a `switch` or a `try` that stands as a statement.
    Expr(&'a Expr<'a>),
    /// The `if` and each `else if`, then the `else`.
    If {
        branches: &'a [Branch<'a>],
        otherwise: Option<&'a Block<'a>>,
    },
    While {
        condition: &'a Expr<'a>,
        body: Block<'a>,
    },
    DoWhile {
        body: Block<'a>,
        condition: &'a Expr<'a>,
    },
    For(&'a For<'a>),
    Return(Option<&'a Expr<'a>>),
    Break,
    Continue,
    /// `assert condition`, or `assert condition otherwise abort message`.
    Assert {
        condition: &'a Expr<'a>,
        message: Option<&'a Expr<'a>>,
        /// Written `assert(condition)`, which is a call if the program declares its own `assert`.
        like_call: bool,
    },
    /// A bare `{ … }`.
    Block(Block<'a>),
    Error,
}

#[derive(Clone, Copy, Debug)]
pub struct Branch<'a> {
    pub condition: Expr<'a>,
    pub body: Block<'a>,
}

/// `for value in subject` or `for key, value in subject`. `range(…)` and `fs.lines(…)` are ordinary calls here.
#[derive(Clone, Copy, Debug)]
pub struct For<'a> {
    pub key: Option<Name<'a>>,
    pub value: Name<'a>,
    /// `in take subject`.
    pub takes: bool,
    pub subject: Expr<'a>,
    pub body: Block<'a>,
}

// Expressions

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    /// A `-` before a number is part of the literal.
    Int(i64),
    Float(f64),
    Bool(bool),
    Nil,
    /// With its escapes resolved. `\xHH` can make it invalid UTF-8.
    Text(&'a [u8]),
    /// A Text literal with holes.
    Template(&'a [TemplatePart<'a>]),
    /// `self` too.
    Name(&'a str),
    /// `[a, b]`.
    Multi(&'a [Expr<'a>]),
    /// `{}`.
    EmptyMap,
    Construct(&'a Constructor<'a>),
    /// Also `module.member`, `Class.CONSTANT` and `Union.Variant`.
    Field {
        object: &'a Expr<'a>,
        name: &'a Name<'a>,
    },
    Index {
        object: &'a Expr<'a>,
        index: &'a Expr<'a>,
    },
    /// The callee is a `Name`, as in `f(x)` and `abort(x)`, or a `Field`, as in `x.f()` and `module.f()`.
    Call {
        callee: &'a Expr<'a>,
        args: &'a [Expr<'a>],
    },
    Negate(&'a Expr<'a>),
    Not(&'a Expr<'a>),
    /// Operators of one precedence, applied from the left: `a + b - c`. `rest` is never empty.
    Arithmetic {
        first: &'a Expr<'a>,
        rest: &'a [Operation<'a>],
    },
    Compare {
        op: CompareOp,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    },
    /// `a .. b .. c`. This and the next three have at least two operands.
    Concat(&'a [Expr<'a>]),
    /// `a ?? b ?? c`.
    Coalesce(&'a [Expr<'a>]),
    And(&'a [Expr<'a>]),
    Or(&'a [Expr<'a>]),
    As {
        value: &'a Expr<'a>,
        ty: &'a Type<'a>,
    },
    Switch(&'a Switch<'a>),
    Try(&'a Try<'a>),
    /// `insert C { f: e }`.
    Insert(&'a Constructor<'a>),
    /// `select C { … }`. What lies between the braces is skipped.
    Select(&'a Path<'a>),
    /// `delete e`.
    Delete(&'a Expr<'a>),
    Error,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplatePart<'a> {
    Text(&'a [u8]),
    /// `${e}`.
    Hole(Expr<'a>),
    /// `{{ e }}` in a backtick literal, which means `${esc("${e}")}`.
    Escaped(Expr<'a>),
}

/// `C { f: e, … }`.
#[derive(Clone, Copy, Debug)]
pub struct Constructor<'a> {
    pub class: Path<'a>,
    pub fields: &'a [FieldValue<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct FieldValue<'a> {
    pub name: Name<'a>,
    pub value: Expr<'a>,
}

/// One step of an [`ExprKind::Arithmetic`] chain.
#[derive(Clone, Copy, Debug)]
pub struct Operation<'a> {
    pub op: ArithmeticOp,
    pub op_span: Span,
    pub operand: Expr<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Switch<'a> {
    /// `switch take subject`.
    pub takes: bool,
    pub subject: Expr<'a>,
    /// In source order. At most one is the `default`, which need not be last.
    pub arms: &'a [Arm<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Arm<'a> {
    /// Empty for `default`.
    pub labels: &'a [Label<'a>],
    /// From `case` or `default` to the colon.
    pub head: Span,
    pub body: Block<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Label<'a> {
    /// A literal, a constant, or a variant without parentheses: `1`, `LIMIT`, `A`, `U.A`.
    Value(Expr<'a>),
    /// `C(x, y)` or `U.C(x, y)`.
    Payload { variant: Path<'a>, bindings: &'a [Name<'a>], span: Span },
}

/// `try body catch (error) handler`. A part written without braces arrives as a block of one statement.
#[derive(Clone, Copy, Debug)]
pub struct Try<'a> {
    pub body: Block<'a>,
    /// Absent in `catch handler`.
    pub error: Option<Name<'a>>,
    pub handler: Block<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArithmeticOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
}

impl ArithmeticOp {
    pub fn symbol(self) -> &'static str {
        match self {
            ArithmeticOp::Add => "+",
            ArithmeticOp::Subtract => "-",
            ArithmeticOp::Multiply => "*",
            ArithmeticOp::Divide => "/",
            ArithmeticOp::Remainder => "%",
            ArithmeticOp::BitAnd => "&",
            ArithmeticOp::BitOr => "|",
            ArithmeticOp::BitXor => "^",
            ArithmeticOp::ShiftLeft => "<<",
            ArithmeticOp::ShiftRight => ">>",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CompareOp {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl CompareOp {
    pub fn symbol(self) -> &'static str {
        match self {
            CompareOp::Equal => "==",
            CompareOp::NotEqual => "!=",
            CompareOp::Less => "<",
            CompareOp::LessOrEqual => "<=",
            CompareOp::Greater => ">",
            CompareOp::GreaterOrEqual => ">=",
        }
    }
}
