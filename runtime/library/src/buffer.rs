//! Bytes that grow, and trap OOM where a `Vec` would abort.

use crate::trap::Fallible;

#[derive(Default)]
pub struct Buffer(Vec<u8>);

impl Buffer {
    #[inline(always)]
    pub fn push(&mut self, bytes: &[u8]) -> Fallible<()> {
        while self.0.capacity() - self.0.len() < bytes.len() {
            self.grow(bytes.len())?;
        }
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, more: usize) -> Fallible<()> {
        Ok(self.0.try_reserve(more.max(256))?)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl std::ops::Deref for Buffer {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

/// `Vec::push`, for a vector whose length the program's data decides.
#[inline]
pub fn try_push<T>(items: &mut Vec<T>, item: T) -> Fallible<()> {
    items.try_reserve(1)?;
    items.push(item);
    Ok(())
}
