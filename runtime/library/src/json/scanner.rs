//! Reads the tokens of RFC 8259, knowing nothing of types.

use crate::buffer::Buffer;
use crate::notation::{characters, swar};
use crate::trap::Trap;

/// How deeply arrays and objects may nest. Both directions recurse, so this bounds the stack that they use.
pub const MAX_DEPTH: usize = 1000;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Why decoding stopped.
pub enum Stop {
    /// The text is malformed or does not fit, and the scanner holds the complaint.
    Refused,
    OutOfMemory,
}

impl From<Trap> for Stop {
    fn from(_: Trap) -> Self {
        Self::OutOfMemory
    }
}

impl From<wo_heap::OutOfMemory> for Stop {
    fn from(_: wo_heap::OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}

pub type Scanned<T> = Result<T, Stop>;

pub struct Scanner<'a> {
    text: &'a [u8],
    pub offset: usize,
    depth: usize,
    /// The contents of the last string that had an escape.
    unescaped: Buffer,
    pub complaint: String,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let text = text.trim_prefix(BYTE_ORDER_MARK);
        Self { text, offset: 0, depth: 0, unescaped: Buffer::default(), complaint: String::new() }
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline(always)]
    pub fn peek(&mut self) -> u8 {
        loop {
            match self.byte() {
                byte @ b'!'.. => return byte,
                b' ' | b'\n' | b'\r' | b'\t' => self.offset += 1,
                byte => return byte,
            }
        }
    }

    #[inline(always)]
    fn byte(&self) -> u8 {
        self.text.get(self.offset).copied().unwrap_or(0)
    }

    /// Steps over `word` if it comes next.
    #[inline(always)]
    pub fn take<const N: usize>(&mut self, word: &[u8; N]) -> bool {
        let is_next = self.peek() == word[0] && self.text[self.offset..].starts_with(word);
        if is_next {
            self.offset += N;
        }
        is_next
    }

    pub fn end(&mut self) -> Scanned<()> {
        self.peek();
        if self.offset == self.text.len() { Ok(()) } else { Err(self.expected("the end of the text")) }
    }

    /// Enters an array or an object, and says whether it has a first item.
    #[inline]
    pub fn open(&mut self, brackets: Brackets) -> Scanned<bool> {
        if self.peek() != brackets.open {
            return Err(self.expected(brackets.name));
        }
        if self.depth == MAX_DEPTH {
            return Err(
                self.refuse(self.offset, format_args!("the nesting is deeper than {MAX_DEPTH} levels"))
            );
        }
        self.offset += 1;
        let has_item = !self.take(&[brackets.close]);
        self.depth += usize::from(has_item);
        Ok(has_item)
    }

    /// After an item, says whether another follows.
    #[inline]
    pub fn more(&mut self, brackets: Brackets) -> Scanned<bool> {
        if self.take(b",") {
            return Ok(true);
        }
        self.close(brackets, brackets.after_item).map(|()| false)
    }

    #[inline]
    pub fn close(&mut self, brackets: Brackets, expectation: &str) -> Scanned<()> {
        self.depth -= 1;
        if self.take(&[brackets.close]) { Ok(()) } else { Err(self.expected(expectation)) }
    }

    #[inline]
    pub fn colon(&mut self) -> Scanned<()> {
        if self.take(b":") { Ok(()) } else { Err(self.expected("`:`")) }
    }

    /// Steps over the string `name` if it comes next, spelt without escapes.
    #[inline]
    pub fn take_name(&mut self, name: &[u8]) -> bool {
        let is_next = self.peek() == b'"'
            && matches!(
                self.text.get(self.offset + 1..self.offset + name.len() + 2),
                Some([found @ .., b'"']) if found.iter().zip(name).all(|(a, b)| a == b)
            );
        if is_next {
            self.offset += name.len() + 2;
        }
        is_next
    }

    /// A string's contents.
    pub fn string(&mut self) -> Scanned<&[u8]> {
        if !self.take(b"\"") {
            return Err(self.expected("a string"));
        }
        let mut run = self.characters()?;
        if self.byte() == b'"' {
            self.offset += 1;
            return Ok(run);
        }
        self.unescaped.clear();
        loop {
            self.unescaped.push(run)?;
            match self.byte() {
                b'"' => break,
                b'\\' => {
                    let character = self.escape()?;
                    self.unescaped.push(character.encode_utf8(&mut [0; 4]).as_bytes())?;
                }
                _ if self.offset == self.text.len() => return Err(self.expected("`\"`")),
                _ => {
                    return Err(self.refuse(self.offset, format_args!("a control character must be escaped")));
                }
            }
            run = self.characters()?;
        }
        self.offset += 1;
        Ok(&self.unescaped)
    }

    /// As far as the next quote, backslash or control character.
    #[inline(always)]
    fn characters(&mut self) -> Scanned<&'a [u8]> {
        let (run, is_ascii) = plain_run(&self.text[self.offset..]);
        if !is_ascii && let Err(error) = str::from_utf8(run) {
            return Err(self.refuse(self.offset + error.valid_up_to(), format_args!("the text is not UTF-8")));
        }
        self.offset += run.len();
        Ok(run)
    }

    fn escape(&mut self) -> Scanned<char> {
        let start = self.offset;
        let letter = self.text.get(start + 1).copied();
        self.offset += 2;
        let character = match letter {
            Some(byte @ (b'"' | b'\\' | b'/')) => Some(byte.into()),
            Some(b'b') => Some('\x08'),
            Some(b'f') => Some('\x0C'),
            Some(b'n') => Some('\n'),
            Some(b'r') => Some('\r'),
            Some(b't') => Some('\t'),
            Some(b'u') => self.code_point(),
            _ => None,
        };
        character.ok_or_else(|| self.refuse(start, format_args!("the escape spells no character")))
    }

    /// What follows `\u`: one character, or the two halves of a surrogate pair.
    fn code_point(&mut self) -> Option<char> {
        let first = self.four_hex_digits()?;
        if !(0xD800..0xDC00).contains(&first) {
            return char::from_u32(first);
        }
        self.text[self.offset..].starts_with(b"\\u").then(|| self.offset += 2)?;
        let second = self.four_hex_digits().filter(|second| (0xDC00..0xE000).contains(second))?;
        char::from_u32(0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00))
    }

    fn four_hex_digits(&mut self) -> Option<u32> {
        let digits = self.text.get(self.offset..self.offset + 4)?;
        self.offset += 4;
        digits.iter().try_fold(0, |number, &digit| Some(number * 16 + char::from(digit).to_digit(16)?))
    }

    /// A number's spelling.
    #[inline]
    pub fn number(&mut self) -> Scanned<&'a [u8]> {
        if !matches!(self.peek(), b'-' | b'0'..=b'9') {
            return Err(self.expected("a number"));
        }
        let start = self.offset;
        self.offset += usize::from(self.byte() == b'-');
        match self.byte() {
            b'0' => self.offset += 1,
            _ => self.digits()?,
        }
        if self.byte() == b'.' {
            self.offset += 1;
            self.digits()?;
        }
        if matches!(self.byte(), b'e' | b'E') {
            self.offset += 1;
            self.offset += usize::from(matches!(self.byte(), b'+' | b'-'));
            self.digits()?;
        }
        Ok(&self.text[start..self.offset])
    }

    #[inline(always)]
    fn digits(&mut self) -> Scanned<()> {
        let count = self.text[self.offset..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.offset += count;
        if count > 0 { Ok(()) } else { Err(self.expected("a digit")) }
    }

    /// Checks any one value, and gives its spelling.
    pub fn value(&mut self) -> Scanned<&'a [u8]> {
        let first = self.peek();
        let start = self.offset;
        match first {
            b'"' => drop(self.string()?),
            b'-' | b'0'..=b'9' => drop(self.number()?),
            b'[' | b'{' => {
                let brackets = if first == b'[' { ARRAY } else { OBJECT };
                let mut has_item = self.open(brackets)?;
                while has_item {
                    if first == b'{' {
                        self.string()?;
                        self.colon()?;
                    }
                    self.value()?;
                    has_item = self.more(brackets)?;
                }
            }
            _ if self.take(b"null") || self.take(b"true") || self.take(b"false") => {}
            _ => return Err(self.expected("a value")),
        }
        Ok(&self.text[start..self.offset])
    }

    #[cold]
    pub fn expected(&mut self, what: &str) -> Stop {
        let (before, rest) = self.text.split_at(self.offset);
        // Looking for this only now keeps it off the path that good text takes.
        if let ([up_to_comma @ .., b','], [b']' | b'}', ..]) = (before.trim_ascii_end(), rest) {
            return self.refuse(up_to_comma.len(), format_args!("JSON does not allow a trailing comma"));
        }
        let shown = rest.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()).unwrap_or('\0');
        let quoted = format!("`{shown}`");
        let found = match rest {
            [] => "the end of the text",
            [b'"', ..] => "a string",
            [b'-' | b'0'..=b'9', ..] => "a number",
            [b'[', ..] => ARRAY.name,
            [b'{', ..] => OBJECT.name,
            [b'n', b'u', b'l', b'l', ..] => "null",
            [b't', b'r', b'u', b'e', ..] => "true",
            [b'f', b'a', b'l', b's', b'e', ..] => "false",
            _ if shown < ' ' => "a byte that is not printable",
            _ => &quoted,
        };
        self.refuse(self.offset, format_args!("expected {what}, found {found}"))
    }

    #[cold]
    pub fn refuse(&mut self, offset: usize, why: std::fmt::Arguments) -> Stop {
        let before = &self.text[..offset];
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let line_start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let column = characters::count(&before[line_start..]) + 1;
        self.complaint = format!("line {line}, column {column}: {why}");
        Stop::Refused
    }
}

/// The bytes before the first that a string must escape, and whether they are all ASCII. Looks at eight at a time.
#[inline(always)]
pub fn plain_run(bytes: &[u8]) -> (&[u8], bool) {
    let (mut length, mut all_bits) = (0, 0);
    loop {
        // The zeros after the end count as control characters.
        let word = swar::load(&bytes[length..], 0);
        let special = swar::below(word, b' ') | swar::equal_to(word, b'"') | swar::equal_to(word, b'\\');
        if special != 0 {
            let up_to_first_special = special ^ (special - 1);
            all_bits |= word & up_to_first_special;
            return (&bytes[..length + swar::first_mark(special)], all_bits & swar::MARKS == 0);
        }
        all_bits |= word;
        length += 8;
    }
}

pub type Brackets = &'static BracketPair;

pub struct BracketPair {
    open: u8,
    close: u8,
    name: &'static str,
    after_item: &'static str,
}

pub const ARRAY: Brackets =
    &BracketPair { open: b'[', close: b']', name: "an array", after_item: "`,` or `]`" };
pub const OBJECT: Brackets =
    &BracketPair { open: b'{', close: b'}', name: "an object", after_item: "`,` or `}`" };
