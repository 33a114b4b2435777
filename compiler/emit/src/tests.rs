//! The emitter on Core IR that is built by hand.

use wo_format::builtins::Builtin;
use wo_format::image::{Bytecode, Image};
use wo_format::payload::sha256;
use wo_format::types::{TypeId, Types};
use wo_ir::{
    Argument, BinaryOp, BlockId, Builder, FunctionId, Op, Origin, OriginId, Program, Selector, Stage,
    Terminator, Value, ValueKind,
};

use crate::{Options, disassemble, emit, vtable};

const INT: TypeId = TypeId::INT;
const TEXT: TypeId = TypeId::TEXT;

/// The image of a program whose one function takes `parameters`, and returns the Int that `body` gives.
fn image<const N: usize>(
    parameters: [TypeId; N],
    body: impl FnOnce(&mut Builder, [Value; N]) -> Value,
) -> Vec<u8> {
    let mut builder = Builder::new(OriginId(0), INT, 1);
    let parameters = parameters.map(|ty| builder.function.add_parameter(BlockId::ENTRY, ty, ValueKind::View));
    let result = body(&mut builder, parameters);
    builder.terminate(Terminator::Return(Some(result)), BlockId::ENTRY);
    let program = Program {
        stage: Stage::Settled,
        origins: vec![Origin { name: "f".into(), class: None, file: "f.wo".into(), hidden: false }],
        functions: vec![builder.finish()],
        ..Program::new(Types::predeclared())
    };
    wo_ir::verify(&program).unwrap();
    emit(&program, &Options::default()).unwrap()
}

fn bytecode(image: &[u8]) -> Bytecode<'_> {
    Image::open(image).unwrap().bytecode().unwrap()
}

