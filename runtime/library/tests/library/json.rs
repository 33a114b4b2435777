//! `serde_json` is the independent judge of what is JSON, and of what it means.

use serde_json::{Value, json};
use wo_format::builtins::Builtin::*;
use wo_format::layout::{NIL, Word};
use wo_format::types::{Class, Field, Type, TypeId, Types, Union, Variant};
use wo_heap::{list, object};

use crate::Program;

/// The optional types to decode to.
struct Targets {
    any: TypeId,
    record: TypeId,
    /// `map<Text, Setting>`, where `Setting { port: Int = … }`.
    settings: TypeId,
}

fn program() -> (Program, Targets) {
    let field = |name: &str, ty| Field { name: name.into(), ty, has_default: false };
    let mut types = Types::predeclared();
    let variants = vec![
        Variant { name: "Empty".into(), fields: vec![] },
        Variant { name: "Full".into(), fields: vec![field("label", TypeId::TEXT)] },
    ];
    let slot = types.add_union(Union { name: "Slot".into(), variants });
    let record = types.add_class(Class { name: "Record".into(), ..Class::default() });
    let fields = vec![
        field("count", TypeId::OPTIONAL_INT),
        field("ratio", types.optional(TypeId::FLOAT)),
        field("flags", types.intern(Type::List(TypeId::BOOL))),
        field("slots", types.intern(Type::Map(TypeId::TEXT, slot))),
        field("children", types.intern(Type::Map(TypeId::INT, record))),
    ];
    types.classes.last_mut().unwrap().fields = fields;
    let port = Field { has_default: true, ..field("port", TypeId::INT) };
    let setting = types.add_class(Class { name: "Setting".into(), fields: vec![port], ..Class::default() });
    let settings = types.intern(Type::Map(TypeId::TEXT, setting));
    let [any, record, settings] = [TypeId::JSON, record, settings].map(|ty| types.optional(ty));
    (Program::new(types), Targets { any, record, settings })
}

impl Program {
    fn decode(&mut self, text: impl AsRef<[u8]>, ty: TypeId) -> Word {
        let text = self.text(text);
        self.make(JsonRead, &[text, ty.0.into()])
    }

    fn encode(&mut self, value: Word, ty: TypeId, is_pretty: bool) -> String {
        self.make_string(JsonWrite, &[value, ty.0.into(), is_pretty.into()])
    }
}

fn random_string(random: &mut fastrand::Rng) -> String {
    let pool =
        ['a', 'b', ' ', '#', '"', '\\', '/', '\n', '\u{1}', '\u{8}', '\u{1F}', '\u{7F}', 'é', '€', '😀'];
    let choices = random.usize(1..=pool.len());
    (0..random.usize(..20)).map(|_| pool[random.usize(..choices)]).collect()
}

fn random_record(random: &mut fastrand::Rng, depth: usize) -> Value {
    let slot = |random: &mut fastrand::Rng| match random.bool() {
        true => json!("Empty"),
        false => json!({ "Full": { "label": random_string(random) } }),
    };
    let count = random.bool().then(|| random.i64(..) >> random.u32(..64));
    // These are exact in few digits, which `serde_json` needs in order to read them back.
    let ratio = random.bool().then(|| f64::from(random.i32(..)) / 64.0);
    let flags: Value = (0..random.usize(..4)).map(|_| random.bool()).collect();
    let slots: Value = (0..random.usize(..4)).map(|_| (random_string(random), slot(random))).collect();
    let child = |random: &mut fastrand::Rng| (random.i64(..).to_string(), random_record(random, depth - 1));
    let children: Value = (0..random.usize(..=depth)).map(|_| child(random)).collect();
    json!({ "count": count, "ratio": ratio, "flags": flags, "slots": slots, "children": children })
}

fn with_ascii_escapes(json: &str) -> String {
    let escape =
        |unit: u16| if unit < 0x7F { char::from(unit as u8).into() } else { format!("\\u{unit:04X}") };
    json.encode_utf16().map(escape).collect()
}

