//! Small edits that take a program outside what the grammar writes. The compiler must refuse each, or make it safe.

use fastrand::Rng;

use super::outline;
use crate::edits;

/// Words that may stand in each other's place.
const ALIKE: [&[&str]; 7] = [
    &["mut", "take", ""],
    &["clone", "pop", "latest", "shift", ""],
    &["next", "node", "kids", "by_id", "cell", "tree", "peers", "named", "other"],
    &["Node", "Cell", "Shape", "Point", "Tree"],
    &["Int", "Float", "Bool", "Text"],
    &["push", "swap", "replace", "remove"],
    &["nil", "self", "cursor", "big"],
];

pub fn mutate(random: &mut Rng, program: &str) -> String {
    (0..random.usize(1..=4)).fold(program.into(), |program, _| edit(random, &program))
}

fn edit(random: &mut Rng, program: &str) -> String {
    let mut lines: Vec<&str> = program.lines().collect();
    let (at, other) = (random.usize(..lines.len()), random.usize(..lines.len()));
    let is_simple = |at: usize| outline::statement(&lines, at).len() == 1 && !outline::is_pinned(lines[at]);
    let edited;
    match random.u32(..5) {
        _ if outline::is_pinned(lines[at]) || lines[at].contains("while") => {}
        0 if is_simple(at) => drop(lines.remove(at)),
        // A recursive call must stay below the test that ends it.
        1 if is_simple(at) && is_simple(other) && !lines[other].contains("depth - 1") => {
            edited = lines[at].replace(lines[at].trim_start(), lines[other].trim_start());
            lines.insert(at, &edited);
        }
        _ => {
            edited = change_a_word(random, lines[at], program);
            lines[at] = &edited;
        }
    }
    outline::join(lines)
}

fn change_a_word(random: &mut Rng, line: &str, program: &str) -> String {
    let is_variable = |word: &str| word.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let variables: Vec<&str> = edits::tokens(program).into_iter().filter(|word| is_variable(word)).collect();
    let choices = |word: &str| {
        let alike = ALIKE.into_iter().find(|words| words.contains(&word));
        if is_variable(word) { Some(&variables[..]) } else { alike }
    };
    let mut tokens = edits::tokens(line);
    let changeable: Vec<_> =
        tokens.iter().enumerate().filter_map(|(at, word)| Some((at, choices(word)?))).collect();
    if let Some((at, words)) = random.choice(changeable) {
        tokens[at] = words[random.usize(..words.len())];
    }
    tokens.concat()
}
