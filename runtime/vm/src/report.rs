//! What is said about a trap, whichever engine met it.

use std::collections::VecDeque;
use std::io::Write as _;

use wo_format::image::{Description, Origin, Site};
use wo_library::Runtime;

/// How many of a long call stack's innermost and outermost calls are shown.
const INNERMOST: usize = 20;
const OUTERMOST: usize = 5;

/// The calls that are under way, innermost first, with those that were inlined.
pub type CallStack<'a> = &'a mut dyn Iterator<Item = Site>;

fn visible<'a>(
    description: &'a Description,
    stack: CallStack,
) -> impl Iterator<Item = (&'a Origin<'a>, u32)> {
    let calls = stack.map(|site| (&description.origins[site.origin as usize], site.line));
    calls.filter(|(origin, _)| !origin.hidden)
}

/// Tells the runtime where its latest trap happened. It reads no more of the stack than that takes.
pub fn locate(runtime: &mut Runtime, description: &Description, stack: CallStack) {
    let (function, line) =
        visible(description, stack).next().map_or(("main", 0), |(origin, line)| (origin.name, line));
    runtime.locate_trap(function, line);
}

/// Reports the latest trap, which nothing caught.
pub fn uncaught(runtime: &mut Runtime, description: &Description, stack: CallStack) {
    let mut text = Vec::new();
    write_stack(&mut text, description, stack);
    runtime.report_trap(&text);
}

fn write_stack(text: &mut Vec<u8>, description: &Description, stack: CallStack) {
    let write_call = |text: &mut Vec<u8>, (origin, line): (&Origin, u32)| {
        let (class, dot) = origin.class.map_or(("", ""), |class| (class, "."));
        let _ = writeln!(
            text,
            "  at {class}{dot}{} ({}:{line})",
            origin.name, description.files[origin.file as usize]
        );
    };
    let mut calls = visible(description, stack);
    calls.by_ref().take(INNERMOST).for_each(|call| write_call(text, call));
    let mut outermost = VecDeque::with_capacity(OUTERMOST);
    let mut skipped = 0usize;
    for call in calls {
        if outermost.len() == OUTERMOST {
            outermost.pop_front();
            skipped += 1;
        }
        outermost.push_back(call);
    }
    if skipped > 0 {
        let _ = writeln!(text, "  ... {skipped} more");
    }
    outermost.into_iter().for_each(|call| write_call(text, call));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(origins: impl Iterator<Item = u32>) -> Vec<String> {
        let origin = |name, class, hidden| Origin { name, class, file: 0, hidden };
        let description = Description {
            files: vec!["shop/main.wo"],
            origins: vec![
                origin("less", Some("Price"), false),
                origin("sort", None, true),
                origin("main", None, false),
            ],
            ..Description::default()
        };
        let mut text = Vec::new();
        let mut stack = origins.zip(1..).map(|(origin, line)| Site { origin, line, inlined_at: None });
        write_stack(&mut text, &description, &mut stack);
        String::from_utf8(text).unwrap().lines().map(String::from).collect()
    }

    #[test]
    fn the_compilers_own_functions_are_left_out() {
        assert_eq!(lines(0..3), ["  at Price.less (shop/main.wo:1)", "  at main (shop/main.wo:3)"]);
    }

    #[test]
    fn a_long_stack_loses_its_middle() {
        let lines = lines(std::iter::repeat_n(2, 1000));
        assert_eq!(lines.len(), INNERMOST + 1 + OUTERMOST);
        assert_eq!(
            lines[19..22],
            ["  at main (shop/main.wo:20)", "  ... 975 more", "  at main (shop/main.wo:996)"]
        );
    }
}
