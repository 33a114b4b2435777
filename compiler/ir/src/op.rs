//! What an instruction can do. Operands are borrowed unless it says that they are consumed.

use smallvec::SmallVec;
use wo_format::builtins::Builtin;
use wo_format::layout::slot_offset;
use wo_format::types::{TypeId, Types};

use crate::{Function, FunctionId, SelectorId, Value, Variable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    Abs,
    /// Of a Bool.
    Not,
    FloatNeg,
    FloatAbs,
    Sqrt,
    IntToFloat,
    /// Traps BOUNDS.
    Trunc,
    /// Int to an owned `?Int`. Traps OOM.
    WrapInt,
    /// A `?Int` that is not nil, to Int.
    UnwrapInt,
    WrapFloat,
    UnwrapFloat,
    /// A Bool or a bare union to its optional: adds one.
    WrapTag,
    UnwrapTag,
    /// The variant's index, of a union that is not bare.
    Tag,
    /// The `TypeId` in an object's header, as an Int.
    TypeOf,
    /// The same word as a view of another type, neither of them Float.
    Cast,
    /// Of a Text or Bytes.
    TextLength,
    /// Of a multi or a map.
    Length,
    /// Native code only: the address of a multi's first element.
    Items,
    /// Native code only: the address of a Text's bytes.
    TextBytes,
}

/// Int arithmetic wraps. What traps, and the Float `Min` and `Max`, are in [`wo_format::arithmetic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    /// `And`, `Or` and `Xor` take two Ints or two Bools.
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Min,
    Max,
    /// Compares the words of any two values but Floats: scalars, identities, a test for nil.
    Eq,
    Ne,
    Lt,
    Le,
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
    FloatMin,
    FloatMax,
    FloatEq,
    FloatNe,
    FloatLt,
    FloatLe,
    /// Of a Text or Bytes, and an offset. Traps BOUNDS.
    ByteAt,
    /// Native code only: of `TextBytes`, and an offset that has been checked.
    ByteOf,
}

/// A field of a class (whose only variant is 0), or of one variant of a union.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId {
    pub owner: TypeId,
    pub variant: u32,
    pub index: u32,
}

impl FieldId {
    pub fn ty(self, types: &Types) -> TypeId {
        types.fields(self.owner, self.variant)[self.index as usize].ty
    }

    /// Whether it lies in a `@gc` object.
    pub fn is_shared(self, types: &Types) -> bool {
        types.class(self.owner).is_some_and(|class| class.shared)
    }

    pub fn offset(self, types: &Types) -> u32 {
        slot_offset(self.is_shared(types), self.index)
    }
}

/// A slot in memory. `ty` is the type that the slot is declared with. When that is Bool, an `Element`, `Item` or `Ref` is
/// read and written as one byte, which is also right for a Bool that has a word to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Field {
        object: Value,
        field: FieldId,
    },
    /// A peek, borrow or mutate of it traps BOUNDS. Once settled, a `CheckIndex` has done that, or it is proved in range.
    Element {
        list: Value,
        index: Value,
        ty: TypeId,
    },
    /// Native code only: an element, found from its multi's `Items`.
    Item {
        items: Value,
        index: Value,
        ty: TypeId,
    },
    Cell {
        cell: Value,
        ty: TypeId,
    },
    /// What an address points to: a `mut` argument, or a value in a map.
    Ref {
        address: Value,
        ty: TypeId,
    },
}

