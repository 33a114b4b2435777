//! JSON to a value of a given type, in one pass and with no tree between.
//!
//! A container is made first and filled afterwards, so on a failure each level has one thing to release.

use wo_format::layout::{FLOAT_NIL, NIL, Word, immediate};
use wo_format::types::{Field, Type, TypeId, Types, Union};
use wo_heap::Heap;

use super::defaults::Defaults;
use super::scanner::{ARRAY, OBJECT, Scanned, Scanner, Stop};
use crate::builtins::bytes::from_base64;
use crate::notation::parse;
use crate::objects::{List, Map, Object, Slot, Text};
use crate::trap::{Fallible, Trap};

/// The value and the fields that were left to their defaults, or why there is none.
pub type Decoded = Result<(Word, Vec<[Word; 3]>), String>;

/// `optional` is `?T`, and the text must hold a T.
pub fn decode(heap: &mut Heap, text: &[u8], optional: TypeId) -> Fallible<Decoded> {
    // Making objects does not consult the table, so it can be read while the heap is written.
    let types = std::mem::take(&mut heap.types);
    let decoded = decode_with(heap, &types, text, optional);
    heap.types = types;
    decoded
}

fn decode_with(heap: &mut Heap, types: &Types, text: &[u8], optional: TypeId) -> Fallible<Decoded> {
    let mut decoder = Decoder {
        heap,
        types,
        scanner: Scanner::new(text),
        seen: Vec::new(),
        defaults: Defaults::default(),
        has_blamed_a_field: false,
    };
    let decoded = decoder.present(types.required(optional)).and_then(|value| {
        let owned = if types.needs_drop(optional) { value } else { NIL };
        decoder.filling(owned, |this| this.scanner.end()).map(|_| value)
    });
    let defaults = decoder.defaults.finish(decoder.heap);
    match decoded {
        Ok(value) => Ok(Ok((value, defaults))),
        Err(Stop::Refused) => Ok(Err(decoder.scanner.complaint)),
        Err(Stop::OutOfMemory) => Err(Trap::OUT_OF_MEMORY),
    }
}

struct Decoder<'a> {
    heap: &'a mut Heap,
    types: &'a Types,
    scanner: Scanner<'a>,
    /// For each field of each object that is open, whether the text has given it.
    seen: Vec<bool>,
    defaults: Defaults,
    has_blamed_a_field: bool,
}

impl<'a> Decoder<'a> {
    fn value(&mut self, ty: TypeId) -> Scanned<Word> {
        match self.types[ty] {
            Type::Optional(_) if self.scanner.take(b"null") => Ok(NIL),
            Type::Optional(inner) => self.present(inner),
            Type::Int => self.int().map(|number| number as Word),
            Type::Float => self.float().map(f64::to_bits),
            Type::Bool if self.scanner.take(b"true") => Ok(1),
            Type::Bool if self.scanner.take(b"false") => Ok(0),
            Type::Bool => Err(self.scanner.expected("true or false")),
            Type::Text => Ok(Text::new(self.heap, self.scanner.string()?)?.0),
            Type::Json => Ok(Text::new(self.heap, self.scanner.value()?)?.0),
            Type::Bytes => self.spelt_in_a_string(ty),
            Type::List(element) => self.list(ty, element),
            Type::Map(key, value) => self.map(ty, key, value),
            Type::Class(class) => self.object(ty, 0, &self.types[class].fields),
            Type::Union(_) if self.scanner.peek() == b'"' => self.spelt_in_a_string(ty),
            Type::Union(union) => self.variant(ty, &self.types[union]),
            _ => Err(self.refuse(self.scanner.offset, "nothing says which class to make for an interface")),
        }
    }

    /// A T, as a `?T` holds it.
    fn present(&mut self, ty: TypeId) -> Scanned<Word> {
        let value = self.value(ty)?;
        Ok(match self.types[ty] {
            Type::Int => self.heap.wrap_int(value as i64)?,
            Type::Float => value ^ FLOAT_NIL,
            _ if self.types.needs_drop(ty) => value,
            _ => value + 1,
        })
    }

    fn int(&mut self) -> Scanned<i64> {
        let number = self.scanner.number()?;
        parse::int(number).ok_or_else(|| {
            let is_whole = number[1..].iter().all(u8::is_ascii_digit);
            let why = if is_whole {
                "the number does not fit an Int"
            } else {
                "an Int has no fraction or exponent"
            };
            self.refuse(self.scanner.offset - number.len(), why)
        })
    }

    fn float(&mut self) -> Scanned<f64> {
        let number = self.scanner.number()?;
        let start = self.scanner.offset - number.len();
        parse::float(number).ok_or_else(|| self.refuse(start, "the number does not fit a Float"))
    }

    /// Bytes, a variant without a payload, or a map's key.
    #[inline(never)]
    fn spelt_in_a_string(&mut self, ty: TypeId) -> Scanned<Word> {
        self.scanner.peek();
        let start = self.scanner.offset;
        let spelling = self.scanner.string()?;
        let (value, expectation) = match self.types[ty] {
            Type::Int => (parse::int(spelling).map(|number| number as Word), "an Int"),
            Type::Bool => {
                (matches!(spelling, b"true" | b"false").then_some((spelling == b"true").into()), "a Bool")
            }
            Type::Bytes => (from_base64(self.heap, spelling)?.map(|text| text.0), "base64"),
            Type::Union(union) => {
                let union = &self.types[union];
                let index = find_variant(union, spelling, false);
                let word = if union.is_bare() {
                    index.map(Word::from)
                } else {
                    index.and_then(|at| immediate(at.into()))
                };
                return word.ok_or_else(|| {
                    let bare = union.variants.iter().filter(|variant| variant.fields.is_empty());
                    let names = bare.fold(String::new(), |names, variant| names + " " + &variant.name);
                    self.scanner.refuse(start, format_args!("the string is none of these variants:{names}"))
                });
            }
            _ => return Ok(Text::new(self.heap, spelling)?.0),
        };
        value.ok_or_else(|| self.scanner.refuse(start, format_args!("the string is not {expectation}")))
    }

