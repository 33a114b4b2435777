//! `proc`.

use wo_format::types::TypeId;

use crate::Runtime;
use crate::objects::{Field, List, Object, Text, record};
use crate::system::{self, Finished};
use crate::trap::{About, Fallible};

/// More than any system takes. Refusing it here spares copies that would abort if memory ran out.
const LONGEST_COMMAND: u64 = 8 << 20;

pub fn run(runtime: &mut Runtime, program: Text, arguments: List) -> Fallible<Option<Object>> {
    run_with_input(runtime, program, arguments, Text::EMPTY)
}

pub fn run_with_input(
    runtime: &mut Runtime,
    program: Text,
    arguments: List,
    input: Text,
) -> Fallible<Option<Object>> {
    runtime.flush()?;
    // Systems count each word's pointer too.
    let size = |word: Text| (word.len() + size_of::<usize>()) as u64;
    if arguments.texts().chain([program]).map(size).sum::<u64>() > LONGEST_COMMAND {
        return Ok(None);
    }
    let mut command = vec![&*program];
    command.extend(arguments.words().iter().map(wo_heap::text::bytes));
    let Ok(child) = system::spawn(&command) else { return Ok(None) };
    let Finished { code, out, err } = system::run(child, &input).about(&program)?;
    let fields = [Field::Int(code.into()), Field::Text(&out), Field::Text(&err)];
    record(&mut runtime.heap, TypeId::PROC, &fields).map(Some)
}
