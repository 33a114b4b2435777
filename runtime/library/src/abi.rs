//! The one convention by which both engines call the library: four words in, an [`Outcome`] out, all in registers.

use std::convert::Infallible;

use wo_format::layout::{FLOAT_NIL, NIL, Word};
use wo_format::types::TypeId;

use crate::Runtime;
use crate::objects::{Handle, List, Map, Object, Slot, Text};
use crate::trap::Fallible;

/// Gives functions the engines' convention. On x86-64 that is System V's on every system, since Windows' own would
/// return an [`Outcome`] through memory.
#[macro_export]
macro_rules! engine_abi {
    ($(#[$attribute:meta])* $visibility:vis fn $($rest:tt)*) => {
        #[cfg(target_arch = "x86_64")]
        $(#[$attribute])* $visibility unsafe extern "sysv64" fn $($rest)*
        #[cfg(not(target_arch = "x86_64"))]
        $(#[$attribute])* $visibility unsafe extern "C" fn $($rest)*
    };
}

/// The arguments must be live values of the types in the builtin's signature. The words after them are ignored.
#[cfg(target_arch = "x86_64")]
pub type Function = unsafe extern "sysv64" fn(&mut Runtime, Word, Word, Word, Word) -> Outcome;
#[cfg(not(target_arch = "x86_64"))]
pub type Function = unsafe extern "C" fn(&mut Runtime, Word, Word, Word, Word) -> Outcome;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Outcome {
    pub value: Word,
    /// 1 if the call trapped, and the runtime then holds the trap. Otherwise 0.
    pub failed: Word,
}

impl Outcome {
    pub const FAILED: Self = Self { value: NIL, failed: 1 };

    #[inline(always)]
    pub const fn of(value: Word) -> Self {
        Self { value, failed: 0 }
    }
}

/// What a library function can take.
pub trait Argument {
    fn from_word(word: Word) -> Self;
}

/// What a library function can give.
pub trait Answer {
    fn into_outcome(self, runtime: &mut Runtime) -> Outcome;
}

macro_rules! arguments {
    ($word:ident: $($ty:ty = $value:expr;)*) => {$(
        impl Argument for $ty {
            #[inline(always)]
            fn from_word($word: Word) -> Self {
                $value
            }
        }
    )*};
}

arguments! { word:
    Word = word;
    i64 = word as i64;
    f64 = f64::from_bits(word);
    bool = word != 0;
    usize = word as usize;
    TypeId = TypeId(word as u32);
    Text = Text(word);
    List = List(word);
    Map = Map(word);
    Object = Object(word);
    Slot = Slot(word);
    Handle = Handle(word);
}

macro_rules! answers {
    ($($ty:ty: $value:pat => $word:expr;)*) => {$(
        impl Answer for $ty {
            #[inline(always)]
            fn into_outcome(self, _: &mut Runtime) -> Outcome {
                let $value = self;
                Outcome::of($word)
            }
        }
    )*};
}

answers! {
    (): () => NIL;
    Word: word => word;
    i64: number => number as Word;
    usize: count => count as Word;
    f64: number => number.to_bits();
    bool: flag => flag.into();
    Text: text => text.0;
    List: list => list.0;
    Handle: handle => handle.0;
    Object: object => object.0;
    Option<Text>: text => text.map_or(NIL, |text| text.0);
    Option<Object>: object => object.map_or(NIL, |object| object.0);
    Option<f64>: number => number.map_or(NIL, |number| number.to_bits() ^ FLOAT_NIL);
}

impl Answer for Infallible {
    fn into_outcome(self, _: &mut Runtime) -> Outcome {
        match self {}
    }
}

impl Answer for Option<i64> {
    #[inline(always)]
    fn into_outcome(self, runtime: &mut Runtime) -> Outcome {
        self.map_or(Ok(NIL), |number| Ok(runtime.heap.wrap_int(number)?)).into_outcome(runtime)
    }
}

impl<T: Answer> Answer for Fallible<T> {
    #[inline(always)]
    fn into_outcome(self, runtime: &mut Runtime) -> Outcome {
        match self {
            Ok(answer) => answer.into_outcome(runtime),
            Err(trap) => {
                runtime.record(trap);
                Outcome::FAILED
            }
        }
    }
}

/// A library function whose parameters after the runtime are `Arguments`.
pub trait Callable<Arguments> {
    fn call_with(self, runtime: &mut Runtime, words: [Word; 4]) -> Outcome;
}

macro_rules! callable {
    ($($word:ident: $argument:ident),*) => {
        impl<F, R: Answer, $($argument: Argument),*> Callable<($($argument,)*)> for F
        where
            F: FnOnce(&mut Runtime, $($argument),*) -> R,
        {
            #[inline(always)]
            fn call_with(self, runtime: &mut Runtime, [$($word,)* ..]: [Word; 4]) -> Outcome {
                self(runtime, $($argument::from_word($word)),*).into_outcome(runtime)
            }
        }
    };
}

callable!();
callable!(a: A);
callable!(a: A, b: B);
callable!(a: A, b: B, c: C);
