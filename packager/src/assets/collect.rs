//! Which files are assets. Whatever is named is taken. What is merely found in a named directory is left out
//! if it might be a secret, the build's own output, or anything from outside the project.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use walkdir::{DirEntry, WalkDir};

use crate::error::refuse;
use crate::{Error, Result};

const GREATEST_ASSET: u64 = 2 << 30;
const BUILD_OUTPUT: &str = "build output";

pub struct Selection<'a> {
    pub root: &'a Path,
    /// Files and directories: absolute, or relative to the root.
    pub named: &'a [PathBuf],
    /// Patterns, as in a `.gitignore` at the root.
    pub exclude: &'a [String],
    /// What the build is about to write.
    pub outputs: &'a [PathBuf],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssetFile {
    /// Relative to the project's root, with `/` between its steps.
    pub name: String,
    pub path: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    pub name: String,
    pub reason: &'static str,
}

/// The lists are in order of name.
#[derive(Debug, Default)]
pub struct Collected {
    pub files: Vec<AssetFile>,
    pub skipped: Vec<Skipped>,
    /// The files in named directories that were left out because the build writes there.
    pub in_the_way: Vec<PathBuf>,
}

pub fn collect(selection: &Selection) -> Result<Collected> {
    if selection.named.is_empty() {
        return Ok(Collected::default());
    }
    let root = fs::canonicalize(selection.root).map_err(Error::reading(selection.root))?;
    let outputs = selection.outputs.iter().cloned().chain([root.join("target")]);
    let mut collector = Collector {
        outputs: outputs.filter_map(|output| fs::canonicalize(output).ok()).collect(),
        exclude: exclusions(&root, selection.exclude)?,
        root,
        files: BTreeMap::new(),
        skipped: BTreeMap::new(),
    };
    for named in selection.named {
        collector.add(named)?;
    }
    let Collector { root, files, mut skipped, .. } = collector;
    skipped.retain(|name, _| !files.contains_key(name));
    let in_the_way =
        skipped.iter().filter(|(_, reason)| **reason == BUILD_OUTPUT).map(|(name, _)| root.join(name));
    Ok(Collected {
        in_the_way: in_the_way.filter(|path| path.is_file()).collect(),
        files: files.into_iter().map(|(name, path)| AssetFile { name, path }).collect(),
        skipped: skipped.into_iter().map(|(name, reason)| Skipped { name, reason }).collect(),
    })
}

pub fn exclusions(root: &Path, patterns: &[String]) -> Result<Gitignore> {
    let bad_pattern = |cause| Error(format!("bad pattern in `exclude`: {cause}"));
    let mut builder = GitignoreBuilder::new(root);
    for pattern in patterns {
        builder.add_line(None, pattern.trim_prefix("./")).map_err(bad_pattern)?;
    }
    builder.build().map_err(bad_pattern)
}

struct Collector {
    root: PathBuf,
    outputs: Vec<PathBuf>,
    exclude: Gitignore,
    files: BTreeMap<String, PathBuf>,
    skipped: BTreeMap<String, &'static str>,
}

impl Collector {
    fn add(&mut self, named: &Path) -> Result<()> {
        let cannot_read = |cause| Error(format!("cannot read the asset {}: {cause}", named.display()));
        let real = fs::canonicalize(self.root.join(named)).map_err(cannot_read)?;
        let Some(start) = self.inside_root(named) else {
            let (named, root) = (named.display(), self.root.display());
            refuse!(
                "the asset {named} is outside the project {root}; move it there, or name a link to it there"
            );
        };
        if real.is_dir() {
            self.add_directory(&start, &real)
        } else if real.is_file() {
            self.add_file(start)
        } else {
            refuse!("the asset {} is not a regular file", named.display())
        }
    }

    /// Spells `named` as a path below the root, following no more links than it must.
    fn inside_root(&self, named: &Path) -> Option<PathBuf> {
        let as_written = self.root.join(named);
        let by_real_parent =
            || Some(fs::canonicalize(as_written.parent()?).ok()?.join(as_written.file_name()?));
        [Some(as_written.clone()), by_real_parent(), fs::canonicalize(&as_written).ok()]
            .into_iter()
            .flatten()
            .find(|path| {
                path.starts_with(&self.root) && path.components().all(|step| step != Component::ParentDir)
            })
    }

    fn add_directory(&mut self, start: &Path, real_start: &Path) -> Result<()> {
        let mut walk = WalkDir::new(start).min_depth(1).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.skip_unreachable(&error, start)?;
                    continue;
                }
            };
            let is_directory = entry.file_type().is_dir();
            let mut is_wanted = !self.exclude.matched(entry.path(), is_directory).is_ignore();
            if is_wanted && let Some(reason) = self.reason_to_skip(&entry, real_start)? {
                self.skip(entry.path(), reason);
                is_wanted = false;
            }
            if is_wanted && !is_directory {
                self.add_file(entry.into_path())?;
            } else if !is_wanted && is_directory {
                walk.skip_current_dir();
            }
        }
        Ok(())
    }

    /// A link that loops or leads nowhere does not fail the build.
    fn skip_unreachable(&mut self, error: &walkdir::Error, start: &Path) -> Result<()> {
        let path = error.path().unwrap_or(start);
        if error.loop_ancestor().is_some() || (path.is_symlink() && !path.exists()) {
            self.skip(path, "a link that leads nowhere");
            return Ok(());
        }
        let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
        refuse!("cannot read the asset {}: {cause}", path.display())
    }

    fn reason_to_skip(&self, entry: &DirEntry, real_start: &Path) -> Result<Option<&'static str>> {
        if is_hidden(Path::new(entry.file_name())) {
            return Ok(Some("hidden"));
        }
        let real = fs::canonicalize(entry.path()).map_err(Error::reading(entry.path()))?;
        Ok(match real.strip_prefix(real_start).or_else(|_| real.strip_prefix(&self.root)) {
            Err(_) => Some("a link that leaves the project"),
            Ok(relative) if is_hidden(relative) => Some("a link to something hidden"),
            Ok(_) if self.outputs.contains(&real) => Some(BUILD_OUTPUT),
            Ok(_) if !entry.file_type().is_dir() && !entry.file_type().is_file() => {
                Some("not a regular file")
            }
            Ok(_) => None,
        })
    }

    fn add_file(&mut self, path: PathBuf) -> Result<()> {
        let name = self.name_of(&path);
        if self.relative(&path).to_str().is_none() {
            refuse!("the name of the asset {name} is not UTF-8; rename it, or list it under `exclude`");
        }
        if fs::metadata(&path).map_err(Error::reading(&path))?.len() > GREATEST_ASSET {
            refuse!("the asset {name} is larger than the limit of {} GiB", GREATEST_ASSET >> 30);
        }
        self.files.insert(name, path);
        Ok(())
    }

    fn skip(&mut self, path: &Path, reason: &'static str) {
        self.skipped.insert(self.name_of(path), reason);
    }

    fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        path.trim_prefix(&self.root)
    }

    fn name_of(&self, path: &Path) -> String {
        let steps: Vec<_> = self.relative(path).iter().map(|step| step.to_string_lossy()).collect();
        steps.join("/")
    }
}

fn is_hidden(path: &Path) -> bool {
    path.iter().any(|step| step.as_encoded_bytes().starts_with(b"."))
}
