//! `proc`.

use wo_format::types::TypeId;

use crate::Runtime;
use crate::objects::{Field, List, Object, Text, record};
use crate::system::{self, Finished};
use crate::trap::{About, Fallible};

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
    let mut command = vec![&*program];
    command.extend(arguments.words().iter().map(wo_heap::text::bytes));
    let Ok(child) = system::spawn(&command) else { return Ok(None) };
    let Finished { code, out, err } = system::run(child, &input).about(&program)?;
    let fields = [Field::Int(code.into()), Field::Text(&out), Field::Text(&err)];
    record(&mut runtime.heap, TypeId::PROC, &fields).map(Some)
}
