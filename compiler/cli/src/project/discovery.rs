//! Finding a project's sources.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::names::is_source;
use crate::failure::{Failure, Outcome};

const SKIPPED_DIRECTORIES: [&str; 3] = ["target", "data", "node_modules"];

/// Every `.wo` file in sorted order, with its path from the root. `exclude` holds patterns as in `.gitignore`.
pub fn sources(root: &Path, exclude: &[String]) -> Outcome<Vec<(PathBuf, String)>> {
    let excluded = wo_packager::assets::exclusions(root, exclude)?;
    let is_skipped = |path: &Path, is_directory: bool| {
        let name = path.file_name().unwrap_or_default();
        name.as_encoded_bytes().starts_with(b".")
            || (is_directory && SKIPPED_DIRECTORIES.iter().any(|skipped| name == *skipped))
            || excluded.matched(path.trim_prefix(root), is_directory).is_ignore()
    };
    let is_wanted =
        |entry: &DirEntry| entry.depth() == 0 || !is_skipped(entry.path(), entry.file_type().is_dir());

    let mut found = Vec::new();
    for entry in WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted)
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_source(entry.path()) => {
                let relative = relative_path(entry.path(), root);
                found.push((entry.into_path(), relative));
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(root);
                // A link that loops or leads nowhere holds no sources, unless it claims to be one.
                let matters = is_source(path) || (path.is_dir() && error.loop_ancestor().is_none());
                let is_searched = path == root || !is_skipped(path, path.is_dir());
                if matters
                    && is_searched
                    && let Some(cause) = error.io_error()
                {
                    let help =
                        "make it readable, or list it under `exclude` in the `[build]` table of wo.toml";
                    return Err(Failure::io("read", path, cause).help(help));
                }
            }
        }
    }
    Ok(found)
}

fn relative_path(path: &Path, root: &Path) -> String {
    let parts = path.trim_prefix(root).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}
