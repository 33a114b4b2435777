//! Corpus programs with their words and lines shuffled, taken through every phase. None is run, since it might write files.

use fastrand::Rng;
use wo_format::Cpu;
use wo_syntax::Sources;
use wo_syntax::diagnostic::Colour;

use super::{Subject, corpus, mutate};
use crate::compiler;
use crate::programs::outline::tokens;

/// What the corpus has little of.
const ODD_WORDS: [&str; 24] = [
    "\r\n",
    "\r",
    "\t",
    "\0",
    "\u{feff}",
    "é",
    "\u{2028}",
    "\u{1F600}",
    "e\u{301}",
    "“",
    "${",
    "{{",
    "}}",
    "`",
    "\\",
    "\\u{",
    "\\x",
    "#if A\n",
    "#else\n",
    "#end\n",
    "9223372036854775808",
    "1e999",
    "0x",
    "--",
];

pub struct Source(Vec<String>);

impl Source {
    pub fn new() -> Source {
        Source(corpus())
    }
}

impl Subject for Source {
    fn input(&self, random: &mut Rng) -> Vec<u8> {
        let mut text = self.0[random.usize(..self.0.len())].clone();
        for _ in 0..mutate::edit_count(random) {
            let donor = &self.0[random.usize(..self.0.len())];
            let lines = |text| str::split_inclusive(text, '\n').collect();
            let (mut pieces, donated): (Vec<&str>, Vec<&str>) = match random.u32(..8) {
                0 => (tokens(&text), vec![ODD_WORDS[random.usize(..ODD_WORDS.len())]]),
                1 | 2 => (tokens(&text), tokens(donor)),
                3 | 4 => (lines(&text), lines(donor)),
                _ => {
                    text = change_a_word(random, &text, donor);
                    continue;
                }
            };
            mutate::splice(random, &mut pieces, &donated);
            text = pieces.concat();
            text.truncate(text.floor_char_boundary(40_000));
        }
        text.into_bytes()
    }

    fn feed(&self, input: &[u8]) -> bool {
        let sources = Sources::single(&String::from_utf8_lossy(input));
        let (lowered, diagnostics) = compiler::lower(&sources);
        diagnostics.iter().take(20).for_each(|diagnostic| drop(diagnostic.render(&sources, Colour::Plain)));
        let Some(lowered) = lowered else {
            assert!(
                diagnostics.iter().any(|diagnostic| diagnostic.is_error()),
                "a refusal has no diagnostic"
            );
            return false;
        };
        let program = compiler::optimise(lowered, true);
        assert_eq!(wo_vm::load(&compiler::emit(&program, false)), Ok(()));
        let cpu = if input.len().is_multiple_of(2) { Cpu::X64 } else { Cpu::Arm64 };
        compiler::machine_code(&compiler::optimise_for_native(program), cpu, false);
        true
    }
}

/// Leaves the syntax whole more often than not, so that the checkers get their share.
fn change_a_word(random: &mut Rng, text: &str, donor: &str) -> String {
    let first = |word: &str| {
        word.chars().next().map(|first| (first.is_lowercase(), first.is_uppercase(), first.is_numeric()))
    };
    let mut words = tokens(text);
    let visible: Vec<usize> = (0..words.len()).filter(|&at| !words[at].trim().is_empty()).collect();
    if let Some(at) = random.choice(visible) {
        let mut alike = tokens(if random.u32(..4) == 0 { donor } else { text });
        alike.retain(|word| first(word) == first(words[at]));
        words[at] = random.choice(alike).unwrap_or_default();
    }
    words.concat()
}
