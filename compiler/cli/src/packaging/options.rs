//! The options that say what to build for, and what to embed.

use std::path::{self, PathBuf};

use clap::{Args, ValueEnum};
use wo_format::Target;
use wo_packager::Layout;
use wo_packager::assets::{self, Collected, Selection};
use wo_syntax::diagnostic::nearest;

use crate::failure::{Failure, Outcome};
use crate::pipeline::Checked;
use crate::project::Project;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Packaging options")]
pub struct PackArgs {
    /// What to build for, or `all`; `woc targets` lists them [default: this machine, or for `dist`, all]
    #[arg(long, value_name = "TARGET,...", value_delimiter = ',')]
    pub target: Vec<String>,

    /// The stub to build on: a wovm for the target, or an app
    #[arg(long, value_name = "STUB")]
    pub runtime: Option<PathBuf>,

    /// How the payload is attached, on Linux [default: section]
    #[arg(long, value_enum)]
    layout: Option<LayoutName>,

    /// Embed a file or a directory of the project; may be repeated
    #[arg(long, value_name = "PATH")]
    asset: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum LayoutName {
    /// In a loaded section, which survives strip and needs no /proc
    Section,
    /// After an unchanged stub; the app uses the interpreter
    Append,
}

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

impl PackArgs {
    /// Those of `--target`, or else those of `wo.toml`.
    pub fn targets(&self, project: &Project) -> Outcome<Targets> {
        let is_decided_here = !self.target.is_empty() || self.runtime.is_some();
        Targets::parse(if is_decided_here { &self.target } else { &project.manifest.targets })
    }

    pub fn layout(&self) -> Layout {
        if self.layout == Some(LayoutName::Append) { Layout::Append } else { Layout::Section }
    }

    /// Whether running the program as asked takes a real executable.
    pub fn needs_an_executable(&self) -> bool {
        !self.target.is_empty() || self.runtime.is_some() || self.layout.is_some()
    }

    /// The assets of `wo.toml` and of `--asset`, but never `outputs`.
    pub fn assets(&self, project: &Project, outputs: &[PathBuf]) -> Outcome<Collected> {
        // A path on the command line is from the current directory, if it is there, and else from the project.
        let typed = self.asset.iter().map(|asset| match path::absolute(asset) {
            Ok(absolute)
                if absolute.exists() && (is_inside(asset, project) || !project.root.join(asset).exists()) =>
            {
                absolute
            }
            _ => asset.clone(),
        });
        let named: Vec<PathBuf> = project.manifest.assets.iter().map(PathBuf::from).chain(typed).collect();
        let exclude = &project.manifest.exclude;
        Ok(assets::collect(&Selection { root: &project.root, named: &named, exclude, outputs })?)
    }
}

fn is_inside(path: &path::Path, project: &Project) -> bool {
    matches!((path.canonicalize(), project.root.canonicalize()), (Ok(path), Ok(root)) if path.starts_with(&root))
}
