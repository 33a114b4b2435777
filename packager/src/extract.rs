//! Writes out what an app holds: `app.wob`, and its assets under `assets/`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use wo_format::payload::PartKind;

use crate::error::refuse;
use crate::{Artifact, Error, Result};

/// Gives the number of files written. A damaged app, or one with a name that leads elsewhere, writes none.
pub fn extract(artifact: &Artifact, directory: &Path) -> Result<usize> {
    let payload = artifact.verify()?;
    let image = payload.verified(PartKind::Image).map_err(|damage| artifact.damaged(&damage))?;
    let assets = payload.assets().map_err(|damage| artifact.damaged(&damage))?;
    if let Some(asset) = assets.all().iter().find(|asset| !stays_inside(asset.name)) {
        refuse!(
            "the asset name {:?} leads outside {}; nothing was extracted",
            asset.name,
            directory.display()
        );
    }

    fs::create_dir_all(directory).map_err(Error::writing(directory))?;
    if let Some(image) = image {
        let (mut file, path) = create_inside(directory, "app.wob")?;
        file.write_all(image).map_err(Error::writing(&path))?;
    }
    for asset in assets.all() {
        let (mut file, path) = create_inside(directory, &format!("assets/{}", asset.name))?;
        let mut written = Ok(());
        let mut write_block = |block: &[u8]| {
            if written.is_ok() {
                written = file.write_all(block);
            }
        };
        asset.read(&mut write_block).map_err(|damage| artifact.damaged(&damage))?;
        written.map_err(Error::writing(&path))?;
    }
    Ok(assets.all().len() + usize::from(image.is_some()))
}

/// Whether each step of `name` is one plain file name on this system.
fn stays_inside(name: &str) -> bool {
    name.split('/').all(|step| Path::new(step).components().eq([Component::Normal(step.as_ref())]))
}

/// Creates a file without following any link that is already in `directory`.
fn create_inside(directory: &Path, name: &str) -> Result<(File, PathBuf)> {
    let mut path = directory.to_owned();
    let (folders, file_name) = name.rsplit_once('/').unwrap_or(("", name));
    for folder in folders.split_terminator('/') {
        path.push(folder);
        match fs::symlink_metadata(&path) {
            Ok(existing) if existing.is_dir() => {}
            Ok(_) => refuse!("{} is in the way; extract into an empty directory", path.display()),
            Err(_) => fs::create_dir(&path).map_err(Error::writing(&path))?,
        }
    }
    path.push(file_name);
    let file = match fs::remove_file(&path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => File::create_new(&path),
    };
    Ok((file.map_err(Error::writing(&path))?, path))
}

#[test]
fn only_plain_names_stay_inside() {
    for name in ["a", "a/b.txt", "..a/.b", "a b/é"] {
        assert!(stays_inside(name), "{name}");
    }
    for name in ["", "..", "../a", "a/../../b", "/etc/passwd", "a//b", "a/", "./a"] {
        assert!(!stays_inside(name), "{name}");
    }
}
