//! The `main` of a program that is compiled for `woc test`, which makes its tests an app like any other.

use wo_format::builtins::Builtin;
use wo_format::types::TypeId;
use wo_ir::{
    BlockId, Builder, FunctionId, Op, Origin, OriginId, Place, Program, Terminator, UnaryOp, ValueKind,
};

/// Replaces `main` with one that runs the test whose number is its argument, and returns the tests' names.
pub fn install(program: &mut Program) -> Vec<String> {
    let origin = OriginId::new(program.origins.len());
    program.origins.push(Origin { name: "main".into(), class: None, file: String::new(), hidden: true });
    let mut main = Builder::new(origin, TypeId::UNIT, 0);

    let args = main.function.add_parameter(BlockId::ENTRY, TypeId::TEXT_LIST, ValueKind::View);
    let first = Place::Element { list: args, index: main.function.int(0), ty: TypeId::TEXT };
    let argument = main.view(Op::Peek(first), TypeId::TEXT);
    let parsed = main.owned(Op::builtin(Builtin::ParseInt, &[argument]), TypeId::OPTIONAL_INT);
    let number = main.view(Op::Unary(UnaryOp::UnwrapInt, parsed), TypeId::INT);
    main.effect(Op::Drop(parsed));

    let (names, functions): (Vec<_>, Vec<_>) = std::mem::take(&mut program.tests).into_iter().unzip();
    let cases: Vec<_> = (0..functions.len() as i64).map(|case| (case, main.new_block())).collect();
    let default = main.new_block();
    main.terminate(Terminator::Switch { value: number, cases: cases.clone(), default }, default);
    for (function, (_, block)) in functions.into_iter().zip(cases) {
        main.block = block;
        main.effect(Op::Call(function, Default::default()));
        main.terminate(Terminator::Return(None), default);
    }
    main.terminate(Terminator::Return(None), default);

    program.main = Some(FunctionId::new(program.functions.len()));
    program.functions.push(main.finish());
    names
}
