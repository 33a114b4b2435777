//! Images, whole and damaged.

use super::*;
use crate::builtins::Builtin;
use crate::instructions::Opcode;
use crate::types::{Type, TypeId, Types};

fn description() -> Description<'static> {
    let mut types = Types::predeclared();
    types.intern(Type::Map(TypeId::TEXT, TypeId::ERROR));
    Description {
        name: "shop",
        version: "1.2.3",
        audit: true,
        types,
        texts: vec![b"longer than a word"],
        files: vec!["main.wo"],
        origins: vec![Origin { name: "main", class: None, file: 0, hidden: false }],
        builtins: vec![Builtin::Print, Builtin::AssetsList],
        main: Some(Main { takes_arguments: false, returns_status: false }),
    }
}

fn code(instructions: &[(Opcode, &[u32])]) -> Code {
    let mut code = Code::default();
    instructions.iter().for_each(|&(opcode, operands)| code.push(opcode, operands));
    code
}

fn bytecode() -> Bytecode<'static> {
    let routine = Routine {
        registers: 4,
        code: code(&[
            (Opcode::Constant, &[0, 3]),
            (Opcode::New, &[1, TypeId::PROC.0, 0, 0, 0, 0]),
            (Opcode::Call, &[0, 4, 0]),
            (Opcode::Catch, &[]),
            (Opcode::Switch, &[0, 0, 5, 0, 1]),
            (Opcode::ReturnNothing, &[]),
        ]),
        lines: vec![Line { from: 1, site: 1 }],
        holds: vec![Hold { register: 1, from: 2, to: 3 }],
        handlers: vec![Handler { from: 1, to: 3, target: 3 }],
        ..Routine::default()
    };
    let site = |inlined_at| Site { origin: 0, line: 300, inlined_at };
    Bytecode {
        stack_words: 4,
        constants: vec![
            Constant::Int(i64::MIN),
            Constant::Int(-1),
            Constant::Float(1.5f64.to_bits()),
            Constant::Text(0),
        ],
        sites: Sites { all: vec![site(None), site(Some(0))] },
        vtables: vec![Vtable {
            name: "run",
            slots: vec![None, Some(Method { class: TypeId::PROC, routine: 0 })],
        }],
        routines: vec![routine],
        main: Some(0),
    }
}

fn decode(bytes: &[u8]) -> Result<Bytecode<'_>, ImageError> {
    Image::open(bytes)?.bytecode()
}

fn reseal(bytes: &mut [u8]) {
    let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = sha256(body);
}

#[test]
fn an_image_reads_back_as_it_was_written() {
    let (written, bytes) = (description(), encode(&description(), &bytecode()));
    let read = Image::open(&bytes).unwrap().description;
    assert_eq!((read.name, read.version, read.audit, read.main), ("shop", "1.2.3", true, written.main));
    assert_eq!((read.texts, read.origins, read.builtins), (written.texts, written.origins, written.builtins));
    assert_eq!((read.types.kinds(), &read.types.classes), (written.types.kinds(), &written.types.classes));
    assert_eq!(decode(&bytes), Ok(bytecode()));
}

#[test]
fn any_flipped_byte_or_cut_is_damage() {
    let bytes = encode(&description(), &bytecode());
    for position in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[position] ^= 0x10;
        for damaged in [&flipped[..], &bytes[..position]] {
            assert!(decode(damaged).unwrap_err().to_string().starts_with("is damaged"), "at {position}");
        }
    }
}

#[test]
fn a_newer_version_is_refused_with_both_numbers() {
    let mut bytes = encode(&description(), &bytecode());
    bytes[MAGIC.len()] = 9;
    reseal(&mut bytes);
    let message = decode(&bytes).unwrap_err().to_string();
    assert_eq!(message, format!("has image format version 9, and this build reads version {VERSION}"));
}

#[test]
fn a_count_cannot_exceed_the_bytes_that_follow() {
    assert_eq!(Reader::new(&[0xFF, 0xFF, 0xFF, 0xFF, 0x0F, 1]).read::<Vec<Routine>>(), None);
}

#[test]
fn each_rule_rejects_bytecode_that_breaks_it() {
    let ending_in = |opcode, operands: &'static [u32]| {
        move |bytecode: &mut Bytecode| {
            bytecode.routines[0].code.push(opcode, operands);
            bytecode.routines[0].code.push(Opcode::Unreachable, &[]);
        }
    };
    type Break<'a> = &'a dyn Fn(&mut Bytecode);
    let breaks: [(&str, Break); 20] = [
        ("it asks for too large a stack", &|code| code.stack_words = MAX_STACK_WORDS + 1),
        ("a line belongs to no function", &|code| code.sites.all[1].inlined_at = Some(1)),
        ("a constant names a Text that is not there", &|code| code.constants[3] = Constant::Text(1)),
        ("a vtable is malformed", &|code| code.vtables[0].slots.push(None)),
        ("main has no code", &|code| code.main = Some(1)),
        ("a function's frame is malformed", &|code| code.routines[0].taken.push(0)),
        ("a function runs off its end", &|code| code.routines[0].code.push(Opcode::Catch, &[])),
        ("a line table is malformed", &|code| code.routines[0].lines[0].site = 2),
        ("a drop map is malformed", &|code| code.routines[0].holds[0].register = 4),
        ("a handler is malformed", &|code| code.routines[0].handlers[0].target = 4),
        ("a register is out of range", &ending_in(Opcode::Move, &[0, 4])),
        ("a jump leaves its function", &ending_in(Opcode::Jump, &[8])),
        ("a constant is not there", &ending_in(Opcode::Constant, &[0, 4])),
        ("a function is not there", &ending_in(Opcode::Call, &[1, 4, 0])),
        ("a vtable is not there", &ending_in(Opcode::CallMethod, &[1, 3, 0])),
        ("a call leaves the frame", &ending_in(Opcode::Call, &[0, 1, 0])),
        ("a type is not there", &ending_in(Opcode::New, &[0, 20, 0])),
        ("a builtin is not there", &ending_in(Opcode::Builtin0, &[0, Builtin::Clone as u32])),
        ("an allocation does not match its type", &ending_in(Opcode::New, &[0, TypeId::PROC.0, 0, 0])),
        (
            "an allocation does not match its type",
            &ending_in(Opcode::NewShared, &[0, TypeId::PROC.0, 0, 0, 0, 0]),
        ),
    ];
    for (rule, break_it) in breaks {
        let mut bytecode = bytecode();
        break_it(&mut bytecode);
        assert_eq!(decode(&encode(&description(), &bytecode)), Err(ImageError::Malformed(rule)));
    }
}

#[test]
fn a_type_cannot_be_its_own_element() {
    let mut description = description();
    description.types.intern(Type::List(TypeId::new(description.types.kinds().len())));
    let rule = "a type is made of types that it cannot be";
    assert_eq!(decode(&encode(&description, &bytecode())), Err(ImageError::Malformed(rule)));
}
