//! Expressions, as values that the caller consumes.

use smallvec::SmallVec;
use wo_check::typed::{ArithmeticOp, Builtin, Expr, ExprKind, FieldValue};
use wo_format::layout;
use wo_format::types::TypeId;
use wo_ir::{BinaryOp, Op, UnaryOp, Value};
use wo_ownership::shape;

use super::Body;
use super::hold::Hold;

impl<'a> Body<'_, 'a> {
    pub(super) fn value(&mut self, expr: &'a Expr) -> Value {
        let ty = expr.ty;
        let value = match &expr.kind {
            ExprKind::Int(number) => self.ir.int(*number),
            ExprKind::Float(number) => self.ir.function.float(*number),
            ExprKind::Bool(truth) => self.ir.function.bool(*truth),
            ExprKind::Text(bytes) => self.text(bytes),
            ExprKind::Nil => self.ir.nil(),

            ExprKind::Local(local) if !self.types.needs_drop(ty) => self.read(self.slot(*local)),
            ExprKind::Lookup { .. } if self.is_scalar_lookup(expr) => self.scalar_lookup(expr),
            ExprKind::Local(_)
            | ExprKind::Field { .. }
            | ExprKind::Element { .. }
            | ExprKind::Latest(_)
            | ExprKind::Entry { .. }
            | ExprKind::Lookup { .. }
            | ExprKind::ValueAt { .. } => self.place_value(expr),

            ExprKind::Wrap(required) => {
                let value = self.value(required);
                self.at(expr.span);
                self.wrap(value, required.ty, ty)
            }
            ExprKind::Unwrap { value, check } => self.unwrap(value, *check, ty),
            ExprKind::Upcast(object) => self.value(object),

            ExprKind::List(elements) => self.list(expr, elements),
            ExprKind::EmptyMap => {
                self.at(expr.span);
                let number = self.ir.type_number(ty);
                self.ir.builtin(Builtin::MapNew, &[number], ty)
            }
            ExprKind::Construct(fields) => {
                self.allocate(expr, 0, fields.iter().map(|FieldValue { field, value }| (*field, value)))
            }
            ExprKind::Variant { variant, payload } if payload.is_empty() => self.plain_variant(ty, *variant),
            ExprKind::Variant { variant, payload } => self.allocate(expr, *variant, (0..).zip(payload)),
            ExprKind::Call { callee, args } => self.scoped(|this| this.call(expr, *callee, args)),

            ExprKind::Negate(operand) => {
                let operand = self.value(operand);
                self.ir.unary(if ty == TypeId::FLOAT { UnaryOp::FloatNeg } else { UnaryOp::Neg }, operand, ty)
            }
            ExprKind::Not(operand) => {
                let operand = self.value(operand);
                self.ir.unary(UnaryOp::Not, operand, ty)
            }
            ExprKind::Arithmetic { first, rest } => {
                let first = self.value(first);
                rest.iter().fold(first, |left, step| {
                    let right = self.value(&step.operand);
                    self.at(step.op_span);
                    self.arithmetic(step.op, left, right, ty)
                })
            }
            ExprKind::Compare { op, left, right } => self.scoped(|this| {
                let operands = this.compared(left, right);
                this.compare(*op, left.ty, operands)
            }),
            ExprKind::IsNil(operand) => self.is_nil(operand),
            ExprKind::Concat(parts) => self.concat(parts),
            ExprKind::And(_) | ExprKind::Or(_) => self.truth(expr),
            ExprKind::Coalesce(operands) => self.coalesce(operands, ty),

            ExprKind::Switch(switch) => self.scoped(|this| this.switch(switch, ty)),
            ExprKind::Try(attempt) => self.try_catch(attempt, ty),
            ExprKind::Block(block) => self.scoped(|this| this.block_value(block, ty)),
            ExprKind::Database { keyword, operands } => {
                operands.iter().for_each(|operand| self.discard(operand));
                self.at(expr.span);
                let keyword = self.text(keyword.as_bytes());
                self.raise(Builtin::DbStub, &[keyword])
            }
            ExprKind::Error => unreachable!("a program with errors is not lowered"),
        };
        if ty == TypeId::NEVER {
            self.ir.diverge(wo_ir::Terminator::Unreachable);
        }
        value
    }

    /// Evaluates an expression for its effects. A place is only looked at, not moved.
    pub(super) fn discard(&mut self, expr: &'a Expr) {
        self.scoped(|this| this.operand(expr, Hold::Brief));
    }

    pub(super) fn arithmetic(&mut self, op: ArithmeticOp, left: Value, right: Value, ty: TypeId) -> Value {
        let op = match (op, ty == TypeId::FLOAT) {
            (ArithmeticOp::Add, true) => BinaryOp::FloatAdd,
            (ArithmeticOp::Subtract, true) => BinaryOp::FloatSub,
            (ArithmeticOp::Multiply, true) => BinaryOp::FloatMul,
            (ArithmeticOp::Divide, true) => BinaryOp::FloatDiv,
            (ArithmeticOp::Add, false) => BinaryOp::Add,
            (ArithmeticOp::Subtract, false) => BinaryOp::Sub,
            (ArithmeticOp::Multiply, false) => BinaryOp::Mul,
            (ArithmeticOp::Divide, false) => BinaryOp::Div,
            (ArithmeticOp::Remainder, _) => BinaryOp::Rem,
            (ArithmeticOp::BitAnd, _) => BinaryOp::And,
            (ArithmeticOp::BitOr, _) => BinaryOp::Or,
            (ArithmeticOp::BitXor, _) => BinaryOp::Xor,
            (ArithmeticOp::ShiftLeft, _) => BinaryOp::Shl,
            (ArithmeticOp::ShiftRight, _) => BinaryOp::Shr,
        };
        self.ir.view(Op::Binary(op, left, right), ty)
    }

    fn plain_variant(&mut self, union: TypeId, variant: u32) -> Value {
        let word = if shape::is_scalar(self.types, union) { None } else { layout::immediate(variant.into()) };
        self.ir.function.constant(union, word.unwrap_or(variant.into()))
    }

    /// Evaluates the fields in the order given, each with its index.
    fn allocate(&mut self, expr: &Expr, variant: u32, parts: impl Iterator<Item = (u32, &'a Expr)>) -> Value {
        self.scoped(|this| {
            let count = this.types.fields(expr.ty, variant).len();
            let mut fields = SmallVec::from_iter(std::iter::repeat_n(this.ir.nil(), count));
            for (index, part) in parts {
                let value = this.value(part);
                fields[index as usize] = this.pend(value);
            }
            this.at(expr.span);
            this.ir.owned(Op::New { ty: expr.ty, variant, fields }, expr.ty)
        })
    }

    fn list(&mut self, expr: &Expr, elements: &'a [Expr]) -> Value {
        self.scoped(|this| {
            this.at(expr.span);
            let arguments = [this.ir.type_number(expr.ty), this.ir.int(elements.len() as i64)];
            let list = this.ir.builtin(Builtin::ListNew, &arguments, expr.ty);
            this.pend(list);
            for element in elements {
                let element = this.value(element);
                this.ir.builtin(Builtin::Push, &[list, element], TypeId::UNIT);
            }
            list
        })
    }
}
