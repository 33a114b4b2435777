//! A program as it lies on disk: a directory with an optional `wo.toml`, or one file.

mod discovery;
mod encoding;
mod manifest;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

pub use manifest::{Manifest, Windows, check_name};
use wo_syntax::source::MAX_FILE_SIZE;
use wo_syntax::{Code, Diagnostic, Sources, Span};

use crate::failure::{Failure, Outcome};

pub struct Project {
    /// The directory that was given, or the one that holds the file that was given.
    pub root: PathBuf,
    /// From `wo.toml`, or else that of the directory or file.
    pub name: String,
    pub manifest: Manifest,
    pub sources: Sources,
    /// The sources and `wo.toml`, which no output may overwrite.
    pub inputs: Vec<PathBuf>,
    /// A diagnostic for each source that is not UTF-8.
    pub undecodable: Vec<Diagnostic>,
}

impl Project {
    pub fn open(path: &Path) -> Outcome<Project> {
        let metadata = fs::metadata(path).map_err(|error| {
            Failure::io("read", path, error)
                .help("name a `.wo` file or a project's directory; `woc new NAME` makes one")
        })?;
        if metadata.is_dir() { Project::directory(path) } else { Project::single_file(path) }
    }

    fn single_file(path: &Path) -> Outcome<Project> {
        let root = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(".".as_ref());
        if path.ends_with(Manifest::FILE_NAME) {
            return Project::directory(root);
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut project = Project::empty(root, name, Manifest::default());
        project.add_source(
            path.to_owned(),
            path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        )?;
        Ok(project)
    }

    fn directory(root: &Path) -> Outcome<Project> {
        let manifest_path = root.join(Manifest::FILE_NAME);
        let has_manifest = manifest_path.symlink_metadata().is_ok();
        let manifest = if has_manifest {
            Manifest::parse(&manifest_path, read(&manifest_path)?)?
        } else {
            Manifest::default()
        };
        let name = manifest.name.clone().unwrap_or_else(|| directory_name(root));
        let found = discovery::sources(root, &manifest.exclude)?;
        if found.is_empty() {
            let empty = Failure::new(format!("there is no `.wo` file in `{}`", root.display()));
            return Err(empty.help("name a `.wo` file or a project's directory; `woc new NAME` makes one"));
        }
        let mut project = Project::empty(root, name, manifest);
        for (path, relative) in found {
            project.add_source(path, relative)?;
        }
        project.inputs.extend(has_manifest.then_some(manifest_path));
        Ok(project)
    }

    fn empty(root: &Path, name: String, manifest: Manifest) -> Project {
        Project {
            root: root.to_owned(),
            name,
            manifest,
            sources: Sources::default(),
            inputs: vec![],
            undecodable: vec![],
        }
    }

    fn add_source(&mut self, path: PathBuf, relative: String) -> Outcome<()> {
        match encoding::decode(read(&path)?) {
            Ok(text) => drop(self.sources.add(relative, text)),
            Err(fault) => {
                let file = self.sources.add(relative, fault.legible);
                let at = self.sources[file].text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
                let diagnostic =
                    Diagnostic::new(Code::UnknownCharacter, Span::new(file, at..at), fault.message);
                self.undecodable.push(diagnostic.help(encoding::HELP));
            }
        }
        self.inputs.push(path);
        Ok(())
    }
}

pub fn directory_name(directory: &Path) -> String {
    let named = if directory.file_name().is_some() {
        Some(directory.to_owned())
    } else {
        directory.canonicalize().ok()
    };
    named
        .as_deref()
        .and_then(Path::file_name)
        .map_or("app".into(), |name| name.to_string_lossy().into_owned())
}

fn read(path: &Path) -> Outcome<Vec<u8>> {
    let unreadable =
        |error| Failure::io("read", path, error).help("check that it is a file that you may read");
    let too_large = || Failure::io("read", path, format!("it is larger than {} MiB", MAX_FILE_SIZE >> 20));
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if size > MAX_FILE_SIZE as u64 {
        return Err(too_large());
    }
    // A pipe has no size to go by.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > MAX_FILE_SIZE { Err(too_large()) } else { Ok(bytes) }
}
