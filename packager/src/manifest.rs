//! `manifest.json`, which lists the files of a build for several targets, or of a release.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use wo_format::Target;

use crate::error::refuse;
use crate::{Error, HashingWriter, Mode, Outputs, Result, hex};

const FILE_NAME: &str = "manifest.json";

/// What an app is called in a directory that holds it for several targets.
pub fn artifact_name(app: &str, target: Target) -> String {
    format!("{app}-{target}{}", target.suffix())
}

pub(crate) struct Listed {
    /// An installer or a list of checksums has none.
    pub target: Option<Target>,
    pub name: String,
    pub size: u64,
    pub sha256: String,
}

pub struct Manifest<'a> {
    directory: &'a Path,
    app: &'a str,
    artifacts: Vec<Listed>,
}

impl<'a> Manifest<'a> {
    pub fn new(directory: &'a Path, app: &'a str) -> Manifest<'a> {
        Manifest { directory, app, artifacts: Vec::new() }
    }

    pub(crate) fn artifacts(&self) -> &[Listed] {
        &self.artifacts
    }

    pub fn path_for(&self, target: Target) -> PathBuf {
        self.directory.join(artifact_name(self.app, target))
    }

    /// Records the artifact that has been written to `file`.
    pub fn add(&mut self, target: Option<Target>, name: String, file: &mut File) -> Result<()> {
        let mut hasher = HashingWriter::new(io::sink());
        let hashed = file.rewind().and_then(|()| io::copy(file, &mut hasher));
        hashed.map_err(Error::reading(&self.directory.join(&name)))?;
        let (size, hash) = hasher.finish();
        self.artifacts.push(Listed { target, name, size, sha256: hex(&hash) });
        Ok(())
    }

    /// Refuses to replace a file with a common name, such as `install.sh`, that an earlier run did not write.
    pub(crate) fn check_ours(&self, name: &str) -> Result<()> {
        let path = self.directory.join(name);
        if path.exists() && earlier(self.directory)?.iter().all(|artifact| artifact["name"] != name) {
            return not_ours(&path);
        }
        Ok(())
    }

    /// Adds the manifest to `outputs`, and removes the artifacts that only the earlier manifest lists.
    pub fn write(self, version: Option<&str>, outputs: &mut Outputs) -> Result<()> {
        let earlier = earlier(self.directory)?;
        // Only a release has files that are for no target.
        let was_release = earlier.iter().any(|artifact| artifact["target"].is_null());
        let is_release = self.artifacts.iter().any(|artifact| artifact.target.is_none());
        if !earlier.is_empty() && was_release != is_release {
            let (shown, command) = (self.directory.display(), if was_release { "dist" } else { "build" });
            refuse!(
                "{shown} holds what `woc {command}` wrote; remove that, or choose another output with -o"
            );
        }
        for name in earlier.iter().filter_map(name_for_a_target) {
            if self.artifacts.iter().all(|artifact| artifact.name != name) {
                outputs.remove(self.directory.join(name));
            }
        }
        let artifacts = self.artifacts.iter().map(|Listed { target, name, size, sha256 }| {
            json!({ "target": target.map(Target::name), "name": name, "size": size, "sha256": sha256 })
        });
        let manifest =
            json!({ "name": self.app, "version": version, "artifacts": Value::from_iter(artifacts) });
        let (path, text) = (self.directory.join(FILE_NAME), format!("{manifest:#}\n"));
        outputs.create(&path, Mode::Data)?.write_all(text.as_bytes()).map_err(Error::writing(&path))
    }
}

/// The manifest in `directory`, and the files that it lists.
pub fn files_in(directory: &Path) -> Vec<PathBuf> {
    paths_of(&earlier(directory).unwrap_or_default(), directory).collect()
}

/// Whether this is a manifest of ours, or is listed in the one beside it.
pub fn lists(path: &Path) -> bool {
    let Some(directory) = path.parent() else { return false };
    earlier(directory).is_ok_and(|artifacts| paths_of(&artifacts, directory).any(|file| file == path))
}

/// Those of `artifacts`, and that of their manifest.
fn paths_of(artifacts: &[Value], directory: &Path) -> impl Iterator<Item = PathBuf> {
    let names = artifacts.iter().filter_map(|artifact| artifact["name"].as_str());
    names.chain([FILE_NAME]).map(|name| directory.join(name))
}

/// What the manifest that is there now lists. Another tool's `manifest.json` is never replaced.
fn earlier(directory: &Path) -> Result<Vec<Value>> {
    let path = directory.join(FILE_NAME);
    if !path.is_file() {
        return Ok(Vec::new());
    }
    let mut manifest: Value =
        serde_json::from_slice(&fs::read(&path).map_err(Error::reading(&path))?).unwrap_or_default();
    match manifest.get_mut("artifacts").map(Value::take) {
        Some(Value::Array(artifacts)) if manifest["name"].is_string() => Ok(artifacts),
        _ => not_ours(&path),
    }
}

/// An edited manifest cannot have just any file removed: the name must be one that we could have given.
fn name_for_a_target(artifact: &Value) -> Option<&str> {
    let (name, target) = (artifact["name"].as_str()?, Target::parse(artifact["target"].as_str()?)?);
    let is_plain = Path::new(name).file_name() == Some(name.as_ref());
    (is_plain && name.contains(&format!("-{target}"))).then_some(name)
}

fn not_ours<T>(path: &Path) -> Result<T> {
    refuse!("{} was not written by woc; remove it, or choose another output with -o", path.display());
}
