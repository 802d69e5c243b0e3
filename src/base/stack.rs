//! Recursion whose depth the user decides, made safe on any thread's stack.

use std::ops::Deref;

/// Covers the deepest stretch of calls between two uses of [`deep`], in a debug build too.
const HEADROOM: usize = 1 << 20;
const SEGMENT: usize = 16 << 20;

/// Runs one level of a recursion, on a fresh stack segment if this one is nearly full.
#[inline]
pub fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(HEADROOM, SEGMENT, level)
}

/// A link in a structure of any depth. Dropping such a structure is a recursion too.
#[derive(Debug)]
pub struct Deep<T>(Option<T>);

impl<T> Deep<T> {
    pub fn new(value: T) -> Self {
        Self(Some(value))
    }
}

impl<T> Deref for Deep<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("emptied only when dropped")
    }
}

impl<T> Drop for Deep<T> {
    fn drop(&mut self) {
        deep(|| self.0 = None);
    }
}
