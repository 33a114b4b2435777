//! Mutated documents, decoded by `json.wo` under the heap audit. `serde_json` is the judge of what is JSON.

use fastrand::Rng;
use wo_syntax::Sources;

use super::Subject;
use crate::compiler;
use crate::edits;
use crate::edits::tokens;

const DOCUMENTS: [&str; 6] = [
    r#"{"id":1,"name":"a name of some length","price":2.5e-3,"sold":true,"level":"High","extra":{"a":[1,{"b":null}]}}"#,
    r#"{ "id": -9223372036854775808, "tags": [{"name": "\u00e9\ud83d\ude00\n\"", "weight": null}, {"name": "é"}] }"#,
    r#"{"parts":[{"id":2,"next":{"id":3,"counts":{"a":1,"a long key":9223372036854775807}}}],"unknown":[[],{}],"id":0}"#,
    "[0, -0.0, 1E+2, 1.7976931348623157e308, 5e-324, 123456789012345678901234567890, null]",
    "{\"a\": [\"\", \"\\\\\\/\\b\\f\\r\\t\"],\r\n\t\"\\u0000\": [], \"a\": [\"twice\"]}",
    r#"[[[{"":[false]}]]]"#,
];

pub struct Json {
    image: Vec<u8>,
}

impl Json {
    pub fn new() -> Json {
        let (lowered, diagnostics) = compiler::lower(&Sources::single(include_str!("json.wo")));
        let program = lowered.unwrap_or_else(|| panic!("{diagnostics:?}"));
        Json { image: compiler::emit(&compiler::optimise(program, true), true) }
    }
}

impl Subject for Json {
    fn input(&self, random: &mut Rng) -> Vec<u8> {
        let [mut words, donor] = [(); 2].map(|()| tokens(DOCUMENTS[random.usize(..DOCUMENTS.len())]));
        (1..edits::edit_count(random)).for_each(|_| edits::splice(random, &mut words, &donor));
        let mut bytes = words.concat().into_bytes();
        if random.bool() {
            edits::bytes(random, &mut bytes);
        }
        bytes
    }

    fn feed(&self, input: &[u8]) -> bool {
        let is_accepted = match compiler::run(&self.image, None, vec![input.into()]) {
            0 => true,
            2 => false,
            status => panic!("the program ended with status {status}"),
        };
        // RFC 8259 leaves these to the implementation.
        let is_open_question = |why: String| {
            let why_not =
                ["out of range", "recursion limit", "surrogate", "hex escape", "unicode code point"];
            why_not.iter().any(|words| why.contains(words)) || input.starts_with("\u{feff}".as_bytes())
        };
        match serde_json::from_slice::<serde_json::Value>(input) {
            Ok(_) => assert!(is_accepted, "JSON was refused"),
            Err(why) => assert!(
                !is_accepted || is_open_question(why.to_string()),
                "what is not JSON was accepted, {why}"
            ),
        }
        is_accepted
    }
}
