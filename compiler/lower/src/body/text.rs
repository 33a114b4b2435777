//! Joining Texts, and appending to one in place.

use wo_check::typed::{Builtin, Expr, ExprKind};
use wo_format::types::{Type, TypeId};
use wo_ir::{Argument, Arguments, Op, Value, ValueKind};

use super::Body;
use super::hold::Hold;
use super::slot::Slot;
use crate::unit::Routine;

/// More pieces than this are joined before they are appended to a place, so that they are not all held at once.
const MAX_PIECES: usize = 8;

/// A Text, an Int or a Float, and the builtin that appends it.
#[derive(Clone, Copy)]
pub(super) struct Piece(Builtin, Value);

impl<'a> Body<'_, 'a> {
    pub(super) fn concat(&mut self, parts: &'a [Expr]) -> Value {
        let (start, rest) = match parts.split_first() {
            Some((first, rest)) if first.ty == TypeId::TEXT => (self.value(first), rest),
            _ => (self.text(b""), parts),
        };
        rest.iter().fold(start, |joined, part| {
            self.scoped(|this| {
                this.pend(joined);
                let piece = this.piece(part, Hold::Brief);
                this.at(part.span);
                this.append(joined, piece)
            })
        })
    }

    fn append(&mut self, text: Value, Piece(builtin, more): Piece) -> Value {
        self.ir.builtin(builtin, &[text, more], TypeId::TEXT)
    }

    fn piece(&mut self, part: &'a Expr, hold: Hold) -> Piece {
        let value = self.operand(part, hold);
        let text = match self.types[part.ty] {
            Type::Int => return Piece(Builtin::AppendInt, value),
            Type::Float => return Piece(Builtin::AppendFloat, value),
            Type::Bool => {
                let (join, otherwise) = (self.ir.join_as(TypeId::TEXT, ValueKind::View), self.ir.fork(value));
                for (block, name) in [(self.ir.block, "true"), (otherwise, "false")] {
                    self.ir.enter(block);
                    let name = self.text(name.as_bytes());
                    self.ir.arrive(join, name);
                }
                self.ir.resume(join)
            }
            Type::Union(_) => {
                self.at(part.span);
                let namer = self.unit.function(Routine::VariantName(part.ty));
                let arguments = Arguments::from([Argument { value, taken: false }]);
                let name = self.ir.owned(Op::Call(namer, arguments), TypeId::TEXT);
                self.hold(name)
            }
            _ => value,
        };
        Piece(Builtin::Append, text)
    }

    /// Evaluates what is about to be appended to `place`. No piece is a mere view of the Text that will grow.
    pub(super) fn pieces(&mut self, place: &Expr, parts: &'a [Expr]) -> Vec<Piece> {
        if parts.len() > MAX_PIECES {
            let joined = self.concat(parts);
            return vec![Piece(Builtin::Append, self.hold(joined))];
        }
        let piece = |(position, part): (usize, &'a Expr)| {
            let hold = self.hold_across(Hold::AcrossCall, &parts[position + 1..]);
            self.piece(part, if resembles(place, part) { Hold::Firm } else { hold })
        };
        parts.iter().enumerate().map(piece).collect()
    }

    /// Appends to the Text in a variable or in opened memory.
    pub(super) fn append_to(&mut self, slot: Slot, pieces: &[Piece]) {
        if let Slot::Variable(..) = slot {
            let start = self.take(slot);
            let joined = pieces.iter().fold(start, |joined, &piece| self.append(joined, piece));
            return self.store(slot, joined);
        }
        let address = self.address(slot);
        for &piece in pieces {
            let more = match piece {
                Piece(Builtin::Append, text) => text,
                number => {
                    let empty = self.text(b"");
                    let digits = self.append(empty, number);
                    self.hold(digits)
                }
            };
            self.ir.builtin(Builtin::AppendAt, &[address, more], TypeId::UNIT);
        }
    }
}

/// Whether `read` looks as if it gives what is in `place`. It is certain to say so of one local, and otherwise a guess.
pub(super) fn resembles(place: &Expr, read: &Expr) -> bool {
    match (&place.kind, &read.kind) {
        (_, ExprKind::Unwrap { value, .. }) => resembles(place, value),
        (_, ExprKind::Coalesce(operands)) => resembles(place, &operands[0]),
        (ExprKind::Local(one), ExprKind::Local(other)) => one == other,
        (ExprKind::Field { object: one, field }, ExprKind::Field { object: other, field: same }) => {
            field == same && one.ty == other.ty
        }
        (
            ExprKind::Element { list: one, .. },
            ExprKind::Element { list: other, .. } | ExprKind::Latest(other),
        )
        | (ExprKind::ValueAt { map: one, .. }, ExprKind::ValueAt { map: other, .. })
        | (
            ExprKind::Entry { map: one, .. },
            ExprKind::Entry { map: other, .. } | ExprKind::Lookup { map: other, .. },
        ) => one.ty == other.ty,
        _ => false,
    }
}

/// Whether two expressions that nothing is written between are certainly one place or one value.
pub(super) fn is_same(one: &Expr, other: &Expr) -> bool {
    match (&one.kind, &other.kind) {
        (ExprKind::Local(one), ExprKind::Local(other)) => one == other,
        (ExprKind::Int(one), ExprKind::Int(other)) => one == other,
        (ExprKind::Text(one), ExprKind::Text(other)) => one == other,
        (ExprKind::Unwrap { value: one, .. }, ExprKind::Unwrap { value: other, .. }) => is_same(one, other),
        (ExprKind::Field { object: one, field }, ExprKind::Field { object: other, field: same }) => {
            field == same && is_same(one, other)
        }
        (ExprKind::Element { list: one, index }, ExprKind::Element { list: other, index: same })
        | (ExprKind::Entry { map: one, key: index }, ExprKind::Entry { map: other, key: same }) => {
            is_same(one, other) && is_same(index, same)
        }
        _ => false,
    }
}
