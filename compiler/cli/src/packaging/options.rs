//! The options that say what to build for, and what to embed.

use std::path::{self, Path, PathBuf};

use clap::{Args, ValueEnum};
use wo_packager::Layout;
use wo_packager::assets::{self, Collected, Selection};

use super::Targets;
use crate::failure::Outcome;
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
        let typed = self.asset.iter().map(|asset| locate_asset(asset, &project.root));
        let named: Vec<PathBuf> = project.manifest.assets.iter().map(PathBuf::from).chain(typed).collect();
        let exclude = &project.manifest.exclude;
        Ok(assets::collect(&Selection { root: &project.root, named: &named, exclude, outputs })?)
    }
}

/// A path on the command line is from the current directory, if it is there, and else from the project's root.
/// When it is in both, one that is outside the project gives way.
fn locate_asset(typed: &Path, root: &Path) -> PathBuf {
    let is_from_here = typed.exists() && (is_inside(typed, root) || !root.join(typed).exists());
    path::absolute(typed).ok().filter(|_| is_from_here).unwrap_or_else(|| typed.to_owned())
}

fn is_inside(path: &Path, root: &Path) -> bool {
    matches!((path.canonicalize(), root.canonicalize()), (Ok(path), Ok(root)) if path.starts_with(&root))
}
