//! A case: a folder of sources, the marks in them, and its `expect.toml`. `docs/testing.md` gives the format.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use walkdir::WalkDir;

use super::Result;
use super::diagnostics::{Diagnostic, Severity};

pub struct Case {
    pub name: String,
    pub folder: PathBuf,
    pub expect: Expectation,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expectation {
    pub args: Vec<String>,
    pub stdin: String,
    pub env: BTreeMap<String, String>,
    pub flags: Vec<String>,
    pub needs: Vec<Need>,
    pub seconds: Option<u64>,

    pub stdout: String,
    pub stderr: String,
    pub status: Option<i32>,
    /// Errors whose line the language does not fix. All others are marked in the source.
    pub errors: Vec<String>,
    /// Words that the diagnostics, or the report of a trap, must contain.
    pub mentions: Vec<String>,
    pub trap: Option<Trap>,
    pub gc: Option<Collection>,
}

/// Something that not every target has.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    Net,
    Proc,
    /// Unix programs, signals and error texts.
    Unix,
    /// A `posix_spawn` that says when the program cannot start. Valgrind's does not, since it forks.
    Vfork,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trap {
    pub code: TrapCode,
    pub function: Option<String>,
    pub message: Option<String>,
    #[serde(skip)]
    pub line: Option<usize>,
}

/// Spelled out here, not imported, so that renumbering a trap in the runtime fails the tests.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum TrapCode {
    Div0 = 1,
    Borrow = 2,
    Stack = 3,
    Oom = 4,
    Db = 5,
    Bounds = 6,
    Key = 7,
    Explicit = 8,
    Io = 9,
    Shift = 12,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Collection {
    pub budget: Option<u64>,
    /// Class instances that all steps together free.
    pub freed: Option<u64>,
    #[serde(default)]
    pub min_steps: usize,
    /// Class instances that steps free before the program prints `checkpoint` on stderr.
    #[serde(default)]
    pub min_freed_at_checkpoint: u64,
}

impl Case {
    /// Loads each folder in `group`, in order of name.
    pub fn load_all(group: &Path) -> Vec<Case> {
        let label = group.file_name().expect("a group has a name").display();
        let entries = WalkDir::new(group).min_depth(1).max_depth(1).sort_by_file_name().into_iter();
        entries
            .map(|entry| entry.expect("the group can be listed"))
            .map(|entry| {
                let name = format!("{label}/{}", entry.file_name().display());
                Case::load(&name, entry.path())
                    .unwrap_or_else(|error| panic!("{name}: {}", error.message().unwrap_or_default()))
            })
            .collect()
    }

    fn load(name: &str, folder: &Path) -> Result<Case> {
        let expect: Expectation = toml::from_str(&fs::read_to_string(folder.join("expect.toml"))?)?;
        let diagnostics = expect.errors.iter().map(|code| Diagnostic::error_anywhere(code)).collect();
        let mut case = Case { name: name.to_owned(), folder: folder.to_owned(), expect, diagnostics };
        for entry in WalkDir::new(folder) {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "wo") {
                case.read_marks(&path)?;
            }
        }
        Ok(case)
    }

    fn read_marks(&mut self, source: &Path) -> Result {
        let file = source.strip_prefix(&self.folder)?.to_string_lossy().replace('\\', "/");
        for (line, text) in (1..).zip(String::from_utf8_lossy(&fs::read(source)?).lines()) {
            let Some((_, mark)) = text.split_once("-- <- ") else { continue };
            let (severity, code) = match mark.split_whitespace().collect::<Vec<_>>()[..] {
                ["error", code] => (Severity::Error, Some(code.to_owned())),
                ["warning", code] => (Severity::Warning, Some(code.to_owned())),
                ["warning"] => (Severity::Warning, None),
                ["trap"] => {
                    self.expect.trap.as_mut().ok_or("a marked trap needs a [trap] table")?.line = Some(line);
                    continue;
                }
                _ => return Err(format!("{file}:{line}: unknown mark `{mark}`").into()),
            };
            self.diagnostics.push(Diagnostic { severity, code, place: Some((file.clone(), line)) });
        }
        Ok(())
    }

    pub fn compiles(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity == Severity::Warning)
    }
}
