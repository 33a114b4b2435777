//! A program as it lies on disk: a directory with an optional `wo.toml`, or one file.

mod discovery;
mod encoding;
mod manifest;
mod names;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use manifest::Manifest;
pub use names::{check_name, check_name_for_windows, check_output_name, directory_name};
use wo_packager::Artifact;
use wo_syntax::source::MAX_FILE_SIZE;
use wo_syntax::{Code, Diagnostic, Sources, Span};

use crate::failure::{Failure, Outcome};

const WHAT_TO_NAME: &str = "name a `.wo` file or a project's directory; `woc new NAME` makes one";

pub struct Project {
    /// The directory that was given, or the one that holds the file that was given.
    pub root: PathBuf,
    /// From `wo.toml`, or else that of the directory or file.
    pub name: String,
    pub manifest: Manifest,
    pub sources: Arc<Sources>,
    /// The sources and `wo.toml`, which no output may overwrite.
    pub inputs: Vec<PathBuf>,
    /// A diagnostic for each source that is not UTF-8.
    pub undecodable: Vec<Diagnostic>,
}

struct Source {
    path: PathBuf,
    /// The path from the project's root.
    relative: String,
    contents: Vec<u8>,
}

impl Project {
    pub fn open(path: &Path) -> Outcome<Project> {
        let metadata =
            fs::metadata(path).map_err(|error| Failure::io("read", path, error).help(WHAT_TO_NAME))?;
        if metadata.is_dir() { Project::directory(path) } else { Project::single_file(path) }
    }

    /// Where outputs go by default.
    pub fn target_directory(&self) -> PathBuf {
        self.root.trim_prefix(".").join("target")
    }

    fn single_file(path: &Path) -> Outcome<Project> {
        let root = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(".".as_ref());
        if path.ends_with(Manifest::FILE_NAME) {
            return Project::directory(root);
        }
        let contents = read(path);
        // A file that is too large to be read may be an app too.
        let is_app = || contents.as_deref().map_or_else(|_| Artifact::is_at(path), Artifact::is_start);
        if !names::is_source(path) && is_app() {
            let built = Failure::new(format!("`{}` is a built app, not a source", path.display()));
            return Err(built.help("start it as any program, or look into it with `woc inspect`"));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let relative = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let file = Source { path: path.to_owned(), relative, contents: contents? };
        Ok(Project::new(root, name, Manifest::default(), vec![file]))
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
            return Err(empty.help(WHAT_TO_NAME));
        }
        let files =
            found.into_iter().map(|(path, relative)| Ok(Source { contents: read(&path)?, path, relative }));
        let mut project = Project::new(root, name, manifest, files.collect::<Outcome<_>>()?);
        project.inputs.extend(has_manifest.then_some(manifest_path));
        Ok(project)
    }

    fn new(root: &Path, name: String, manifest: Manifest, files: Vec<Source>) -> Project {
        let (mut sources, mut inputs, mut undecodable) = (Sources::default(), Vec::new(), Vec::new());
        for Source { path, relative, contents } in files {
            match encoding::decode(contents) {
                Ok(text) => drop(sources.add(relative, text)),
                Err(fault) => {
                    let file = sources.add(relative, fault.legible);
                    let at = sources[file].text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
                    let diagnostic =
                        Diagnostic::new(Code::UnknownCharacter, Span::new(file, at..at), fault.message);
                    undecodable.push(diagnostic.help(encoding::HELP));
                }
            }
            inputs.push(path);
        }
        Project { root: root.to_owned(), name, manifest, sources: Arc::new(sources), inputs, undecodable }
    }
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