/// The function's disassembly, without its heading or its alignment.
fn listing(image: &[u8]) -> Vec<String> {
    let text = disassemble(image).unwrap();
    let lines = text.lines().skip_while(|line| !line.starts_with("function")).skip(1);
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

fn binary(builder: &mut Builder, op: BinaryOp, left: Value, right: Value) -> Value {
    builder.view(Op::Binary(op, left, right), if op == BinaryOp::Lt { TypeId::BOOL } else { INT })
}

fn call_self(builder: &mut Builder, arguments: &[Value]) -> Value {
    let arguments = arguments.iter().map(|&value| Argument { value, taken: false });
    builder.view(Op::Call(FunctionId(0), arguments.collect()), INT)
}

/// `for i in range(0, limit) { state = turn(i, state) }`, giving the last state.
fn counted<const N: usize>(
    builder: &mut Builder,
    limit: Value,
    initial: [Value; N],
    turn: impl FnOnce(&mut Builder, Value, [Value; N]) -> [Value; N],
) -> [Value; N] {
    let [header, body, exit] = [(); 3].map(|()| builder.new_block());
    let counter = builder.function.add_parameter(header, INT, ValueKind::View);
    let state = initial.map(|_| builder.function.add_parameter(header, INT, ValueKind::View));
    let [zero, one] = [0, 1].map(|number| builder.function.int(number));
    builder.terminate(Terminator::Jump(header, [zero].into_iter().chain(initial).collect()), header);
    let condition = binary(builder, BinaryOp::Lt, counter, limit);
    builder.terminate(Terminator::Branch { condition, then: body, otherwise: exit }, body);
    let turned = turn(builder, counter, state);
    let next = binary(builder, BinaryOp::Add, counter, one);
    builder.terminate(Terminator::Jump(header, [next].into_iter().chain(turned).collect()), exit);
    state
}

#[test]
fn a_counted_loop_costs_one_instruction_a_turn_and_no_move() {
    let image = image([INT, INT], |builder, [limit, start]| {
        counted(builder, limit, [start], |builder, counter, [sum]| {
            [binary(builder, BinaryOp::Add, sum, counter)]
        })[0]
    });
    let expected = [
        "0 CONSTANT r2, #0",
        "1 JUMP_UNLESS_LESS r2, r0, @4",
        "2 ADD r1, r1, r2",
        "3 LOOP r2, r0, @2",
        "4 RETURN r1",
    ];
    assert_eq!(listing(&image), expected);
}

#[test]
fn values_that_trade_places_go_through_a_spare_register() {
    let image =
        image([INT; 3], |builder, [limit, a, b]| counted(builder, limit, [a, b], |_, _, [a, b]| [b, a])[0]);
    let moves: Vec<_> =
        listing(&image).into_iter().filter_map(|line| Some(line.split_once("MOVE")?.1.to_owned())).collect();
    assert_eq!(moves, ["_TWO r4, r1, r1, r2", " r2, r4"]);
}

#[test]
fn arguments_are_computed_in_the_window() {
    let image = image([INT], |builder, [n]| {
        let doubled = binary(builder, BinaryOp::Add, n, n);
        let inner = call_self(builder, &[doubled]);
        call_self(builder, &[inner])
    });
    assert_eq!(listing(&image)[..3], ["0 ADD r3, r0, r0", "1 CALL f0 f, r3.., r3", "2 CALL f0 f, r3.., r0"]);
}

#[test]
fn an_argument_that_must_outlast_another_call_stays_out_of_the_window() {
    let image = image([INT, INT], |builder, [a, b]| {
        let first = binary(builder, BinaryOp::Add, a, b);
        let second = call_self(builder, &[a, b]);
        call_self(builder, &[first, second])
    });
    assert_eq!(listing(&image)[0], "0 ADD r2, r0, r1");
    assert_eq!(
        listing(&image)[1..4],
        ["1 MOVE_TWO r5, r0, r6, r1", "2 CALL f0 f, r5.., r6", "3 MOVE r5, r2"]
    );
}

#[test]
fn a_word_that_is_owned_twice_is_in_the_drop_map_twice() {
    let image = image([TEXT, INT], |builder, [text, n]| {
        let copies = [(); 2].map(|()| builder.owned(Op::Retain(text), TEXT));
        let quotient = binary(builder, BinaryOp::Div, n, n);
        copies.into_iter().for_each(|copy| builder.effect(Op::Drop(copy)));
        quotient
    });
    assert_eq!(listing(&image)[6..9], ["drop map", "2 r0", "2 r0"]);
}

#[test]
fn a_held_value_keeps_its_register_on_a_path_that_only_traps() {
    let image = image([INT], |builder, [n]| {
        builder.owned(Op::builtin(Builtin::IntToText, &[n]), TEXT);
        let why = builder.owned(Op::builtin(Builtin::IntToText, &[n]), TEXT);
        builder.effect(Op::builtin(Builtin::Abort, &[why]));
        let unreached = builder.new_block();
        builder.terminate(Terminator::Unreachable, unreached);
        n
    });
    let holds = &bytecode(&image).routines[0].holds;
    assert_eq!(holds.iter().map(|hold| (hold.from, hold.to)).collect::<Vec<_>>(), [(1, 3), (2, 3)]);
    assert_ne!(holds[0].register, holds[1].register);
}

#[test]
fn what_a_handler_reads_is_not_overwritten_in_its_try() {
    let image = image([INT, INT], |builder, [fallback, n]| {
        let handler = builder.new_block();
        let body = builder.function.add_block(Some(handler));
        builder.terminate(Terminator::Try { body, handler }, body);
        let doubled = binary(builder, BinaryOp::Add, n, n);
        let quotient = binary(builder, BinaryOp::Div, n, doubled);
        builder.terminate(Terminator::Return(Some(quotient)), handler);
        fallback
    });
    let expected = [
        "0 ADD r2, r1, r1",
        "1 DIVIDE r1, r1, r2",
        "2 RETURN r1",
        "3 CATCH",
        "4 RETURN r0",
        "handlers",
        "1 @3",
    ];
    assert_eq!(listing(&image)[..7], expected);
}

#[test]
fn cases_that_lie_far_apart_are_searched_for() {
    let image = image([INT], |builder, [value]| {
        let [case, default] = [(); 2].map(|()| builder.new_block());
        let cases = [i64::MIN, 1, 2, i64::MAX].map(|label| (label, case)).to_vec();
        builder.terminate(Terminator::Switch { value, cases, default }, case);
        builder.terminate(Terminator::Return(Some(value)), default);
        builder.function.int(0)
    });
    let listing = listing(&image);
    assert!(listing[0].contains("LESS_CONSTANT r0, #2"), "{listing:?}");
    assert!(!listing.iter().any(|line| line.contains("SWITCH")), "{listing:?}");
}

#[test]
fn a_constant_is_pooled_once() {
    let image = image([INT], |builder, [n]| {
        let seven = builder.function.int(7);
        [BinaryOp::Xor, BinaryOp::Or, BinaryOp::And]
            .into_iter()
            .fold(n, |value, op| binary(builder, op, value, seven))
    });
    assert_eq!(bytecode(&image).constants.len(), 1);
}

#[test]
fn a_long_function_reuses_its_registers() {
    let image = image([INT], |builder, [n]| {
        (0..5000).fold(n, |value, _| {
            counted(builder, n, [value], |builder, counter, [sum]| {
                [binary(builder, BinaryOp::Xor, sum, counter)]
            })[0]
        })
    });
    assert_eq!(bytecode(&image).routines[0].registers, 3);
}

#[test]
fn a_vtable_grows_until_its_classes_do_not_collide() {
    let targets = vec![(TypeId(20), FunctionId(0)), (TypeId(24), FunctionId(1))];
    let selector = Selector { name: "run".into(), targets };
    let routines: Vec<_> =
        vtable(&selector).slots.iter().map(|slot| slot.map(|method| method.routine)).collect();
    assert_eq!(routines, [Some(1), None, None, None, Some(0), None, None, None]);
}

#[test]
fn no_change_to_an_image_makes_the_disassembler_panic() {
    let image = image([INT, TEXT], |builder, [n, text]| {
        let copy = builder.owned(Op::Retain(text), TEXT);
        let sum = counted(builder, n, [n], |builder, counter, _| [call_self(builder, &[counter, text])])[0];
        builder.effect(Op::Drop(copy));
        sum
    });
    let mut refused = 0;
    for position in 0..image.len() {
        for byte in [0, 1, 2, 19, 0x7F, 0xFF] {
            let mut changed = image.clone();
            changed[position] = byte;
            let (body, checksum) = changed.split_last_chunk_mut().unwrap();
            *checksum = sha256(body);
            refused += usize::from(disassemble(&changed).is_err());
        }
    }
    assert!(refused > image.len());
}
