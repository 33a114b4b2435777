//! A value as JSON.

use wo_format::float::Shortest;
use wo_format::layout::Word;
use wo_format::types::{Field, TypeId};
use wo_heap::Heap;

use super::scanner::{MAX_DEPTH, Scanner, plain_run};
use crate::buffer::Buffer;
use crate::builtins::bytes::to_base64;
use crate::notation::hex;
use crate::objects::{Object, Value};
use crate::trap::{Fallible, Trap, trap};

pub fn encode(heap: &Heap, value: Word, ty: TypeId, is_pretty: bool) -> Fallible<Buffer> {
    let mut encoder = Encoder { heap, out: Buffer::default(), is_pretty, depth: 0, is_first: true };
    encoder.value(value, ty)?;
    Ok(encoder.out)
}

struct Encoder<'a> {
    heap: &'a Heap,
    out: Buffer,
    is_pretty: bool,
    depth: usize,
    /// Whether the innermost open array or object is still empty.
    is_first: bool,
}

impl Encoder<'_> {
    fn value(&mut self, word: Word, ty: TypeId) -> Fallible<()> {
        match Value::of(self.heap, word, ty) {
            Value::Int(number) => self.out.push(itoa::Buffer::new().format(number).as_bytes()),
            Value::Float(x) if x.is_finite() => self.out.push(&Shortest::of(x)),
            Value::Nil | Value::Float(_) => self.out.push(b"null"),
            Value::Bool(flag) => self.out.push(if flag { b"true" } else { b"false" }),
            Value::Text(text) => self.string(&text),
            Value::Bytes(bytes) => self.base64(&bytes),
            Value::Json(json) if self.is_pretty => self.indented(&json),
            Value::Json(json) => self.out.push(&json),
            Value::Variant(name, None) => self.string(name.as_bytes()),
            Value::Instance(_, fields, object) => self.fields(fields, object),
            Value::Variant(name, Some((fields, object))) => {
                self.open(b'{')?;
                self.member(name)?;
                self.fields(fields, object)?;
                self.close(b'}')
            }
            Value::List(list, element) => {
                self.open(b'[')?;
                for index in 0..list.len() {
                    self.item()?;
                    self.value(self.heap.element(list.0, index), element)?;
                }
                self.close(b']')
            }
            Value::Map(map, key_type, value_type) => {
                self.open(b'{')?;
                for (key, value) in map.entries() {
                    self.key(key, key_type)?;
                    self.value(value, value_type)?;
                }
                self.close(b'}')
            }
        }
    }

    fn fields(&mut self, fields: &[Field], object: Object) -> Fallible<()> {
        self.open(b'{')?;
        for (index, field) in fields.iter().enumerate() {
            self.member(&field.name)?;
            self.value(object.field(self.heap, index), field.ty)?;
        }
        self.close(b'}')
    }

    /// A name from the program has nothing to escape.
    fn member(&mut self, name: &str) -> Fallible<()> {
        self.item()?;
        self.out.push(b"\"")?;
        self.out.push(name.as_bytes())?;
        self.out.push(b"\"")?;
        self.colon()
    }

    fn key(&mut self, key: Word, ty: TypeId) -> Fallible<()> {
        let quote: &[u8] = if matches!(ty, TypeId::INT | TypeId::BOOL) { b"\"" } else { b"" };
        self.item()?;
        self.out.push(quote)?;
        self.value(key, ty)?;
        self.out.push(quote)?;
        self.colon()
    }

    #[inline]
    fn colon(&mut self) -> Fallible<()> {
        if self.is_pretty { self.out.push(b": ") } else { self.out.push(b":") }
    }

    fn open(&mut self, bracket: u8) -> Fallible<()> {
        if self.depth == MAX_DEPTH {
            return Err(trap!(
                Stack,
                "the value holds a cycle, or nests deeper than the {MAX_DEPTH} levels of JSON"
            ));
        }
        self.depth += 1;
        self.is_first = true;
        self.out.push(&[bracket])
    }

    #[inline]
    fn item(&mut self) -> Fallible<()> {
        if !std::mem::take(&mut self.is_first) {
            self.out.push(b",")?;
        }
        if self.is_pretty { self.new_line() } else { Ok(()) }
    }

    fn close(&mut self, bracket: u8) -> Fallible<()> {
        self.depth -= 1;
        if !std::mem::take(&mut self.is_first) && self.is_pretty {
            self.new_line()?;
        }
        self.out.push(&[bracket])
    }

    #[inline(never)]
    fn new_line(&mut self) -> Fallible<()> {
        self.out.push(b"\n")?;
        (0..self.depth).try_for_each(|_| self.out.push(b"  "))
    }

    fn string(&mut self, mut text: &[u8]) -> Fallible<()> {
        self.out.push(b"\"")?;
        loop {
            let (run, is_ascii) = plain_run(text);
            if is_ascii { self.out.push(run) } else { self.unicode(run) }?;
            let Some((&special, rest)) = text[run.len()..].split_first() else { return self.out.push(b"\"") };
            self.escape(special)?;
            text = rest;
        }
    }

    /// JSON is UTF-8, so what is not becomes the replacement character.
    #[inline(never)]
    fn unicode(&mut self, run: &[u8]) -> Fallible<()> {
        run.utf8_chunks().try_for_each(|chunk| {
            self.out.push(chunk.valid().as_bytes())?;
            self.out.push(if chunk.invalid().is_empty() { "" } else { "\u{FFFD}" }.as_bytes())
        })
    }

    fn escape(&mut self, byte: u8) -> Fallible<()> {
        let letter = match byte {
            b'"' | b'\\' => byte,
            b'\n' => b'n',
            b'\r' => b'r',
            b'\t' => b't',
            0x08 => b'b',
            0x0C => b'f',
            _ => {
                self.out.push(b"\\u00")?;
                return self.out.push(&hex::digits(byte));
            }
        };
        self.out.push(&[b'\\', letter])
    }

    #[inline(never)]
    fn base64(&mut self, bytes: &[u8]) -> Fallible<()> {
        const GROUPS: usize = 256;
        let mut room = [0; 4 * GROUPS];
        self.out.push(b"\"")?;
        bytes.chunks(3 * GROUPS).try_for_each(|chunk| self.out.push(to_base64(chunk, &mut room)))?;
        self.out.push(b"\"")
    }

    /// Lays out a `json.Value`, and keeps the spelling of its strings and numbers.
    #[inline(never)]
    fn indented(&mut self, json: &[u8]) -> Fallible<()> {
        let mut scanner = Scanner::new(json);
        loop {
            let first = scanner.peek();
            match first {
                0 => return Ok(()),
                b'[' | b'{' => self.open(first)?,
                b']' | b'}' => self.close(first)?,
                b',' => self.item()?,
                b':' => self.colon()?,
                _ => {
                    // Only decoding makes a `json.Value`, so it is well formed, but reading an escape takes memory.
                    let spelling = scanner.value().map_err(|_| Trap::OUT_OF_MEMORY)?;
                    self.out.push(spelling)?;
                    continue;
                }
            }
            scanner.offset += 1;
            if matches!(first, b'[' | b'{') && !matches!(scanner.peek(), b']' | b'}') {
                self.item()?;
            }
        }
    }
}