#[test]
fn values_survive_the_round_trip() {
    let ((mut program, targets), mut random) = (program(), fastrand::Rng::with_seed(5));
    for round in 0..400 {
        let original = random_record(&mut random, 3);
        let text = [original.to_string(), with_ascii_escapes(&format!("{original:#}"))];
        let value = program.decode(&text[round % 2], targets.record);
        for is_pretty in [false, true] {
            let encoded = program.encode(value, targets.record, is_pretty);
            assert_eq!(serde_json::from_str::<Value>(&encoded).unwrap(), original);
        }
        let verbatim = program.decode(&text[0], targets.any);
        assert_eq!(program.encode(verbatim, targets.any, false), text[0]);
        assert_eq!(program.encode(verbatim, targets.any, true), format!("{original:#}"));
    }
}

#[test]
fn damaged_texts_are_judged_alike() {
    const BYTES: &[u8] = b"{}[]\",:\\0123-+.eEudD8 \t\n\0\x0C\xC3\xFFntf";
    let ((mut program, targets), mut random) = (program(), fastrand::Rng::with_seed(6));
    let mut accepted = 0;
    for round in 0..6000 {
        let text = random_record(&mut random, 1).to_string();
        let mut text = if round % 2 == 0 { text } else { with_ascii_escapes(&text) }.into_bytes();
        let (at, byte) = (random.usize(..text.len()), BYTES[random.usize(..BYTES.len())]);
        match random.u8(..4) {
            0 => text.truncate(at),
            1 => text.insert(at, byte),
            2 => text[at] = byte,
            _ => drop(text.remove(at)),
        }
        let is_json = match serde_json::from_slice::<Value>(&text) {
            // The grammar allows such a number, and a `json.Value` keeps it as it is spelt.
            Err(error) if error.to_string().starts_with("number out of range") => continue,
            verdict => verdict.is_ok(),
        };
        assert_eq!(program.decode(&text, targets.any) != NIL, is_json, "{}", text.escape_ascii());
        assert!(program.decode(&text, targets.record) == NIL || is_json, "{}", text.escape_ascii());
        accepted += usize::from(is_json);
    }
    assert!((500..5500).contains(&accepted));
}

#[test]
fn a_refusal_says_where_and_why() {
    let (mut program, targets) = program();
    let cases = [
        ("", "line 1, column 1: expected an object, found the end of the text"),
        (
            "{\"é\": {\n  \"port\": \"80\"}}",
            "line 2, column 11: expected a number, found a string, in `port`",
        ),
        (r#"{"é": {"port": 1.5}}"#, "line 1, column 16: an Int has no fraction or exponent, in `port`"),
        (r#"{"\ud800": {}}"#, "line 1, column 3: the escape spells no character"),
        ("{} x", "line 1, column 4: expected the end of the text, found `x`"),
        ("{\"a\": {},\n}", "line 1, column 9: JSON does not allow a trailing comma"),
        (r#"{"a": {"skipped": [1, ]}}"#, "line 1, column 21: JSON does not allow a trailing comma"),
        (r#"{"a": {"port": }}"#, "line 1, column 16: expected a number, found `}`, in `port`"),
        ("{}", ""),
    ];
    for (text, complaint) in cases {
        program.decode(text, targets.settings);
        assert_eq!(program.make_string(JsonError, &[]), complaint);
    }
}

#[test]
fn nesting_stops_at_a_thousand_levels() {
    let (mut program, targets) = program();
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert_ne!(program.decode(nested(1000), targets.any), NIL);
    assert_eq!(program.decode(nested(1001), targets.any), NIL);
    assert_eq!(program.decode(r#"{"children":{"1":"#.repeat(100_000), targets.record), NIL);
    assert!(program.make_string(JsonError, &[]).contains("deeper than 1000 levels"));
}

#[test]
fn a_superseded_member_leaves_no_default_behind() {
    let (mut program, targets) = program();
    let settings = program.decode(r#"{"a": {}, "b": {}, "a": {"port": 1}}"#, targets.settings);
    let defaults = program.make(JsonDefaults, &[]);
    let [address, _, 0] = *list::words(defaults) else { panic!("only `b` has a default") };
    object::set(address, 0, 80);
    assert_eq!(program.encode(settings, targets.settings, false), r#"{"a":{"port":1},"b":{"port":80}}"#);
}
