//! The README, licence and changelog that go into each archive beside the app.

use std::fs;
use std::path::PathBuf;

use wo_packager::Mode;
use wo_packager::release::Member;

use crate::failure::{Failure, Outcome};
use crate::project::Project;

const STEMS: [&str; 7] = ["readme", "license", "licence", "unlicense", "copying", "notice", "changelog"];
const EXTENSIONS: [&str; 8] = ["md", "markdown", "txt", "rst", "adoc", "mit", "apache", "lesser"];

#[derive(Default)]
pub struct Documents {
    found: Vec<(String, PathBuf)>,
    /// Links that lead out of the project, which might hold anything.
    outside: Vec<String>,
}

pub fn find(project: &Project) -> Outcome<Documents> {
    let unreadable = |error| Failure::io("read", &project.root, error);
    let root = project.root.canonicalize().map_err(unreadable)?;
    let mut documents = Documents::default();
    for entry in fs::read_dir(&root).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if !is_document(&name) || !path.is_file() || name.eq_ignore_ascii_case(&project.name) {
            continue;
        }
        if path.canonicalize().is_ok_and(|real| real.starts_with(&root)) {
            documents.found.push((name, path));
        } else {
            documents.outside.push(name);
        }
    }
    documents.found.sort();
    documents.outside.sort();
    Ok(documents)
}

impl Documents {
    pub fn members(&self) -> Outcome<Vec<Member>> {
        self.found.iter().map(|(_, path)| Ok(Member::open(path, Mode::Data)?)).collect()
    }

    pub fn describe(&self) -> impl Iterator<Item = String> {
        let names: Vec<&str> = self.found.iter().map(|(name, _)| name.as_str()).collect();
        let found = (!names.is_empty()).then(|| format!("each archive has {}", names.join(", ")));
        let outside =
            self.outside.iter().map(|name| format!("left out {name}: it links to outside the project"));
        found.into_iter().chain(outside)
    }
}

fn is_document(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let Some(rest) = STEMS.iter().find_map(|stem| name.strip_prefix(stem)) else { return false };
    match rest.rsplit_once('.') {
        // The 0 of `LICENSE-APACHE-2.0` is no extension.
        Some((_, last)) if last.parse::<u8>().is_err() => {
            rest.starts_with(['.', '-']) && EXTENSIONS.contains(&last)
        }
        _ => rest.is_empty() || (rest.starts_with('-') && !rest.ends_with('~')),
    }
}

#[cfg(test)]
mod tests {
    use super::is_document;

    #[test]
    fn documents_are_told_from_sources_and_backups() {
        for name in
            ["README", "Readme.md", "README.fr.md", "LICENSE-MIT", "LICENSE-APACHE-2.0", "COPYING.txt"]
        {
            assert!(is_document(name), "{name}");
        }
        for name in ["license.wo", "license.key", "README.md~", "README.md.bak", "notices.txt", "main.wo"] {
            assert!(!is_document(name), "{name}");
        }
    }
}
