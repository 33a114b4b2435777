//! Replaces a file so that a crash at any moment leaves either the old contents or the new.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

pub fn save(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        found => Some(found?),
    };
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // Renaming over a device or a pipe would destroy it.
        return File::create(path)?.write_all(contents);
    }
    let target = behind_links(path);
    let directory = target.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let (draft_path, draft) = create_draft(directory, old.is_some())?;
    if let Err(error) = fill(draft, contents, old.as_ref()).and_then(|()| fs::rename(&draft_path, &target)) {
        drop(fs::remove_file(&draft_path));
        return Err(error);
    }
    // This makes the new name durable. Windows and some file systems cannot, and the file is saved all the same.
    drop(File::open(directory).and_then(|directory| directory.sync_all()));
    Ok(())
}

/// Saving through a link replaces the file that it leads to, and leaves the link.
fn behind_links(path: &Path) -> PathBuf {
    let mut target = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&target) else { break };
        target.pop();
        target.push(next);
    }
    target
}

fn create_draft(directory: &Path, is_replacement: bool) -> io::Result<(PathBuf, File)> {
    let mut options = File::options();
    options.write(true).create_new(true);
    if is_replacement {
        // Nobody may open it before it has the old file's mode.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let mut number = 0u64;
    loop {
        let path = directory.join(format!(".saving-{number}"));
        match options.open(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            opened => return Ok((path, opened?)),
        }
    }
}

fn fill(mut draft: File, contents: &[u8], old: Option<&Metadata>) -> io::Result<()> {
    draft.write_all(contents)?;
    // WASI has no modes.
    if let Some(old) = old.filter(|_| cfg!(not(target_os = "wasi"))) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, so anyone else becomes its owner.
            drop(fchown(&draft, Some(old.uid()), Some(old.gid())));
        }
        draft.set_permissions(old.permissions())?;
    }
    draft.sync_all()
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn saving_keeps_the_mode_and_the_link_and_leaves_no_draft() {
        let directory = tempfile::tempdir().unwrap();
        let (file, link) = (directory.path().join("file"), directory.path().join("link"));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o751)).unwrap();
        symlink("file", &link).unwrap();

        save(&link, b"new").unwrap();

        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o751);
        assert!(link.is_symlink());
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_directory_is_not_replaced() {
        let directory = tempfile::tempdir().unwrap();
        assert_eq!(save(directory.path(), b"").unwrap_err().kind(), ErrorKind::IsADirectory);
    }
}