    #[inline(never)]
    fn variant(&mut self, ty: TypeId, union: &'a Union) -> Scanned<Word> {
        if self.scanner.peek() != b'{' {
            return Err(self.scanner.expected("a variant"));
        }
        let start = self.scanner.offset;
        let index =
            if self.scanner.open(OBJECT)? { find_variant(union, self.scanner.string()?, true) } else { None };
        let index = index.ok_or_else(|| self.refuse(start, "the object names no variant with a payload"))?;
        self.scanner.colon()?;
        let value = self.object(ty, index, &union.variants[index as usize].fields)?;
        self.filling(value, |this| this.scanner.close(OBJECT, "`}`"))
    }

    #[inline(never)]
    fn list(&mut self, ty: TypeId, element: TypeId) -> Scanned<Word> {
        let mut has_item = self.scanner.open(ARRAY)?;
        let list = List::new(self.heap, ty, 0)?;
        self.filling(list.0, |this| {
            while has_item {
                let value = this.value(element)?;
                list.push(this.heap, value)?;
                has_item = this.scanner.more(ARRAY)?;
            }
            Ok(())
        })
    }

    #[inline(never)]
    fn map(&mut self, ty: TypeId, key_type: TypeId, value_type: TypeId) -> Scanned<Word> {
        let mut has_item = self.scanner.open(OBJECT)?;
        let map = Map(self.heap.new_map(ty)?);
        self.filling(map.0, |this| {
            while has_item {
                let key = this.spelt_in_a_string(key_type)?;
                let slot = map.entry(this.heap, key);
                if this.types.needs_drop(key_type) {
                    this.heap.release(key);
                }
                this.member(slot?, value_type)?;
                has_item = this.scanner.more(OBJECT)?;
            }
            Ok(())
        })
    }

    #[inline(never)]
    fn object(&mut self, ty: TypeId, variant: u32, fields: &[Field]) -> Scanned<Word> {
        let mut has_item = self.scanner.open(OBJECT)?;
        let object = Object(self.heap.new_zeroed(ty, variant)?);
        let first_seen = self.seen.len();
        self.seen.resize(first_seen + fields.len(), false);
        self.filling(object.0, |this| {
            let mut likely = 0;
            while has_item {
                if let Some(index) = this.field_name(fields, likely)? {
                    let field = &fields[index];
                    this.member(object.slot(this.heap, index), field.ty)
                        .inspect_err(|_| this.blame(field))?;
                    this.seen[first_seen + index] = true;
                    likely = index + 1;
                } else {
                    this.scanner.colon()?;
                    this.scanner.value()?;
                }
                has_item = this.scanner.more(OBJECT)?;
            }
            for (index, field) in fields.iter().enumerate() {
                if !this.seen[first_seen + index] {
                    this.absent(object, ty, index, field)?;
                }
            }
            this.seen.truncate(first_seen);
            Ok(())
        })
    }

    /// Keys mostly come in the order of the fields.
    #[inline]
    fn field_name(&mut self, fields: &[Field], likely: usize) -> Scanned<Option<usize>> {
        if fields.get(likely).is_some_and(|field| self.scanner.take_name(field.name.as_bytes())) {
            return Ok(Some(likely));
        }
        let name = self.scanner.string()?;
        Ok(fields.iter().position(|field| field.name.as_bytes() == name))
    }

    /// Reads what follows a key into its slot. Of two members with one key, the later wins.
    #[inline]
    fn member(&mut self, slot: Slot, ty: TypeId) -> Scanned<()> {
        self.scanner.colon()?;
        let first_default = self.defaults.count();
        let value = self.value(ty)?;
        let earlier = slot.replace(value);
        if earlier != NIL && self.types.needs_drop(ty) {
            self.defaults.supersede(self.heap, earlier)?;
        }
        Ok(self.defaults.enclose(value, first_default)?)
    }

    fn absent(&mut self, object: Object, ty: TypeId, index: usize, field: &Field) -> Scanned<()> {
        if field.has_default {
            return Ok(self.defaults.add(object.slot(self.heap, index), ty, index)?);
        }
        if matches!(self.types[field.ty], Type::Optional(_)) {
            return Ok(());
        }
        let closing_brace = self.scanner.offset - 1;
        Err(self.scanner.refuse(closing_brace, format_args!("the object has no `{}`", field.name)))
    }

    /// Releases `value` unless `fill` succeeds.
    #[inline(always)]
    fn filling(&mut self, value: Word, fill: impl FnOnce(&mut Self) -> Scanned<()>) -> Scanned<Word> {
        fill(self).map(|()| value).inspect_err(|_| self.heap.release(value))
    }

    /// Adds the innermost field to the complaint.
    #[cold]
    fn blame(&mut self, field: &Field) {
        if !std::mem::replace(&mut self.has_blamed_a_field, true) {
            self.scanner.complaint += &format!(", in `{}`", field.name);
        }
    }

    #[cold]
    fn refuse(&mut self, offset: usize, why: &str) -> Stop {
        self.scanner.refuse(offset, format_args!("{why}"))
    }
}

fn find_variant(union: &Union, name: &[u8], has_payload: bool) -> Option<u32> {
    let index = union.variants.iter().position(|variant| variant.name.as_bytes() == name)?;
    (union.variants[index].fields.is_empty() != has_payload).then_some(index as u32)
}
