use wo_format::builtins::Builtin::*;
use wo_format::layout::{NIL, Word};
use wo_format::types::{Type, TypeId, Types};
use wo_heap::{list, object};

use crate::{Program, bytes};

fn program() -> Program {
    Program::new(Types::predeclared())
}

fn texts(list: Word) -> Vec<Vec<u8>> {
    list::words(list).iter().copied().map(bytes).collect()
}

/// Few letters, so that matches and common prefixes are frequent.
fn random_text(random: &mut fastrand::Rng, longest: usize) -> String {
    (0..random.usize(..=longest))
        .map(|_| ['a', 'a', 'a', 'b', ' ', '\0', '\r', '\n', 'é'][random.usize(..9)])
        .collect()
}

#[test]
fn searching_and_cutting_agree_with_rust() {
    let (mut program, mut random) = (program(), fastrand::Rng::with_seed(3));
    for _ in 0..1500 {
        let (text, needle) = (random_text(&mut random, 150), random_text(&mut random, 2) + "a");
        let needle = &needle[..needle.len() - usize::from(needle.len() > 1 && random.bool())];
        let (t, s, new) = (program.text(&text), program.text(needle), program.text("<>"));
        let offset = |found: Option<usize>| found.map_or(Word::MAX, |offset| offset as Word);
        let pieces = |pieces: &mut dyn Iterator<Item = &str>| pieces.map(Vec::from).collect::<Vec<_>>();

        assert_eq!(program.call(IndexOf, &[t, s]), offset(text.find(needle)));
        assert_eq!(program.call(LastIndexOf, &[t, s]), offset(text.rfind(needle)));
        assert_eq!(program.call(Words, &[t]), text.split_whitespace().count() as Word);
        assert_eq!(program.make_string(ReplaceAll, &[t, s, new]), text.replace(needle, "<>"));
        assert_eq!(program.make_string(Trim, &[t]), text.trim());
        assert_eq!(program.make_string(ToUpper, &[t]), text.to_uppercase());
        assert_eq!(program.make_string(Repeat, &[t, 5]), text.repeat(5));
        assert_eq!(program.make_string(PadLeft, &[t, 40]), format!("{text:>40}"));
        assert_eq!(texts(program.make(Lines, &[t])), pieces(&mut text.lines()));
        assert_eq!(texts(program.make(SplitWs, &[t])), pieces(&mut text.split_whitespace()));
        let split = program.make(Split, &[t, s]);
        assert_eq!(texts(split), pieces(&mut text.split(needle)));
        assert_eq!(program.make_string(Join, &[split, s]), text);
    }
}

#[test]
fn texts_sort_by_bytes() {
    let (mut program, mut random) = (program(), fastrand::Rng::with_seed(4));
    let list = program.make(ListNew, &[TypeId::TEXT_LIST.0.into(), 0]);
    for _ in 0..5000 {
        let text = program.text("a".repeat(random.usize(..24)) + &random_text(&mut random, 3));
        program.call(Push, &[list, object::retain(text)]);
    }
    let mut expected = texts(list);
    expected.sort();
    program.call(SortValues, &[list]);
    assert_eq!(texts(list), expected);
}

#[test]
fn floats_sort_with_nan_last_and_zeros_as_they_came() {
    let mut types = Types::predeclared();
    let floats = types.intern(Type::List(TypeId::FLOAT));
    let mut program = Program::new(types);
    let list = program.make(ListNew, &[floats.0.into(), 0]);
    for x in [0.0, -f64::NAN, 2.5, -0.0, f64::INFINITY, -1.0, 0.0, -3.0] {
        program.call(Push, &[list, x.to_bits()]);
    }
    program.call(SortValues, &[list]);
    let shown = program.make_string(Describe, &[list, floats.0.into()]);
    assert_eq!(shown, "[-3.0, -1.0, 0.0, -0.0, 0.0, 2.5, inf, nan]");
}

/// Cases 2 and 6 of RFC 4231.
#[test]
fn hmac_takes_short_and_long_keys() {
    let cases: [(&[u8], _, _); 2] = [
        (
            b"Jefe",
            "what do ya want for nothing?",
            "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843",
        ),
        (
            &[0xAA; 131],
            "Test Using Larger Than Block-Size Key - Hash Key First",
            "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54",
        ),
    ];
    let mut program = program();
    for (key, message, expected) in cases {
        let arguments = [program.text(key), program.text(message)];
        let digest = program.make(HmacSha256, &arguments);
        assert_eq!(program.make_string(Hex, &[digest]), expected);
    }
}

#[test]
fn base64_reads_back_at_every_length_and_refuses_the_rest() {
    let mut program = program();
    for length in 0..70 {
        let original: Vec<u8> = (0..length).map(|index| 255 - 3 * index).collect();
        let text = program.text(&original);
        let encoded = program.make(Base64Encode, &[text]);
        assert_eq!(bytes(program.make(Base64Decode, &[encoded])), original);
    }
    for malformed in ["Zg", "Zg=", "=", "====", "Zm9vYmFyZm9vYmFy!A==", "Zg==Zg=="] {
        let text = program.text(malformed);
        assert_eq!(program.make(Base64Decode, &[text]), NIL, "{malformed}");
    }
}

#[test]
fn absurd_sizes_trap_oom() {
    let mut program = program();
    let (text, huge) = (program.text("abcdefgh"), i64::MAX as Word);
    for (builtin, first) in [(Repeat, text), (PadLeft, text), (PadRight, text), (Fixed, 1f64.to_bits())] {
        assert_eq!(
            program.try_call(builtin, &[first, huge]).unwrap_err(),
            "trap 4 in main at line 1: out of memory\n"
        );
    }
}

#[test]
fn a_refused_insertion_consumes_its_value() {
    let mut program = program();
    let (list, text) =
        (program.make(ListNew, &[TypeId::TEXT_LIST.0.into(), 0]), program.text("more than a word"));
    let trap = program.try_call(InsertAt, &[list, 1, object::retain(text)]).unwrap_err();
    assert_eq!(trap, "trap 6 in main at line 1: index 1 is out of range for 0 elements\n");
}

#[cfg(unix)]
#[test]
fn an_error_that_is_raised_again_keeps_its_place_and_its_path() {
    let mut program = program();
    let path = program.text("absent.txt");
    program.try_call(FsReadAll, &[path]).unwrap_err();
    program.runtime.locate_trap("load", 7);
    let error = program.make(Caught, &[]);
    assert_eq!(
        program.make_string(Describe, &[error, TypeId::ERROR.0.into()]),
        r#"Error { code: 9, line: 7, method: "load", msg: "No such file or directory" }"#
    );
    let trap = program.try_call(Raise, &[error]).unwrap_err();
    assert_eq!(trap, "trap 9 in load at line 7: No such file or directory: absent.txt\n");
}

#[cfg(unix)]
#[test]
fn a_child_may_fill_both_outputs_and_ignore_its_input() {
    let mut program = program();
    let words = [
        program.text("-c|head -c 300000 /dev/zero >&2; head -c 200000 /dev/zero; kill -9 $$"),
        program.text("|"),
    ];
    let arguments = [program.text("sh"), program.make(Split, &words), program.text(vec![0; 1 << 20])];
    let finished = program.make(ProcRunWithInput, &arguments);
    let [code, out, err] = [1, 2, 3].map(|index| object::get(finished, index));
    assert_eq!((code, bytes(out).len(), bytes(err).len()), (128 + 9, 200_000, 300_000));
}
