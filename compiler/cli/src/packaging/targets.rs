//! The targets that were asked for, and those of them that a program can have.

use wo_format::Target;
use wo_syntax::diagnostic::nearest;

use crate::failure::{Failure, Outcome};
use crate::pipeline::Checked;

/// A target as it was asked for. Only `Host` may use the `wovm` beside `woc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Host,
    Named(Target),
}

impl Choice {
    pub fn named(self) -> Option<Target> {
        match self {
            Choice::Host => None,
            Choice::Named(target) => Some(target),
        }
    }

    pub fn target(self) -> Target {
        self.named().unwrap_or(Target::HOST)
    }
}

pub struct Targets {
    pub choices: Vec<Choice>,
    /// Whether the output is a directory: `all`, or a list.
    pub is_several: bool,
    pub is_all: bool,
    /// What `all` has dropped, and why.
    pub left_out: Vec<(Target, String)>,
}

impl Targets {
    /// No name at all means this machine.
    pub fn parse(names: &[String]) -> Outcome<Targets> {
        let is_all = names.iter().any(|name| name.trim() == "all");
        let mut choices = if is_all { Target::ALL.map(Choice::Named).to_vec() } else { Vec::new() };
        for name in names.iter().map(|name| name.trim()).filter(|name| *name != "all") {
            let choice = if name == "host" { Choice::Host } else { Choice::Named(parse_target(name)?) };
            if choices.iter().all(|earlier| earlier.target() != choice.target()) {
                choices.push(choice);
            }
        }
        if choices.is_empty() {
            choices.push(Choice::Host);
        }
        Ok(Targets { choices, is_several: is_all || names.len() > 1, is_all, left_out: Vec::new() })
    }

    /// A target that lacks something the program uses is an error, unless only `all` asked for it.
    pub fn supported_by(mut self, program: &Checked) -> Outcome<Targets> {
        for choice in std::mem::take(&mut self.choices) {
            let target = choice.target();
            match program.unsupported(target).first() {
                Some(lack) if self.is_all => self.left_out.push((target, lack.message.clone())),
                _ => {
                    program.require(target)?;
                    self.choices.push(choice);
                }
            }
        }
        Ok(self)
    }

    pub fn describe_left_out(&self) -> impl Iterator<Item = String> {
        self.left_out.iter().map(|(target, reason)| format!("left out {target}: {reason}"))
    }
}

fn parse_target(name: &str) -> Outcome<Target> {
    let names = Target::ALL.map(Target::name);
    Target::parse(name).ok_or_else(|| {
        let guess = nearest(name, names).map_or_default(|guess| format!("did you mean `{guess}`? "));
        Failure::new(format!("unknown target `{name}`"))
            .help(format!("{guess}The targets are {}, `host` and `all`", names.join(", ")))
    })
}
