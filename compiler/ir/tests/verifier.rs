//! Each rule of the verifier rejects a function that breaks it.

use wo_format::builtins::Builtin;
use wo_format::types::{TypeId, Types};
use wo_ir::{
    Argument, BinaryOp, BlockId, Builder, FieldId, FunctionId, Op, Origin, OriginId, Place, Program, Stage,
    Terminator, Value, ValueKind, verify,
};

/// The function under test is `fn f(take error: Error, text: Text, flag: Bool)`.
struct Given {
    error: Value,
    text: Value,
    flag: Value,
}

impl Given {
    fn field(&self, index: u32) -> Place {
        Place::Field { object: self.error, field: FieldId { owner: TypeId::ERROR, variant: 0, index } }
    }

    fn code(&self) -> Place {
        self.field(0)
    }
}

/// Builds `f` from `body`, and then drops `error` and returns.
fn program(body: impl FnOnce(&mut Builder, &Given)) -> Program {
    let mut program = Program::new(Types::predeclared());
    program.origins.push(Origin { name: "f".into(), class: None, file: "f.wo".into(), hidden: false });
    let mut builder = Builder::new(OriginId(0), TypeId::UNIT, 1);
    let mut parameter = |ty, kind| builder.function.add_parameter(BlockId::ENTRY, ty, kind);
    let given = Given {
        error: parameter(TypeId::ERROR, ValueKind::Owned),
        text: parameter(TypeId::TEXT, ValueKind::View),
        flag: parameter(TypeId::BOOL, ValueKind::View),
    };
    body(&mut builder, &given);
    builder.effect(Op::Drop(given.error));
    builder.terminate(Terminator::Return(None), BlockId::ENTRY);
    program.functions.push(builder.finish());
    program
}

#[track_caller]
fn assert_broken(program: &Program, rule: &str) {
    let fault = verify(program).expect_err("the verifier accepted it");
    assert!(fault.starts_with(rule), "{fault}");
}

#[track_caller]
fn rejects(rule: &str, body: impl FnOnce(&mut Builder, &Given)) {
    assert_broken(&program(body), rule);
}

/// Runs `arm` only if the flag is set.
fn when(builder: &mut Builder, given: &Given, arm: impl FnOnce(&mut Builder)) {
    let (then, otherwise) = (builder.new_block(), builder.new_block());
    builder.terminate(Terminator::Branch { condition: given.flag, then, otherwise }, then);
    arm(builder);
    builder.terminate(Terminator::jump(otherwise), otherwise);
}

#[test]
fn a_variable_assigned_on_one_path_becomes_a_parameter() {
    let program = program(|builder, given| {
        let variable = builder.function.add_variable(TypeId::INT, ValueKind::View);
        let (one, two) = (builder.function.int(1), builder.function.int(2));
        builder.set(variable, one);
        when(builder, given, |builder| builder.set(variable, two));
        let (access, value) =
            (builder.owned(Op::Mutate(given.code()), TypeId::ACCESS), builder.get(variable));
        builder.effect(Op::Write(access, value));
        builder.effect(Op::End(access));
    });
    assert_eq!(verify(&program), Ok(()));
    let text = program.to_string();
    assert!(text.contains("jump b3(2)") && text.contains("jump b3(1)"), "{text}");
}

#[test]
fn every_begin_has_its_end_on_every_path() {
    rejects("an access does not end", |builder, given| {
        _ = builder.owned(Op::Borrow(given.code()), TypeId::ACCESS)
    });
    rejects("paths that meet hold different values", |builder, given| {
        let access = builder.owned(Op::Mutate(given.code()), TypeId::ACCESS);
        when(builder, given, |builder| builder.effect(Op::End(access)));
    });
}

#[test]
fn nothing_is_written_outside_a_mutate() {
    rejects("a write outside a mutate", |builder, given| {
        let (access, one) =
            (builder.owned(Op::Borrow(given.code()), TypeId::ACCESS), builder.function.int(1));
        builder.effect(Op::Write(access, one));
    });
    rejects("a write outside a mutate", |builder, given| {
        let one = builder.function.int(1);
        builder.effect(Op::Store(given.code(), one));
    });
}

#[test]
fn nothing_is_read_outside_an_access() {
    rejects("a read outside an access", |builder, given| {
        _ = builder.view(Op::Load(given.code()), TypeId::INT)
    });
    rejects("a copied word is owned", |builder, given| {
        _ = builder.owned(Op::Peek(given.field(3)), TypeId::TEXT)
    });
}

