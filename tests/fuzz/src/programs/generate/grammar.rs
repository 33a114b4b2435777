//! Reads `grammar.txt`.
//!
//! `== KIND TYPE` starts a section, and each rule after it is a template for that kind of thing, of that type. `3x` before a
//! rule is its weight. A line that starts with a space or `}` continues a rule. `T` stands for any type, or for one of those
//! after `for`, and `K` for the type of a key. A rule exists only for the types whose containers the themes name.
//!
//! A hole is `{KIND TYPE}`, with no space after the brace. Besides the kinds that have sections, there are:
//!
//! | Hole | Is filled with |
//! |---|---|
//! | `{Int}` | any expression, which may be borrowed |
//! | `{own Node}` | a value that can be given away |
//! | `{alias Node}` | a place or a view |
//! | `{variable Int}` | a name in scope. The `Counter` is that of the innermost loop |
//! | `{let Int}` | a new name, which is in scope from the next line |
//! | `{narrowed Int}` | a place of type `?Int`, which then serves as a name of type `Int` |
//! | `{same}` | the rule's first place, alias or variable again |
//! | `{block}`, `{loop}`, `{straight}` | statements. Inside a `{loop}` they may `{jump}`, but not in a `{straight}` |
//! | `{leave}` | a `return` or an `abort` |

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::read(include_str!("grammar.txt")));

/// Every program may use these.
const BASIC_TYPES: [&str; 2] = ["Int", "Bool"];
/// Ints and Texts that keep indexes mostly in range, and loops and Texts short.
const ROLES: [&str; 6] = ["Index", "Divisor", "Shift", "Bound", "Counter", "Short"];

pub struct Grammar {
    pub themes: Vec<Vec<&'static str>>,
    /// By kind and type. A statement's type is empty.
    sections: BTreeMap<(String, String), Vec<Family>>,
}

/// One line of the grammar, with each `T` and `K` that suits it.
#[derive(Clone)]
pub struct Family {
    pub weight: usize,
    pub rules: Vec<Rule>,
}

#[derive(Clone)]
pub struct Rule {
    pub pieces: Vec<Piece>,
}

#[derive(Clone)]
pub enum Piece {
    Text(String),
    Hole { kind: String, ty: String },
}

impl Rule {
    pub fn new(template: &str) -> Rule {
        let (mut pieces, mut rest) = (Vec::new(), template);
        let opens_hole = |pair: &[u8]| pair[0] == b'{' && (pair[1].is_ascii_alphabetic() || pair[1] == b'?');
        let find_hole = |text: &str| {
            let mut pairs = text.as_bytes().windows(2).enumerate();
            pairs.position(|(at, pair)| opens_hole(pair) && !text[..at].ends_with('$'))
        };
        while let Some(start) = find_hole(rest) {
            let (hole, after) = rest[start + 1..].split_once('}').expect("a hole is closed");
            let (kind, ty) = kind_and_type(hole);
            pieces.extend([Piece::Text(rest[..start].into()), Piece::Hole { kind, ty }]);
            rest = after;
        }
        pieces.push(Piece::Text(rest.into()));
        Rule { pieces }
    }

    pub fn uses_only(&self, types: &[&str]) -> bool {
        let is_allowed = |ty: &str| ty.is_empty() || ROLES.contains(&ty) || types.contains(&ty);
        self.pieces.iter().all(|piece| match piece {
            Piece::Text(_) => true,
            Piece::Hole { kind, ty } if kind == "narrowed" => is_allowed(&format!("?{ty}")),
            Piece::Hole { kind, ty } => kind == "leaf" || is_allowed(ty),
        })
    }
}

fn kind_and_type(text: &str) -> (String, String) {
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    let is_kind = first.bytes().all(|byte| byte.is_ascii_lowercase()) && first != "multi";
    if is_kind { (first.into(), rest.into()) } else { ("read".into(), text.into()) }
}

impl Grammar {
    pub fn families(&self, kind: &str, ty: &str) -> &[Family] {
        self.sections.get(&(kind.into(), ty.into())).map_or(&[], Vec::as_slice)
    }

    fn read(text: &'static str) -> Grammar {
        let mut grammar = Grammar { themes: Vec::new(), sections: BTreeMap::new() };
        for section in text.split("\n== ").skip(1) {
            let (header, body) = section.split_once('\n').expect("a section has rules");
            let lines = body.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
            if header == "themes" {
                let theme = |line: &'static str| line.split(" | ").chain(BASIC_TYPES).collect();
                grammar.themes = lines.map(theme).collect();
                continue;
            }
            let lines: Vec<&str> = lines.collect();
            for rule in lines.chunk_by(|_, next| next.starts_with([' ', '}'])) {
                grammar.add(header, &rule.join("\n"));
            }
        }
        grammar
    }

    fn add(&mut self, header: &str, line: &str) {
        let weighted = line.split_once("x ").and_then(|(weight, rest)| Some((weight.parse().ok()?, rest)));
        let (weight, template) = weighted.unwrap_or((1, line));
        let mut types = self.themes.concat();
        types.sort_unstable();
        types.dedup();
        let (heading, choices) = header
            .split_once(" for ")
            .map_or((header, types.clone()), |(heading, choices)| (heading, list(choices)));
        let (kind, results) = heading.split_once(' ').unwrap_or((heading, ""));

        let mut instances = Vec::new();
        for result in list(results) {
            for t in &choices {
                for k in ["Int", "Text"] {
                    instances.push((substitute(result, t, k), substitute(template, t, k)));
                }
            }
        }
        instances.sort_unstable();
        instances.dedup();
        for alike in instances.chunk_by(|a, b| a.0 == b.0) {
            let rules = alike.iter().map(|(_, template)| Rule::new(template));
            let family = Family { weight, rules: rules.filter(|rule| rule.uses_only(&types)).collect() };
            self.sections.entry((kind.into(), alike[0].0.clone())).or_default().push(family);
        }
    }
}

/// Splits at the commas that are not inside a map's type.
fn list(text: &str) -> Vec<&str> {
    let mut inside = false;
    let separates = |character| {
        inside = character == '<' || (inside && character != '>');
        character == ',' && !inside
    };
    text.split(separates).map(str::trim).collect()
}

fn substitute(template: &str, t: &str, k: &str) -> String {
    let words = template.split_inclusive(|character: char| !character.is_alphanumeric());
    let replaced = words.flat_map(|piece| {
        let word = piece.trim_end_matches(|character: char| !character.is_alphanumeric());
        let meaning = match word {
            "T" => t,
            "K" => k,
            other => other,
        };
        [meaning, &piece[word.len()..]]
    });
    replaced.collect()
}
