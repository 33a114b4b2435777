//! The loader and the interpreter on images that are built by hand, which need not be ones that `woc` would write.

use wo_format::builtins::Builtin;
use wo_format::image::{self, Bytecode, Code, Handler, Hold, Line, Origin, Routine, Site, Sites};
use wo_format::instructions::Opcode::{self, *};
use wo_format::payload::sha256;
use wo_format::types::Types;

use super::*;

fn routine(registers: u32, instructions: &[(Opcode, &[u32])]) -> Routine {
    let mut code = Code::default();
    instructions.iter().for_each(|&(opcode, operands)| code.push(opcode, operands));
    Routine { registers, code, lines: vec![Line { from: 0, site: 0 }], ..Routine::default() }
}

/// An audited program whose first routine is `main`, and returns the exit status.
fn program(numbers: &[i64], routines: Vec<Routine>) -> Vec<u8> {
    let description = Description {
        audit: true,
        types: Types::predeclared(),
        texts: vec![b"longer than a word"],
        files: vec!["main.wo"],
        origins: vec![Origin { name: "main", class: None, file: 0, hidden: false }],
        main: Some(Main { takes_arguments: false, returns_status: true }),
        ..Description::default()
    };
    let bytecode = Bytecode {
        stack_words: 1000,
        constants: numbers.iter().map(|&number| image::Constant::Int(number)).collect(),
        sites: Sites { all: vec![Site { origin: 0, line: 1, inlined_at: None }] },
        routines,
        main: Some(0),
        ..Bytecode::default()
    };
    image::encode(&description, &bytecode)
}

fn status(image: &[u8]) -> Result<i32, LoadError> {
    run(Launch { image, native: None, args: Vec::new(), assets: None })
}

/// Allocates an object in `register`, from the number in register 0.
fn allocation(register: u32) -> [u32; 3] {
    [register, Builtin::IntToText as u32, 0]
}

#[test]
fn powers_of_two_divide_as_other_numbers_do() {
    for dividend in [i64::MIN, i64::MIN + 1, -9, -8, -7, -1, 0, 1, 7, 8, 9, i64::MAX] {
        for bits in [0, 1, 3, 62] {
            let divisor = 1 << bits;
            for (opcode, expected) in
                [(DividePower, dividend / divisor), (RemainderPower, dividend % divisor)]
            {
                let code: [(_, &[u32]); 5] = [
                    (Constant, &[0, 0]),
                    (Constant, &[1, 1]),
                    (opcode, &[0, 0, bits]),
                    (Equal, &[0, 0, 1]),
                    (Return, &[0]),
                ];
                let image = program(&[dividend, expected], vec![routine(2, &code)]);
                assert_eq!(status(&image), Ok(1), "{opcode:?} of {dividend} by {divisor}");
            }
        }
    }
}

#[test]
fn a_switch_takes_its_default_on_either_side_of_its_table() {
    let taken = |value| {
        let code: [(_, &[u32]); 5] = [
            (Constant, &[0, 0]),
            (Switch, &[0, 1, 4, 2, 3]),
            (ReturnConstant, &[2]),
            (ReturnConstant, &[3]),
            (ReturnConstant, &[4]),
        ];
        status(&program(&[value, -1, 10, 11, 99], vec![routine(1, &code)])).unwrap()
    };
    assert_eq!([i64::MIN, -2, -1, 0, 1, i64::MAX].map(taken), [99, 99, 10, 11, 99, 99]);
}

#[test]
fn the_audit_fails_a_leak() {
    let ending_with = |last: (Opcode, &[u32])| {
        let code = [(Constant, &[0, 0][..]), (Builtin1, &allocation(1)), last, (ReturnConstant, &[1])];
        status(&program(&[i64::MAX, 0], vec![routine(2, &code)]))
    };
    assert_eq!(ending_with((Drop, &[1])), Ok(0));
    assert_eq!(ending_with((Retain, &[1])), Ok(AUDIT_FAILED));
}

/// `main` holds one object across a `try`, in which it passes another to a routine that recurses with it for ever.
fn runaway(kept_at_catch: bool) -> Vec<u8> {
    let code: [(_, &[u32]); 8] = [
        (Constant, &[0, 0]),
        (Builtin1, &allocation(1)),
        (Builtin1, &allocation(4)),
        (Call, &[1, 4, 0]),
        (ReturnConstant, &[1]),
        (Catch, &[]),
        if kept_at_catch { (Drop, &[1]) } else { (Catch, &[]) },
        (ReturnConstant, &[2]),
    ];
    let main = Routine {
        holds: vec![Hold { register: 1, from: 2, to: if kept_at_catch { 6 } else { 4 } }],
        handlers: vec![Handler { from: 3, to: 4, target: 5 }],
        ..routine(5, &code)
    };
    let recurse = routine(4, &[(Move, &[3, 0]), (Call, &[1, 3, 0]), (ReturnNothing, &[])]);
    program(&[i64::MAX, 0, 42], vec![main, Routine { parameters: 1, taken: vec![0], ..recurse }])
}

#[test]
fn a_call_without_room_releases_its_arguments_and_whatever_its_handler_does_not_keep() {
    assert_eq!([true, false].map(|kept| status(&runaway(kept))), [Ok(42), Ok(42)]);
}

#[test]
fn an_image_without_main_says_so() {
    let description = Description { types: Types::predeclared(), ..Description::default() };
    assert_eq!(status(&image::encode(&description, &Bytecode::default())), Err(LoadError::NoMain));
}

#[test]
fn no_change_to_an_image_makes_loading_panic() {
    let original = runaway(true);
    let mut outcomes = [0, 0];
    for position in 0..original.len() {
        for byte in [0, 1, 2, 3, 18, 21, 0x7F, 0xFF] {
            let mut changed = original.clone();
            changed[position] = byte;
            let (body, checksum) = changed.split_last_chunk_mut().unwrap();
            *checksum = sha256(body);
            outcomes[usize::from(load(&changed).is_ok())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > original.len()), "{outcomes:?}");
}
