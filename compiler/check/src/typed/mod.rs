//! The typed tree: a program with every name resolved and every conversion spelled out.
//!
//! What a later phase may rely on:
//!
//! - A value has exactly the type of the place, parameter or operator that it goes to. The one exception is a value of
//!   type `NEVER`, which may stand anywhere, because control does not get past it.
//! - Constants are folded and inlined. Modules, `using` and type aliases are gone.
//! - Chains (`else if`, `+`, `..`, `and`, `or`, `??`) are lists. Everything else nests no deeper than a small multiple
//!   of [`wo_syntax::ast::MAX_NESTING`], so a phase may recurse.
//! - Control cannot reach the end of a function that has a result, or of a [`Block`] that owes a value and has none.
//! - Of ownership it says only which locals are aliases, and not what moves or what may be written.
//!
//! A function marked [`Function::has_errors`] promises none of this.

mod expr;
mod stmt;
mod walk;

use std::collections::BTreeMap;
use std::ops::Index;

pub use expr::*;
pub use stmt::*;
pub use walk::Node;
pub use wo_format::builtins::{Builtin, Mode};
use wo_format::types::{InterfaceId, TypeId, Types};
use wo_syntax::Span;
pub use wo_syntax::ast::{ArithmeticOp, CompareOp};

wo_format::define_id! {
    /// An index into [`Program::functions`].
    FunctionId;
    /// An index into [`Function::locals`]. Each `let` has its own, so shadowing is gone.
    LocalId;
    /// Unique in its function and below [`Function::expr_count`], for side tables. The order means nothing.
    ExprId;
}

#[derive(Debug)]
pub struct Program {
    pub types: Types,
    pub functions: Vec<Function>,
    /// By `InterfaceId`.
    pub method_tables: Vec<MethodTable>,
    /// For each field that `has_default`, by class and field index, the function that computes it.
    pub defaults: BTreeMap<(TypeId, u32), FunctionId>,
    /// The `pub(read)` fields, by class and field index, and where each is declared.
    pub read_only: BTreeMap<(TypeId, u32), Span>,
    /// Takes nothing or a `multi Text` (in any mode), and returns nothing or an Int.
    pub main: Option<FunctionId>,
    /// In source order. Each function's name is its test's.
    pub tests: Vec<FunctionId>,
}

#[derive(Debug)]
pub struct Function {
    /// Without its class or module. A default has the name of its field.
    pub name: String,
    pub kind: FunctionKind,
    /// The name in the declaration.
    pub span: Span,
    /// The first locals are the parameters, and `self` is the first parameter of a method. Its mode is `Borrow`
    /// whatever the method does to it.
    pub params: Vec<Mode>,
    /// `UNIT` if there is none.
    pub result: TypeId,
    pub locals: Vec<Local>,
    /// Never has a value.
    pub body: Block,
    pub expr_count: u32,
    /// An error has been reported in it. Its body is empty, and a parameter or result of unknown type is `NEVER`.
    pub has_errors: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Free,
    /// A method of this class.
    Method(TypeId),
    /// A `static fn` of this class.
    Static(TypeId),
    /// Returns the default of a field of this class. It has no parameters.
    Default(TypeId),
    Test,
}

impl FunctionKind {
    /// The class whose declaration holds the function.
    pub fn class(self) -> Option<TypeId> {
        match self {
            Self::Method(class) | Self::Static(class) | Self::Default(class) => Some(class),
            Self::Free | Self::Test => None,
        }
    }
}

#[derive(Debug)]
pub struct Local {
    pub name: Box<str>,
    /// The same for its whole life: narrowing shows as [`ExprKind::Unwrap`] where it is used.
    pub ty: TypeId,
    /// The name where it is declared.
    pub span: Span,
    /// It points at a place, and owns nothing. No parameter is one.
    pub is_alias: bool,
}

/// An interface's methods, and the functions behind them.
#[derive(Debug, Default)]
pub struct MethodTable {
    pub methods: Vec<InterfaceMethod>,
    /// One for each of the interface's `implementers`, in the same order.
    pub implementations: Vec<Implementation>,
}

#[derive(Debug)]
pub struct InterfaceMethod {
    pub name: String,
    pub span: Span,
    /// Without `self`. Every implementation has exactly these, and this result.
    pub params: Vec<(Mode, TypeId)>,
    pub result: TypeId,
}

#[derive(Debug)]
pub struct Implementation {
    pub class: TypeId,
    /// In the order of the interface's methods.
    pub methods: Vec<FunctionId>,
}

impl Program {
    /// Every function that a call through an interface may reach.
    pub fn implementations(&self, interface: InterfaceId, method: u32) -> impl Iterator<Item = FunctionId> {
        let table = &self.method_tables[interface.index()];
        table.implementations.iter().map(move |implementation| implementation.methods[method as usize])
    }

    /// The name with its class: `Product.current_price`.
    pub fn qualified_name(&self, function: FunctionId) -> String {
        let Function { name, kind, .. } = &self[function];
        match kind.class() {
            Some(class) => format!("{}.{name}", self.types.name(class)),
            None => name.clone(),
        }
    }
}

impl Index<FunctionId> for Program {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id.index()]
    }
}

impl Index<LocalId> for Function {
    type Output = Local;

    fn index(&self, id: LocalId) -> &Local {
        &self.locals[id.index()]
    }
}
