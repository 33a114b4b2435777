//! The builtins that are expanded, rather than called as they are.

use wo_check::typed::{Builtin, Expr};
use wo_format::types::{Passing, TypeId};
use wo_ir::{Arguments, BinaryOp, Op, UnaryOp, Value};
use wo_ownership::shape;

use super::Body;
use crate::generated;
use crate::unit::Routine;

impl Body<'_, '_> {
    /// `values` are those of `args`, and `ty` is the result's type.
    pub(super) fn builtin(&mut self, builtin: Builtin, args: &[Expr], values: &[Value], ty: TypeId) -> Value {
        if ty == TypeId::NEVER {
            return self.raise(builtin, values);
        }
        if builtin.is_called() {
            return self.ir.builtin(builtin, values, ty);
        }
        let first = values[0];
        if let Some(op) = as_unary(builtin) {
            return self.ir.unary(op, first, ty);
        }
        if let Some(op) = as_binary(builtin) {
            return self.ir.view(Op::Binary(op, first, values[1]), ty);
        }
        let result_type = self.ir.type_number(ty);
        match builtin {
            Builtin::PrintBool => {
                let number = self.ir.cast(first, TypeId::INT);
                self.ir.builtin(Builtin::PrintInt, &[number], ty)
            }
            Builtin::Clone
                if self.types.passing(ty) == Passing::Moves && shape::moves(self.types, &args[0]) =>
            {
                self.ir.builtin(Builtin::DeepCopy, values, ty)
            }
            Builtin::Clone | Builtin::BytesOfText | Builtin::TextOfBytes => {
                let word = if builtin == Builtin::Clone { first } else { self.ir.cast(first, ty) };
                self.ir.copy(word, ty)
            }
            Builtin::Has => {
                let address = self.ir.builtin(Builtin::MapFind, values, TypeId::ADDRESS);
                self.ir.is_present(address)
            }
            Builtin::Filled => self.ir.builtin(Builtin::ListFilled, &[result_type, first, values[1]], ty),
            Builtin::Keys => self.ir.builtin(Builtin::MapKeys, &[first, result_type], ty),
            Builtin::KeyAt => {
                let cursor = self.ir.builtin(Builtin::MapCursor, values, TypeId::INT);
                self.ir.builtin(Builtin::MapKey, &[first, cursor], ty)
            }
            Builtin::Sort => self.ir.builtin(Builtin::SortValues, values, ty),
            Builtin::JsonEncode | Builtin::JsonPretty => {
                let (encoded, is_pretty) = (self.ir.type_number(args[0].ty), builtin == Builtin::JsonPretty);
                let is_pretty = self.ir.function.bool(is_pretty);
                self.ir.builtin(Builtin::JsonWrite, &[first, encoded, is_pretty], ty)
            }
            Builtin::JsonDecode => {
                let decoded = self.ir.builtin(Builtin::JsonRead, &[first, result_type], ty);
                self.fill_defaults(decoded, ty);
                decoded
            }
            _ => unreachable!("the typed tree has a form of its own for `{}`", builtin.path()),
        }
    }

    fn fill_defaults(&mut self, decoded: Value, ty: TypeId) {
        if !generated::defaulted_fields(self.unit.program, ty).is_empty() {
            let succeeded = self.ir.is_present(decoded);
            let done = self.ir.fork(succeeded);
            let filler = self.unit.function(Routine::JsonDefaults(ty));
            self.ir.effect(Op::Call(filler, Arguments::new()));
            self.ir.fall_into(done);
        }
    }
}

fn as_unary(builtin: Builtin) -> Option<UnaryOp> {
    Some(match builtin {
        Builtin::ListLen | Builtin::MapLen | Builtin::ListCount | Builtin::MapCount => UnaryOp::Length,
        Builtin::TextLen | Builtin::BytesLen | Builtin::LenOfBytes => UnaryOp::TextLength,
        Builtin::Float => UnaryOp::IntToFloat,
        Builtin::Trunc => UnaryOp::Trunc,
        Builtin::AbsInt => UnaryOp::Abs,
        Builtin::AbsFloat => UnaryOp::FloatAbs,
        Builtin::Sqrt => UnaryOp::Sqrt,
        _ => return None,
    })
}

fn as_binary(builtin: Builtin) -> Option<BinaryOp> {
    Some(match builtin {
        Builtin::ByteAt | Builtin::BytesAt => BinaryOp::ByteAt,
        Builtin::MinInt => BinaryOp::Min,
        Builtin::MaxInt => BinaryOp::Max,
        Builtin::MinFloat => BinaryOp::FloatMin,
        Builtin::MaxFloat => BinaryOp::FloatMax,
        _ => return None,
    })
}
