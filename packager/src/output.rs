//! Files that appear together, complete, or not at all.
//!
//! Each is written with no name, so a build that fails or is killed leaves nothing behind. Only when all are
//! written does each get a temporary name and then, by a rename, its own. A rename also leaves a running
//! copy of the old file undisturbed.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

use crate::error::refuse;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Executable,
    Data,
}

#[derive(Default)]
pub struct Outputs {
    inputs: Vec<PathBuf>,
    staged: Vec<Staged>,
    obsolete: Vec<PathBuf>,
}

struct Staged {
    path: PathBuf,
    file: File,
    mode: Mode,
}

impl Outputs {
    /// No output may replace one of `inputs`.
    pub fn new(inputs: Vec<PathBuf>) -> Outputs {
        Outputs { inputs, ..Outputs::default() }
    }

    /// The closest existing directory above `path`: where large temporary files for it belong.
    pub fn scratch_directory(path: &Path) -> &Path {
        path.ancestors().skip(1).find(|ancestor| ancestor.exists()).unwrap_or(Path::new("."))
    }

    /// An empty file, readable and writable, that [`Outputs::commit`] will put at `path`.
    pub fn create(&mut self, path: &Path, mode: Mode) -> Result<&mut File> {
        self.check_replaceable(path)?;
        let file = tempfile::tempfile_in(Outputs::scratch_directory(path)).map_err(Error::writing(path))?;
        Ok(&mut self.staged.push_mut(Staged { path: path.to_owned(), file, mode }).file)
    }

    /// Has [`Outputs::commit`] delete what an earlier build left at `path`, unless that is an input.
    pub fn remove(&mut self, path: PathBuf) {
        if self.check_replaceable(&path).is_ok() {
            self.obsolete.push(path);
        }
    }

    pub fn commit(self) -> Result<()> {
        let named = self.staged.into_iter().map(|staged| {
            let temporary = give_name(staged.file, &staged.path, staged.mode);
            Ok((temporary.map_err(Error::writing(&staged.path))?, staged.path))
        });
        for (temporary, path) in named.collect::<Result<Vec<_>>>()? {
            replace(temporary, &path).map_err(Error::writing(&path))?;
        }
        for path in self.obsolete.iter().filter(|path| path.exists()) {
            fs::remove_file(path).map_err(Error::writing(path))?;
        }
        Ok(())
    }

    fn check_replaceable(&self, path: &Path) -> Result<()> {
        let shown = path.display();
        let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
        if path.is_dir() || path.file_name().is_none() || ends_in_separator {
            refuse!("the output {shown} is a directory; give -o the name of a file");
        }
        if path.exists() && !path.is_file() {
            refuse!("the output {shown} is not a regular file; choose another with -o");
        }
        // Making the missing directory would bring a file into reach that none of these checks has seen.
        if path.ancestors().any(|ancestor| ancestor.ends_with("..") && !ancestor.exists()) {
            refuse!(
                "the output {shown} has `..` after a directory that does not exist; choose another with -o"
            );
        }
        let Ok(existing) = Handle::from_path(path) else { return Ok(()) };
        let mut files = self.inputs.iter().filter(|input| input.is_file());
        if files.any(|input| Handle::from_path(input).is_ok_and(|input| input == existing)) {
            refuse!("the output {shown} is an input of this build; choose another with -o");
        }
        Ok(())
    }
}

/// Gives an unnamed file a temporary name beside `path`, and closes it: a file open for writing cannot run.
fn give_name(mut file: File, path: &Path, mode: Mode) -> io::Result<TempPath> {
    let directory = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(directory)?;
    let named = tempfile::Builder::new()
        .prefix(".woc")
        .make_in(directory, |name| link(&file, name).or_else(|_| copy(&mut file, name)))?;
    set_mode(named.path(), mode)?;
    Ok(named.into_temp_path())
}

#[cfg(target_os = "linux")]
fn link(file: &File, name: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    use std::os::fd::AsRawFd;
    Ok(linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

fn copy(file: &mut File, name: &Path) -> io::Result<()> {
    file.rewind()?;
    let mut copy = File::create_new(name)?;
    io::copy(file, &mut copy).map(drop).inspect_err(|_| drop(fs::remove_file(name)))
}

/// The file was created under the user's umask; whoever may read it may also run it.
#[cfg(unix)]
fn set_mode(path: &Path, mode: Mode) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    if mode == Mode::Data {
        return Ok(());
    }
    let bits = fs::metadata(path)?.permissions().mode();
    fs::set_permissions(path, fs::Permissions::from_mode(bits | (bits & 0o444) >> 2))
}

#[cfg(not(unix))]
fn set_mode(_: &Path, _: Mode) -> io::Result<()> {
    Ok(())
}

fn replace(temporary: TempPath, path: &Path) -> io::Result<()> {
    match temporary.persist(path) {
        // Windows lets a running program be renamed, but not replaced or deleted.
        Err(refused) if cfg!(windows) && path.is_file() => {
            let aside = path.with_added_extension("old");
            fs::rename(path, &aside)?;
            refused.path.persist(path).map_err(|refused| {
                drop(fs::rename(&aside, path));
                refused.error
            })
        }
        outcome => outcome.map_err(|refused| refused.error),
    }
}
