//! `io`, and the builtins that print.

use std::io;

use wo_heap::Heap;

use crate::Runtime;
use crate::objects::{Text, TextBuilder};
use crate::runtime::STANDARD_OUTPUT;
use crate::system;
use crate::system::lines::LineBuffer;
use crate::system::output::{self, Output};
use crate::trap::{About, Fallible};

const STANDARD_INPUT: &[u8] = b"standard input";

/// A file, a socket or standard input.
pub type Source<'a> = &'a mut dyn FnMut(&mut [u8]) -> io::Result<usize>;

pub fn print(runtime: &mut Runtime, text: Text) -> Fallible<()> {
    runtime.output.write(&text, true).about(STANDARD_OUTPUT)
}

pub fn print_int(runtime: &mut Runtime, number: i64) -> Fallible<()> {
    runtime.output.write(itoa::Buffer::new().format(number).as_bytes(), true).about(STANDARD_OUTPUT)
}

pub fn write(runtime: &mut Runtime, text: Text) -> Fallible<()> {
    runtime.output.write(&text, false).about(STANDARD_OUTPUT)
}

pub fn print_err(runtime: &mut Runtime, text: Text) {
    runtime.write_error_line("", &text);
}

pub fn flush(runtime: &mut Runtime) -> Fallible<()> {
    runtime.flush()
}

pub fn is_terminal(_: &mut Runtime) -> bool {
    output::is_terminal()
}

pub fn read_line(runtime: &mut Runtime) -> Fallible<Option<Text>> {
    let Runtime { heap, output, input, .. } = runtime;
    next_line(heap, output, input, &mut system::read_input, STANDARD_INPUT)
}

pub fn read_all(runtime: &mut Runtime) -> Fallible<Text> {
    runtime.flush()?;
    let mut text = TextBuilder::new(&mut runtime.heap, Text::EMPTY);
    text.push(runtime.input.take_rest())?;
    read_to_end(text, &mut system::read_input, usize::MAX, STANDARD_INPUT)
}

pub(super) fn next_line(
    heap: &mut Heap,
    output: &mut Output,
    buffer: &mut LineBuffer,
    source: Source,
    name: &[u8],
) -> Fallible<Option<Text>> {
    loop {
        if let Some(line) = buffer.take_line() {
            return Text::new(heap, line).map(Some);
        }
        output.flush().about(STANDARD_OUTPUT)?;
        if !buffer.fill(source).about(name)? {
            let last = buffer.take_rest();
            return (!last.is_empty()).then(|| Text::new(heap, last)).transpose();
        }
    }
}

/// Adds to `text` until the source ends or the text is `limit` bytes long.
pub(super) fn read_to_end(
    mut text: TextBuilder,
    source: Source,
    limit: usize,
    name: &[u8],
) -> Fallible<Text> {
    let mut chunk = [0; 32 << 10];
    while text.len() < limit {
        let wanted = chunk.len().min(limit - text.len());
        match source(&mut chunk[..wanted]).about(name)? {
            0 => break,
            count => text.push(&chunk[..count])?,
        }
    }
    Ok(text.finish())
}