impl Place {
    pub fn ty(self, types: &Types) -> TypeId {
        match self {
            Self::Field { field, .. } => field.ty(types),
            Self::Element { ty, .. }
            | Self::Item { ty, .. }
            | Self::Cell { ty, .. }
            | Self::Ref { ty, .. } => ty,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClaimMode {
    Shared,
    Exclusive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    pub value: Value,
    /// Consumed by the call, even if it traps.
    pub taken: bool,
}

pub type Arguments = SmallVec<Argument, 3>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Unary(UnaryOp, Value),
    Binary(BinaryOp, Value, Value),
    /// Native code only: the second value if the first is true, else the third. All are views.
    Select(Value, Value, Value),

    /// Allocates an instance, or a variant with a payload, and consumes `fields` unless it traps OOM. Borrow words start
    /// at zero. Allocating a `@gc` object is the only time that the collector may step.
    New {
        ty: TypeId,
        variant: u32,
        fields: SmallVec<Value, 4>,
    },
    /// An owned copy of a word that is nil, counted or a `@gc` reference.
    Retain(Value),
    /// Consumes any owned value, and frees what only it held. Of a cell, that is its content. Of a claim, it is the end.
    Drop(Value),
    /// Consumes the value, and gives an owned slot in the frame that holds it. A cell is never a block's argument.
    Cell(Value),
    /// Consumes a cell, and gives back what it holds.
    Uncell(Value),

    /// Copies the word out of a place, as a view. On a `@gc` field it traps BORROW during a mutate.
    Peek(Place),
    /// Begins a shared access, and gives an owned `Access`. On a `@gc` field it traps BORROW during a mutate, and the
    /// object must be kept alive until the end.
    Borrow(Place),
    /// Begins an exclusive access to the place and all that it owns. On a `@gc` field it traps BORROW during any other
    /// access. Whatever changes data owned by a `@gc` object does so inside a mutate of the field that it lies under.
    Mutate(Place),
    /// The word in the place, as a view. `Read`, `Write`, `Swap` and `Address` take the very value that the begin gave.
    Read(Value),
    /// Access, value. Consumes the value. If the place's type needs a drop, gives the old one, owned.
    Write(Value, Value),
    /// Exchanges the contents of two mutates, which may be of one place unless that is a `@gc` field.
    Swap(Value, Value),
    /// The address of a mutate's place, for a callee that writes it.
    Address(Value),
    /// Consumes an access, which may have come through block parameters or a cell, and may be nil.
    End(Value),
    /// Traps BORROW if the Bool is true: two paths that differ only in their indexes have met.
    Conflict(Value),

    /// Settled only: the word in a place, as a view.
    Load(Place),
    /// Settled only: the word in a place, owned. A `Store` refills the place before anything can trap.
    Take(Place),
    /// Settled only: overwrites a place, and consumes the value.
    Store(Place, Value),
    /// Settled only.
    AddressOf(Place),
    /// Settled only: multi, index. Traps BOUNDS.
    CheckIndex(Value, Value),
    /// Native code only: index, length. Traps BOUNDS as `CheckIndex` does.
    CheckBelow(Value, Value),
    /// Native code only: offset, length. Traps BOUNDS as `ByteAt` does.
    CheckByte(Value, Value),
    /// Settled only: marks a `@gc` field's borrow word and gives the owned claim, or traps BORROW.
    Claim(ClaimMode, Value, FieldId),
    /// Settled only: traps as that claim would, and claims nothing.
    Probe(ClaimMode, Value, FieldId),
    /// Settled only: the collector's barrier. References under this `@gc` object are about to change.
    Touch(Value),

    Call(FunctionId, Arguments),
    /// Chooses the function by the class of the first argument.
    CallMethod(SelectorId, Arguments),
    /// One of the table's `called` rows. Its result is owned if its type needs a drop.
    Builtin(Builtin, Arguments),

    /// Only until SSA is constructed.
    Get(Variable),
    /// Only until SSA is constructed.
    Set(Variable, Value),
}

/// Writes the walk over operands once, for both kinds of reference.
macro_rules! walk_operands {
    ($op:expr, $visit:expr $(, $mutable:tt)?) => {{
        let mut visit = $visit;
        let mut visit_place = |place: &$($mutable)? Place| match place {
            Place::Field { object: base, .. } | Place::Cell { cell: base, .. } | Place::Ref { address: base, .. } => visit(base),
            Place::Element { list: base, index, .. } | Place::Item { items: base, index, .. } => {
                visit(base);
                visit(index);
            }
        };
        match $op {
            Op::Peek(place) | Op::Borrow(place) | Op::Mutate(place) | Op::Load(place) | Op::Take(place)
            | Op::AddressOf(place) => visit_place(place),
            Op::Store(place, value) => {
                visit_place(place);
                visit(value);
            }
            Op::Unary(_, value) | Op::Retain(value) | Op::Drop(value) | Op::Cell(value) | Op::Uncell(value)
            | Op::Read(value) | Op::Address(value) | Op::End(value) | Op::Conflict(value) | Op::Claim(_, value, _)
            | Op::Probe(_, value, _) | Op::Touch(value) | Op::Set(_, value) => visit(value),
            Op::Binary(_, first, second) | Op::Write(first, second) | Op::Swap(first, second)
            | Op::CheckIndex(first, second) | Op::CheckBelow(first, second) | Op::CheckByte(first, second) => {
                visit(first);
                visit(second);
            }
            Op::Select(first, second, third) => [first, second, third].into_iter().for_each(visit),
            Op::New { fields, .. } => fields.into_iter().for_each(visit),
            Op::Call(_, arguments) | Op::CallMethod(_, arguments) | Op::Builtin(_, arguments) => {
                arguments.into_iter().for_each(|argument| visit(&$($mutable)? argument.value));
            }
            Op::Get(_) => {}
        }
    }};
}

impl Op {
    pub fn for_each_operand(&self, mut visit: impl FnMut(Value)) {
        walk_operands!(self, |value: &Value| visit(*value))
    }

    pub fn any_operand(&self, mut test: impl FnMut(Value) -> bool) -> bool {
        let mut found = false;
        self.for_each_operand(|operand| found |= test(operand));
        found
    }

    pub fn uses(&self, value: Value) -> bool {
        self.any_operand(|operand| operand == value)
    }

    pub fn for_each_operand_mut(&mut self, visit: impl FnMut(&mut Value)) {
        walk_operands!(self, visit, mut)
    }

    /// The operands in consuming positions. Some may be scalars or constants, which own nothing.
    pub fn for_each_consumed(&self, mut visit: impl FnMut(Value)) {
        match self {
            Self::Drop(value)
            | Self::Cell(value)
            | Self::Uncell(value)
            | Self::End(value)
            | Self::Write(_, value)
            | Self::Store(_, value) => visit(*value),
            Self::New { fields, .. } => fields.iter().copied().for_each(visit),
            _ => self
                .arguments()
                .iter()
                .filter(|argument| argument.taken)
                .for_each(|argument| visit(argument.value)),
        }
    }

    pub fn any_consumed(&self, mut test: impl FnMut(Value) -> bool) -> bool {
        let mut found = false;
        self.for_each_consumed(|operand| found |= test(operand));
        found
    }

    /// Empty unless this is a call of some kind.
    pub fn arguments(&self) -> &[Argument] {
        match self {
            Self::Call(_, arguments) | Self::CallMethod(_, arguments) | Self::Builtin(_, arguments) => {
                arguments
            }
            _ => &[],
        }
    }

    /// Whether a settled instruction needs a line and a drop map.
    pub fn may_trap(&self, function: &Function) -> bool {
        let constant = |value| function.word(value).map(|word| word as i64);
        match *self {
            Self::Unary(op, _) => matches!(op, UnaryOp::Trunc | UnaryOp::WrapInt),
            Self::Binary(BinaryOp::Div | BinaryOp::Rem, _, divisor) => {
                matches!(constant(divisor), None | Some(0 | -1))
            }
            Self::Binary(BinaryOp::Shl | BinaryOp::Shr, _, count) => !matches!(constant(count), Some(0..64)),
            Self::Binary(op, ..) => op == BinaryOp::ByteAt,
            Self::Builtin(builtin, _) => !matches!(
                builtin,
                Builtin::MapFind
                    | Builtin::MapNext
                    | Builtin::MapKey
                    | Builtin::MapValue
                    | Builtin::TextEqual
                    | Builtin::TextCompare
            ),
            Self::New { .. }
            | Self::Conflict(_)
            | Self::CheckIndex(..)
            | Self::CheckBelow(..)
            | Self::CheckByte(..)
            | Self::Claim(..)
            | Self::Probe(..)
            | Self::Call(..)
            | Self::CallMethod(..) => true,
            _ => false,
        }
    }
}
