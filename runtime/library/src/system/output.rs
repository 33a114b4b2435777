//! Standard output, which is buffered, and standard error, which is not.

use std::io::{self, IsTerminal};

use super::Stream;

/// What a pipe holds. Only the pages that are written to cost anything.
const CAPACITY: usize = 64 << 10;

#[derive(Default)]
pub struct Output {
    buffer: Vec<u8>,
    /// How much the buffer takes without a second look: nothing before the first write, or on a terminal.
    limit: usize,
    /// Why output was lost, which the exit status must show even if the trap was caught.
    pub loss: Option<Vec<u8>>,
}

impl Output {
    #[inline]
    pub fn write(&mut self, bytes: &[u8], ends_line: bool) -> io::Result<()> {
        if self.buffer.len() + bytes.len() >= self.limit {
            return self.write_slowly(bytes, ends_line);
        }
        self.buffer.extend_from_slice(bytes);
        if ends_line {
            self.buffer.push(b'\n');
        }
        Ok(())
    }

    #[cold]
    fn write_slowly(&mut self, bytes: &[u8], ends_line: bool) -> io::Result<()> {
        if self.buffer.capacity() == 0 {
            self.buffer.try_reserve_exact(CAPACITY)?;
            self.limit = if is_terminal() { 0 } else { CAPACITY };
        }
        if self.buffer.len() + bytes.len() >= CAPACITY {
            self.flush()?;
        }
        if bytes.len() >= CAPACITY {
            let sent = super::write_stream(Stream::Output, bytes);
            self.check(sent)?;
        } else {
            self.buffer.extend_from_slice(bytes);
        }
        if ends_line {
            self.buffer.push(b'\n');
        }
        if self.limit == 0 && (ends_line || memchr::memchr(b'\n', bytes).is_some()) {
            self.flush()?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if self.buffer.is_empty() {
            return Ok(());
        }
        let sent = super::write_stream(Stream::Output, &self.buffer);
        self.buffer.clear();
        self.check(sent)
    }

    fn check(&mut self, sent: io::Result<()>) -> io::Result<()> {
        sent.inspect_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => super::end_as_a_filter(),
            _ => self.loss = Some(super::error_text(error)),
        })
    }
}

/// One write keeps the pieces together beside another process's, if there is the memory to join them. There is nowhere to
/// report a failure.
#[inline(never)]
pub fn write_error(pieces: &[&[u8]]) {
    let write = |bytes: &[u8]| drop(super::write_stream(Stream::Error, bytes));
    let mut joined = Vec::new();
    if joined.try_reserve_exact(pieces.iter().map(|piece| piece.len()).sum()).is_err() {
        return pieces.iter().for_each(|piece| write(piece));
    }
    pieces.iter().for_each(|piece| joined.extend_from_slice(piece));
    write(&joined);
}

pub fn is_terminal() -> bool {
    cfg_select! {
        windows => { io::stdout().is_terminal() }
        _ => { super::descriptors::standard_file(Stream::Output).is_terminal() }
    }
}
