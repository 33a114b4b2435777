//! How values are spelt in an image: numbers as LEB128, and sequences as a count and then the items.

/// The bytes that are still to be read.
#[derive(Clone)]
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn read<T: Wire<'a>>(&mut self) -> Option<T> {
        T::read(self)
    }

    /// How many items follow. Each takes at least a byte, so no image can ask for memory out of proportion to its size.
    pub fn count(&mut self) -> Option<usize> {
        let count = self.read::<u32>()? as usize;
        (count <= self.0.len()).then_some(count)
    }
}

pub trait Wire<'a>: Sized {
    fn write(&self, out: &mut Vec<u8>);

    /// `None` if the bytes end early or mean nothing.
    fn read(reader: &mut Reader<'a>) -> Option<Self>;
}

/// Spells a struct as the fields named, in that order.
macro_rules! wire_struct {
    ($name:ident $(<$lifetime:lifetime>)? { $($field:ident),* }) => {
        impl<'a> $crate::image::wire::Wire<'a> for $name $(<$lifetime>)? {
            fn write(&self, out: &mut Vec<u8>) {
                $($crate::image::wire::Wire::write(&self.$field, out);)*
            }

            fn read(reader: &mut $crate::image::wire::Reader<'a>) -> Option<Self> {
                Some(Self { $($field: reader.read()?),* })
            }
        }
    };
}
pub(crate) use wire_struct;

impl Wire<'_> for u64 {
    fn write(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        let mut number = 0;
        for shift in (0..Self::BITS).step_by(7) {
            let byte = *reader.0.split_off_first()?;
            number |= Self::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }
}

impl Wire<'_> for u32 {
    fn write(&self, out: &mut Vec<u8>) {
        u64::from(*self).write(out);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        reader.read::<u64>()?.try_into().ok()
    }
}

impl Wire<'_> for bool {
    fn write(&self, out: &mut Vec<u8>) {
        out.push((*self).into());
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        reader.0.split_off_first().filter(|&&byte| byte <= 1).map(|&byte| byte == 1)
    }
}

impl<'a> Wire<'a> for &'a [u8] {
    fn write(&self, out: &mut Vec<u8>) {
        (self.len() as u64).write(out);
        out.extend_from_slice(self);
    }

    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        let length = reader.count()?;
        reader.0.split_off(..length)
    }
}

impl<'a> Wire<'a> for &'a str {
    fn write(&self, out: &mut Vec<u8>) {
        self.as_bytes().write(out);
    }

    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        str::from_utf8(reader.read()?).ok()
    }
}

impl Wire<'_> for String {
    fn write(&self, out: &mut Vec<u8>) {
        self.as_str().write(out);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        reader.read::<&str>().map(Self::from)
    }
}

impl<'a, T: Wire<'a>> Wire<'a> for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.is_some().write(out);
        self.iter().for_each(|value| value.write(out));
    }

    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        if reader.read()? { reader.read().map(Some) } else { Some(None) }
    }
}

impl<'a, T: Wire<'a>> Wire<'a> for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        (self.len() as u64).write(out);
        self.iter().for_each(|item| item.write(out));
    }

    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        let count = reader.count()?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(reader.read()?);
        }
        Some(items)
    }
}
