//! What works on a value of any type.

use wo_format::float::Shortest;
use wo_format::layout::Word;
use wo_format::types::TypeId;
use wo_heap::Heap;

use crate::Runtime;
use crate::buffer::Buffer;
use crate::notation::{characters, hex};
use crate::objects::{Text, Value};
use crate::trap::Fallible;

/// Where a description is cut short, which also ends that of a cycle.
const LONGEST_DESCRIPTION: usize = 4000;
const DEEPEST_DESCRIPTION: usize = 12;

pub fn equal(runtime: &mut Runtime, a: Word, b: Word, ty: TypeId) -> Fallible<bool> {
    Ok(runtime.heap.equal(a, b, ty)?)
}

pub fn deep_copy(runtime: &mut Runtime, value: Word) -> Fallible<Word> {
    Ok(runtime.heap.deep_copy(value)?)
}

pub fn describe(runtime: &mut Runtime, value: Word, ty: TypeId) -> Fallible<Text> {
    let description = show(&runtime.heap, value, ty)?;
    Text::new(&mut runtime.heap, &description)
}

/// A value as a program would spell it.
pub fn show(heap: &Heap, value: Word, ty: TypeId) -> Fallible<Buffer> {
    let mut describer = Describer { heap, out: Buffer::default(), depth: 0 };
    describer.value(value, ty)?;
    Ok(describer.out)
}

struct Describer<'a> {
    heap: &'a Heap,
    out: Buffer,
    depth: usize,
}

impl Describer<'_> {
    #[inline(never)]
    fn put(&mut self, text: &str) -> Fallible<()> {
        self.out.push(text.as_bytes())
    }

    fn value(&mut self, word: Word, ty: TypeId) -> Fallible<()> {
        let heap = self.heap;
        match Value::of(heap, word, ty) {
            Value::Nil => self.put("nil"),
            Value::Bool(flag) => self.put(if flag { "true" } else { "false" }),
            Value::Int(number) => self.put(itoa::Buffer::new().format(number)),
            Value::Float(x) => self.out.push(&Shortest::of(x)),
            Value::Text(text) | Value::Bytes(text) | Value::Json(text) => self.text(&text),
            Value::List(list, element) => self.sequence(["[", "]"], &mut |this, index| {
                (index < list.len()).then(|| this.item(index, "", heap.element(list.0, index), element))
            }),
            Value::Map(map, key_type, value_type) => {
                let mut entries = map.entries();
                self.sequence(["{", "}"], &mut |this, index| {
                    let (key, value) = entries.next()?;
                    Some(
                        this.item(index, "", key, key_type)
                            .and_then(|()| this.item(0, ": ", value, value_type)),
                    )
                })
            }
            Value::Instance(name, fields, object) => {
                self.put(name)?;
                self.sequence([" { ", " }"], &mut |this, index| {
                    let field = fields.get(index)?;
                    let label = [&field.name, ": "].concat();
                    Some(this.item(index, &label, object.field(heap, index), field.ty))
                })
            }
            Value::Variant(name, None) => self.put(name),
            Value::Variant(name, Some((fields, object))) => {
                self.put(name)?;
                self.sequence(["(", ")"], &mut |this, index| {
                    let field = fields.get(index)?;
                    Some(this.item(index, "", object.field(heap, index), field.ty))
                })
            }
        }
    }

    /// `item` describes the item at an index, or gives `None` after the last.
    fn sequence(
        &mut self,
        [open, close]: [&str; 2],
        item: &mut dyn FnMut(&mut Self, usize) -> Option<Fallible<()>>,
    ) -> Fallible<()> {
        self.put(open)?;
        self.depth += 1;
        for index in 0.. {
            if self.depth > DEEPEST_DESCRIPTION || self.out.len() > LONGEST_DESCRIPTION {
                self.put("…")?;
                break;
            }
            let Some(described) = item(self, index) else { break };
            described?;
        }
        self.depth -= 1;
        self.put(close)
    }

    fn item(&mut self, index: usize, label: &str, word: Word, ty: TypeId) -> Fallible<()> {
        self.put(if index > 0 { ", " } else { "" })?;
        self.put(label)?;
        self.value(word, ty)
    }

    fn text(&mut self, text: &[u8]) -> Fallible<()> {
        self.put("\"")?;
        for character in characters::each(text) {
            if self.out.len() > LONGEST_DESCRIPTION {
                return self.put("…\"");
            }
            let spelling: &[u8] = match *character {
                [b'\n'] => b"\\n",
                [b'\r'] => b"\\r",
                [b'\t'] => b"\\t",
                [byte @ (b'"' | b'\\')] => &[b'\\', byte],
                [byte @ (..b' ' | 0x7F..)] => {
                    let [high, low] = hex::digits(byte);
                    &[b'\\', b'x', high, low]
                }
                _ => character,
            };
            self.out.push(spelling)?;
        }
        self.put("\"")
    }
}
