//! Cuts a stream into lines, in memory that grows only with the longest line.

use std::io;

const CHUNK: usize = 64 << 10;

#[derive(Default)]
pub struct LineBuffer {
    bytes: Vec<u8>,
    /// What has been read and not yet handed out.
    start: usize,
    end: usize,
    /// No LF lies between `start` and here.
    searched: usize,
}

impl LineBuffer {
    /// The next line, if the whole of it has been read.
    #[inline]
    pub fn take_line(&mut self) -> Option<&[u8]> {
        let Some(offset) = memchr::memchr(b'\n', &self.bytes[self.searched..self.end]) else {
            self.searched = self.end;
            return None;
        };
        let line = &self.bytes[self.start..self.searched + offset];
        self.searched += offset + 1;
        self.start = self.searched;
        Some(line.trim_suffix(b"\r"))
    }

    pub fn take_rest(&mut self) -> &[u8] {
        let rest = &self.bytes[self.start..self.end];
        (self.start, self.searched) = (self.end, self.end);
        rest
    }

    /// Reads once. False at the end of the stream.
    pub fn fill(&mut self, read: &mut dyn FnMut(&mut [u8]) -> io::Result<usize>) -> io::Result<bool> {
        if self.start > 0 {
            self.bytes.copy_within(self.start..self.end, 0);
            self.end -= self.start;
            self.searched -= self.start;
            self.start = 0;
        }
        if self.bytes.len() - self.end < CHUNK / 2 {
            self.bytes.try_reserve(CHUNK)?;
            self.bytes.resize(self.bytes.len() + CHUNK, 0);
        }
        let count = read(&mut self.bytes[self.end..])?;
        self.end += count;
        Ok(count > 0)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn lines_do_not_depend_on_where_reads_end() {
        let long = "x".repeat(3 * CHUNK);
        let text = format!("a\r\n\n{long}\r\nb\rc\nlast");
        for step in [1, 2, 7, CHUNK] {
            let (mut source, mut buffer, mut lines) = (text.as_bytes(), LineBuffer::default(), Vec::new());
            while buffer.fill(&mut |room| source.by_ref().take(step as u64).read(room)).unwrap() {
                while let Some(line) = buffer.take_line() {
                    lines.push(String::from_utf8(line.into()).unwrap());
                }
            }
            assert_eq!(lines, ["a", "", &long, "b\rc"]);
            assert_eq!(buffer.take_rest(), b"last");
        }
    }

    #[test]
    fn short_lines_take_constant_memory() {
        let text = "0123456789\n".repeat(100_000);
        let (mut source, mut buffer) = (text.as_bytes(), LineBuffer::default());
        while buffer.fill(&mut |room| source.read(room)).unwrap() {
            while buffer.take_line().is_some() {}
        }
        assert_eq!(buffer.bytes.len(), CHUNK);
    }
}
