//! Makes instances, variants, boxes and handles.

use std::any::Any;

use wo_format::layout::{self, NIL, Word};
use wo_format::types::TypeId;

use crate::object::{BOX_WORDS, BOXED, COUNT, get, pointer, set, set_header, word_index};
use crate::shape::Kind;
use crate::{Allocated, Heap};

const HANDLE_WORDS: usize = 2;

impl Heap {
    /// An instance or a variant, with its header and count set. The caller fills every slot before it allocates again.
    /// For a cyclic class, the collector may step first.
    #[inline(always)]
    pub fn allocate(&mut self, ty: TypeId, variant: u32) -> Allocated {
        if self.shapes.get(ty, variant).kind == Kind::Cyclic {
            self.pool.allowance -= 1;
            if self.pool.allowance < 0 {
                self.give_collector_a_turn();
            }
        }
        self.allocate_quietly(ty, variant)
    }

    #[inline(always)]
    fn allocate_quietly(&mut self, ty: TypeId, variant: u32) -> Allocated {
        let shape = self.shapes.get(ty, variant);
        let object = self.pool.allocate(shape.words)?;
        set_header(object, ty, variant);
        if matches!(shape.kind, Kind::Shared | Kind::Cyclic) {
            set(object, COUNT, 1);
        }
        Ok(object)
    }

    /// As [`Heap::allocate`], for a caller who knows that the type is not `@gc` and how many fields it has.
    #[inline(always)]
    pub fn allocate_owned(&mut self, ty: TypeId, variant: u32, fields: usize) -> Allocated {
        let object = self.pool.allocate(word_index(layout::slot_offset(false, 0)) + fields)?;
        set_header(object, ty, variant);
        Ok(object)
    }

    /// As [`Heap::allocate`], with every slot zero, and the collector never steps.
    pub fn new_zeroed(&mut self, ty: TypeId, variant: u32) -> Allocated {
        let (object, shape) = (self.allocate_quietly(ty, variant)?, self.shapes.get(ty, variant));
        (self.slot_index(object, 0)..shape.words).for_each(|index| set(object, index, NIL));
        Ok(object)
    }

    /// Which word of an instance or a variant holds a field, for [`get`] and [`set`].
    #[inline]
    pub fn slot_index(&self, object: Word, field: u32) -> usize {
        word_index(layout::slot_offset(
            matches!(self.shapes.of(object).kind, Kind::Shared | Kind::Cyclic),
            field,
        ))
    }

    #[inline(always)]
    pub fn wrap_int(&mut self, number: i64) -> Allocated {
        layout::immediate(number).map_or_else(|| self.box_int(number), Ok)
    }

    #[cold]
    fn box_int(&mut self, number: i64) -> Allocated {
        let object = self.pool.allocate(BOX_WORDS)?;
        set_header(object, TypeId::OPTIONAL_INT, 0);
        set(object, COUNT, 1);
        set(object, BOXED, number as Word);
        Ok(object)
    }

    /// An owned object that drops `value` when it is released.
    pub fn new_handle(&mut self, value: Box<dyn Any>) -> Allocated {
        let handle = self.pool.allocate(HANDLE_WORDS)?;
        set_header(handle, TypeId::HANDLE, 0);
        set(handle, 1, Box::into_raw(Box::new(value)).expose_provenance() as Word);
        Ok(handle)
    }

    pub(crate) fn free_handle(&mut self, handle: Word) {
        // SAFETY: `new_handle` leaked this box, and the handle's one owner is letting go.
        drop(unsafe { Box::from_raw(pointer::<Box<dyn Any>>(get(handle, 1))) });
        self.pool.free(handle, HANDLE_WORDS);
    }
}
