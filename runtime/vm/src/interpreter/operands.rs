//! Fetches an instruction's operands, as the types that its function asks for.
//!
//! The types here have safe methods that follow pointers. That is sound because each comes from the heap or from a
//! [`Cursor`], over code that the loader has checked and that is trusted to put the right kind of word in each register.

use wo_format::layout::Word;
use wo_format::types::TypeId;
use wo_library::Fault;

use super::code::{Frame, HEAD_UNITS, Ip, Unit};
use super::step::Flow;

/// A way to look at a register.
pub trait Value: Copy {
    fn from_word(word: Word) -> Self;
    fn to_word(self) -> Word;
}

macro_rules! values {
    ($($ty:ty: |$word:ident| $from:expr, |$value:ident| $to:expr;)*) => {$(
        impl Value for $ty {
            #[inline(always)]
            fn from_word($word: Word) -> Self {
                $from
            }

            #[inline(always)]
            fn to_word(self) -> Word {
                let $value = self;
                $to
            }
        }
    )*};
}

values! {
    u64: |word| word, |value| value;
    i64: |word| word as i64, |value| value as Word;
    f64: |word| f64::from_bits(word), |value| value.to_bits();
    bool: |word| word != 0, |value| value.into();
    Address: |word| Address(word as usize as *mut u8), |value| value.0 as usize as Word;
}

/// Of an object, or of a slot.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Address(*mut u8);

impl Address {
    #[inline(always)]
    pub fn at(self, bytes: usize) -> Self {
        Self(self.0.wrapping_add(bytes))
    }

    #[inline(always)]
    pub fn slot(self, index: u32) -> Self {
        self.at(index as usize * size_of::<Word>())
    }

    /// A field of an object's header.
    #[inline(always)]
    pub fn field<T>(self, offset: u32) -> T {
        self.at(offset as usize).read()
    }

    #[inline(always)]
    pub fn read<T>(self) -> T {
        // SAFETY: see the top of the file. The layout puts a `T` here.
        unsafe { self.0.cast::<T>().read() }
    }

    #[inline(always)]
    pub fn write<T>(self, value: T) {
        // SAFETY: as for `read`.
        unsafe { self.0.cast::<T>().write(value) }
    }
}

/// The register that an instruction writes.
#[derive(Clone, Copy)]
pub struct Out(*mut Word);

impl Out {
    #[inline(always)]
    pub fn address(self) -> Address {
        Address(self.0.cast())
    }

    /// Ends an instruction with its result.
    #[inline(always)]
    pub fn give(self, value: impl Value) -> Flow {
        self.address().write(value.to_word());
        Flow::Next
    }

    #[inline(always)]
    pub fn give_or(self, value: Option<impl Value>, fault: Fault) -> Flow {
        match value {
            Some(value) => self.give(value),
            None => Flow::fault(fault),
        }
    }
}

/// The entry of each class's routine for one method.
#[derive(Clone, Copy)]
pub struct Vtable {
    slots: Ip,
    mask: Unit,
}

impl Vtable {
    #[inline(always)]
    pub fn routine(self, class: Unit) -> Ip {
        // SAFETY: the loader made `mask + 1` slots.
        self.slots.follow(unsafe { self.slots.skip((class & self.mask) as usize).read() })
    }
}

/// The operands that end an instruction.
#[derive(Clone, Copy)]
pub struct List {
    instruction: Ip,
    frame: Frame,
    items: Ip,
    pub count: usize,
}

impl List {
    #[inline(always)]
    fn item(self, index: usize) -> Unit {
        // SAFETY: both callers keep below `count`.
        unsafe { self.items.skip(index).read() }
    }

    /// Of registers. `index` is below `count`.
    #[inline(always)]
    pub fn word(self, index: usize) -> Word {
        Out(self.frame.register(self.item(index))).address().read()
    }

    #[inline(always)]
    pub fn target(self, index: u64) -> Option<Ip> {
        if index < self.count as u64 {
            Some(self.instruction.follow(self.item(index as usize)))
        } else {
            None
        }
    }
}

/// Reads the operands of one instruction, in order. There is a method for each kind of operand in the table.
pub struct Cursor {
    instruction: Ip,
    frame: Frame,
    pub next: Ip,
}

#[allow(non_snake_case)]
impl Cursor {
    /// # Safety
    /// The operands must be fetched as the kinds that they are, and `frame` must be that of the instruction's routine.
    #[inline(always)]
    pub unsafe fn new(instruction: Ip, frame: Frame) -> Self {
        Self { instruction, frame, next: instruction.skip(HEAD_UNITS) }
    }

    /// The operand that ends the instruction before `next`.
    ///
    /// # Safety
    /// As for [`Self::new`].
    #[inline(always)]
    pub unsafe fn before(next: Ip, frame: Frame) -> Self {
        Self { instruction: next, frame, next: next.back(1) }
    }

    #[inline(always)]
    fn take<T>(&mut self) -> T {
        // SAFETY: whoever made the cursor answers for it.
        let operand = unsafe { self.next.read() };
        self.next = self.next.skip(size_of::<T>() / size_of::<Unit>());
        operand
    }

    #[inline(always)]
    pub fn In<T: Value>(&mut self) -> T {
        T::from_word(self.Out().address().read())
    }

    #[inline(always)]
    pub fn Out(&mut self) -> Out {
        Out(self.frame.register(self.take()))
    }

    #[inline(always)]
    pub fn Constant<T: Value>(&mut self) -> T {
        T::from_word(self.take())
    }

    #[inline(always)]
    pub fn Target(&mut self) -> Ip {
        self.instruction.follow(self.take())
    }

    #[inline(always)]
    pub fn Number(&mut self) -> u32 {
        self.take()
    }

    #[inline(always)]
    pub fn Type(&mut self) -> TypeId {
        TypeId(self.take())
    }

    #[inline(always)]
    pub fn Routine(&mut self) -> Ip {
        self.Target()
    }

    #[inline(always)]
    pub fn Vtable(&mut self) -> Vtable {
        Vtable { slots: self.Target(), mask: self.take() }
    }

    #[inline(always)]
    pub fn Builtin(&mut self) -> wo_library::Function {
        // SAFETY: the loader wrote the address of such a function.
        unsafe { std::mem::transmute(self.take::<u64>() as usize as *const ()) }
    }

    #[inline(always)]
    pub fn Window(&mut self) -> Frame {
        Frame(self.frame.register(self.take()))
    }

    #[inline(always)]
    pub fn list(&mut self) -> List {
        let count = self.Number() as usize;
        let items = self.next;
        self.next = items.skip(count);
        List { instruction: self.instruction, frame: self.frame, items, count }
    }
}