#[test]
fn no_access_is_left_once_settled() {
    let mut program = program(|builder, given| _ = builder.view(Op::Peek(given.code()), TypeId::INT));
    program.stage = Stage::Settled;
    assert_broken(&program, "an access is left after settling");
}

#[test]
fn an_owned_value_is_consumed_exactly_once() {
    rejects("an owned value is never consumed", |builder, given| {
        _ = builder.owned(Op::Retain(given.text), TypeId::TEXT)
    });
    rejects("an owned value is used after it was consumed", |builder, given| {
        builder.effect(Op::Drop(given.error))
    });
    rejects("an owned value is consumed twice", |builder, given| {
        let (text, zero) = (builder.owned(Op::Retain(given.text), TypeId::TEXT), builder.function.int(0));
        builder.owned(
            Op::New { ty: TypeId::ERROR, variant: 0, fields: [zero, zero, text, text].into() },
            TypeId::ERROR,
        );
    });
}

#[test]
fn only_what_is_owned_is_consumed() {
    rejects("a view is consumed", |builder, given| builder.effect(Op::Drop(given.text)));
    rejects("a scalar is owned", |builder, given| {
        _ = builder.owned(Op::Binary(BinaryOp::Eq, given.flag, given.flag), TypeId::BOOL)
    });
}

#[test]
fn what_an_instruction_hands_over_is_owned() {
    rejects("a result that needs a drop is not owned", |builder, given| {
        _ = builder.view(Op::builtin(Builtin::Trim, &[given.text]), TypeId::TEXT)
    });
    rejects("a write loses the old value", |builder, given| {
        let (access, text) = (
            builder.owned(Op::Mutate(given.field(3)), TypeId::ACCESS),
            builder.owned(Op::Retain(given.text), TypeId::TEXT),
        );
        builder.effect(Op::Write(access, text));
    });
}

#[test]
fn calls_match_their_signatures() {
    let rule = "a call does not match its signature";
    let call = |values: &[Value]| {
        Op::Call(FunctionId(0), values.iter().map(|&value| Argument { value, taken: false }).collect())
    };
    rejects(rule, |builder, given| builder.effect(call(&[given.text])));
    rejects(rule, |builder, given| builder.effect(call(&[given.error, given.text, given.flag])));
    rejects(rule, |builder, _| builder.effect(Op::builtin(Builtin::Print, &[])));
    rejects("an allocation does not match its type", |builder, _| {
        builder.owned(Op::New { ty: TypeId::ERROR, variant: 0, fields: Default::default() }, TypeId::ERROR);
    });
}

#[test]
fn jumps_and_returns_match_their_targets() {
    rejects("a jump does not match its target", |builder, _| {
        let next = builder.new_block();
        builder.function.add_parameter(next, TypeId::INT, ValueKind::View);
        builder.terminate(Terminator::jump(next), next);
    });
    rejects("a return does not match its signature", |builder, given| {
        let unreached = builder.new_block();
        builder.terminate(Terminator::Return(Some(given.flag)), unreached);
    });
}

#[test]
fn a_value_is_defined_once_and_before_its_uses() {
    rejects("a value is used where it is not defined", |builder, given| {
        let mut code = None;
        when(builder, given, |builder| code = Some(builder.view(Op::Peek(given.code()), TypeId::INT)));
        builder.effect(Op::builtin(Builtin::PrintInt, code.as_slice()));
    });
    let mut program = program(|builder, given| _ = builder.view(Op::Peek(given.code()), TypeId::INT));
    let insts = &mut program.functions[0].blocks[0].insts;
    insts.insert(0, insts[0].clone());
    assert_broken(&program, "a value is defined twice");
}

#[test]
fn a_try_leaves_alone_what_its_handler_holds() {
    rejects("a try consumes what its handler holds", |builder, _| {
        let handler = builder.new_block();
        builder.handler = Some(handler);
        let body = builder.new_block();
        builder.terminate(Terminator::Try { body, handler }, body);
    });
}

#[test]
fn blocks_are_in_order_and_loops_have_one_entry() {
    let mut unordered = program(|_, _| {});
    unordered.functions[0].add_block(None);
    assert_broken(&unordered, "blocks are not in reverse postorder");
    rejects("a loop has two entries", |builder, given| {
        let (first, second, exit) = (builder.new_block(), builder.new_block(), builder.new_block());
        builder
            .terminate(Terminator::Branch { condition: given.flag, then: first, otherwise: second }, first);
        builder.terminate(Terminator::jump(second), second);
        builder.terminate(Terminator::Branch { condition: given.flag, then: first, otherwise: exit }, exit);
    });
}
