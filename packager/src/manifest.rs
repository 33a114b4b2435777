//! `manifest.json`, which lists the artifacts of a build for several targets.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use wo_format::Target;

use crate::{Error, HashingWriter, Mode, Outputs, Result, hex};

pub const FILE_NAME: &str = "manifest.json";

/// What an app is called in a directory that holds it for several targets.
pub fn artifact_name(app: &str, target: Target) -> String {
    format!("{app}-{target}{}", target.suffix())
}

pub struct Manifest<'a> {
    directory: &'a Path,
    app: &'a str,
    artifacts: Vec<Value>,
}

impl<'a> Manifest<'a> {
    pub fn new(directory: &'a Path, app: &'a str) -> Manifest<'a> {
        Manifest { directory, app, artifacts: Vec::new() }
    }

    pub fn path_for(&self, target: Target) -> PathBuf {
        self.directory.join(artifact_name(self.app, target))
    }

    /// Records the artifact that has been written to `file`.
    pub fn add(&mut self, target: Target, file: &mut File) -> Result<()> {
        let mut hasher = HashingWriter::new(io::sink());
        let hashed = file.rewind().and_then(|()| io::copy(file, &mut hasher));
        hashed.map_err(Error::reading(&self.path_for(target)))?;
        let (size, hash) = hasher.finish();
        let name = artifact_name(self.app, target);
        self.artifacts
            .push(json!({ "target": target.name(), "name": name, "size": size, "sha256": hex(&hash) }));
        Ok(())
    }

    /// Adds the manifest to `outputs`, and removes the artifacts that only the earlier manifest lists.
    pub fn write(self, version: Option<&str>, outputs: &mut Outputs) -> Result<()> {
        let path = self.directory.join(FILE_NAME);
        for name in earlier_artifacts(&path)? {
            if self.artifacts.iter().all(|artifact| artifact["name"] != name.as_str()) {
                outputs.remove(self.directory.join(name));
            }
        }
        let manifest = json!({ "name": self.app, "version": version, "artifacts": self.artifacts });
        let text = format!("{manifest:#}\n");
        outputs.create(&path, Mode::Data)?.write_all(text.as_bytes()).map_err(Error::writing(&path))
    }
}

/// The names in the manifest at `path`, if there is one. Another tool's `manifest.json` is never replaced.
fn earlier_artifacts(path: &Path) -> Result<Vec<String>> {
    if !path.is_file() {
        return Ok(Vec::new());
    }
    let manifest: Value =
        serde_json::from_slice(&fs::read(path).map_err(Error::reading(path))?).unwrap_or_default();
    let (Some(app), Some(artifacts)) = (manifest["name"].as_str(), manifest["artifacts"].as_array()) else {
        let shown = path.display();
        return Err(Error(format!(
            "{shown} was not written by woc; remove it, or choose another output with -o"
        )));
    };
    let targets = artifacts.iter().filter_map(|artifact| Target::parse(artifact["target"].as_str()?));
    let names = targets.map(|target| artifact_name(app, target));
    Ok(names.filter(|name| Path::new(name).file_name() == Some(name.as_ref())).collect())
}
