//! `proc`.

use std::io;
use std::process::{Child, Command, Stdio};

use wo_format::types::TypeId;

use crate::Runtime;
use crate::objects::{Field, List, Object, Text, record};
use crate::system::{self, Finished};
use crate::trap::{About, Fallible};

pub fn run(runtime: &mut Runtime, program: Text, arguments: List) -> Fallible<Option<Object>> {
    run_with_input(runtime, program, arguments, Text::EMPTY)
}

pub fn run_with_input(runtime: &mut Runtime, program: Text, arguments: List, input: Text) -> Fallible<Option<Object>> {
    runtime.flush()?;
    let Ok(child) = start(&program, arguments) else { return Ok(None) };
    let Finished { code, out, err } = system::run(child, &input).about(&program)?;
    let fields = [Field::Int(code.into()), Field::Text(&out), Field::Text(&err)];
    record(&mut runtime.heap, TypeId::PROC, &fields).map(Some)
}

fn start(program: &[u8], arguments: List) -> io::Result<Child> {
    if cfg!(windows) && is_batch_file(program) {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut command = Command::new(system::os_text(program)?);
    for argument in arguments.texts() {
        command.arg(system::os_text(&argument)?);
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
}

/// Windows would hand one to its shell. It ignores dots and spaces at the end of a name.
fn is_batch_file(program: &[u8]) -> bool {
    let end = program.iter().rposition(|byte| !b". ".contains(byte)).map_or(0, |last| last + 1);
    let extension = &program[end.saturating_sub(4)..end];
    extension.eq_ignore_ascii_case(b".bat") || extension.eq_ignore_ascii_case(b".cmd")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batch_files_are_known_however_they_are_spelt() {
        assert!(["a.bat", "A.CMD", "a.Bat. ."].iter().all(|name| is_batch_file(name.as_bytes())));
        assert!(!["", "bat", "a.bat.exe"].iter().any(|name| is_batch_file(name.as_bytes())));
    }
}
