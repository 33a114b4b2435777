//! `--dump-dir`.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use crate::failure::{Failure, Outcome};

/// Indexes [`FILE_NAMES`].
#[derive(Clone, Copy)]
pub enum Dump {
    Ast,
    Resolved,
    Typed,
    Ir,
    OptimisedIr,
    Bytecode,
    Native,
}

const FILE_NAMES: [&str; 7] =
    ["ast.txt", "resolved.txt", "typed.txt", "ir.txt", "ir.opt.txt", "bytecode.txt", "native.txt"];

pub struct Dumps<'d> {
    directory: Option<&'d Path>,
}

impl<'d> Dumps<'d> {
    /// Removes an earlier run's dumps, which would otherwise pass for those of phases that this run never reaches.
    pub fn start(directory: Option<&'d Path>) -> Outcome<Dumps<'d>> {
        if let Some(directory) = directory {
            fs::create_dir_all(directory).map_err(|error| Failure::io("create", directory, error))?;
            for path in FILE_NAMES.map(|name| directory.join(name)) {
                match fs::remove_file(&path) {
                    Err(error) if error.kind() != ErrorKind::NotFound => {
                        return Err(Failure::io("replace", &path, error));
                    }
                    _ => {}
                }
            }
        }
        Ok(Dumps { directory })
    }

    /// For a later phase of the same run.
    pub fn resume(directory: Option<&'d Path>) -> Dumps<'d> {
        Dumps { directory }
    }

    pub fn write(&self, dump: Dump, contents: impl FnOnce() -> String) -> Outcome<()> {
        let Some(directory) = self.directory else { return Ok(()) };
        let path = directory.join(FILE_NAMES[dump as usize]);
        fs::write(&path, contents()).map_err(|error| Failure::io("write", &path, error))
    }
}
