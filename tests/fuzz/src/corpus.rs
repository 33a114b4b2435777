//! The corpus's programs, and mutants of them with words and lines shuffled.

use std::fs;

use fastrand::Rng;

use crate::edits::{self, tokens};

const LARGEST_PROGRAM: usize = 8_000;
const LARGEST_MUTANT: usize = 40_000;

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

/// The `main.wo` of each case.
pub struct Corpus(pub Vec<String>);

impl Corpus {
    pub fn new() -> Corpus {
        let files =
            walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../corpus")).sort_by_file_name();
        let mains = files.into_iter().flatten().filter(|file| file.file_name() == "main.wo");
        let texts = mains.filter_map(|file| fs::read_to_string(file.path()).ok());
        Corpus(texts.filter(|text| text.len() < LARGEST_PROGRAM).collect())
    }

    /// An edit to a comment would give the same program again.
    pub fn without_comments(self) -> Corpus {
        let code = |line: &str| format!("{}\n", line.split_once("-- ").map_or(line, |(code, _)| code));
        Corpus(self.0.iter().map(|text| text.lines().map(code).collect()).collect())
    }

    pub fn mutant(&self, random: &mut Rng) -> String {
        let mut text = self.0[random.usize(..self.0.len())].clone();
        for _ in 0..edits::edit_count(random) {
            let donor = &self.0[random.usize(..self.0.len())];
            let lines = |text| str::split_inclusive(text, '\n').collect();
            let (mut pieces, donated): (Vec<&str>, Vec<&str>) = match random.u32(..9) {
                0 => (tokens(&text), vec![ODD_WORDS[random.usize(..ODD_WORDS.len())]]),
                1 | 2 => (tokens(&text), tokens(donor)),
                3 | 4 => (lines(&text), lines(donor)),
                5 => {
                    text = change_a_type(random, &text);
                    continue;
                }
                _ => {
                    text = change_a_word(random, &text, donor);
                    continue;
                }
            };
            edits::splice(random, &mut pieces, &donated);
            text = pieces.concat();
            text.truncate(text.floor_char_boundary(LARGEST_MUTANT));
        }
        text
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

/// Makes a type optional or required, or changes how a parameter is passed. The checkers' rules are at their edges there.
fn change_a_type(random: &mut Rng, text: &str) -> String {
    const CHANGES: [(&str, &str); 9] = [
        ("?", ""),
        (": ", ": ?"),
        ("multi ", "multi ?"),
        ("mut ", ""),
        ("mut ", "take "),
        ("take ", ""),
        ("take ", "mut "),
        ("@gc ", ""),
        ("class ", "@gc class "),
    ];
    let places = |(old, new)| text.match_indices(old).map(move |(at, old)| (at..at + old.len(), new));
    let places: Vec<_> = CHANGES.into_iter().flat_map(places).collect();
    let mut text = text.to_owned();
    if let Some((range, new)) = random.choice(places) {
        text.replace_range(range, new);
    }
    text
}
