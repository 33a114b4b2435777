//! The names of projects, sources and outputs.

use std::path::Path;

use crate::failure::{Failure, Outcome};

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

/// A project's name is also that of its executable, on every system.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_forbidden = |character: char| character.is_control() || r#"/\:*?"<>|"#.contains(character);
    if name.trim().is_empty() || name.starts_with(['.', '-']) || name.contains(is_forbidden) {
        return Err(r#"must be usable as a file name: not empty, not starting with `.` or `-`, and without / \ : * ? " < > |"#.to_owned());
    }
    Ok(())
}

/// Windows takes a file with one of these names for a device, whatever its case and its extension.
pub fn check_name_for_windows(name: &str) -> Result<(), String> {
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ').to_ascii_uppercase();
    let is_reserved = match stem.strip_suffix(|last| matches!(last, '1'..='9' | '¹' | '²' | '³')) {
        Some(port) => matches!(port, "COM" | "LPT"),
        None => matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$"),
    };
    if is_reserved { Err(format!("Windows reserves the name `{name}` for a device")) } else { Ok(()) }
}

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "wo")
}

/// An output never takes a source's name, even that of one which this build does not read.
pub fn check_output_name(path: &Path) -> Outcome<()> {
    if is_source(path) {
        let refusal = Failure::new(format!("the output {} is the name of a source file", path.display()));
        return Err(refusal.help("choose another with -o"));
    }
    Ok(())
}

#[test]
fn only_the_names_of_devices_are_reserved() {
    for name in ["con", "NUL", "Aux.exe", "prn.tar.gz", "com1", "lpt9 .exe", "COM²", "conin$"] {
        assert!(check_name_for_windows(name).is_err(), "{name}");
    }
    for name in ["", "console", "com", "com10", "con1", "con-windows-x64.exe", "my.con"] {
        assert!(check_name_for_windows(name).is_ok(), "{name}");
    }
}
