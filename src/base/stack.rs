//! Recursion to a depth that the input decides. The stack grows on demand, so it cannot overflow.

use std::ops::{Deref, DerefMut};

/// The stack space that must be free. It covers the most that is used between two calls of
/// [`deep`], even in a debug build.
const HEADROOM: usize = 1 << 20;
/// The size of each new stack segment.
const SEGMENT: usize = 16 << 20;

/// Runs one level of a recursion, on a fresh stack segment if this one is nearly full.
#[inline]
pub fn deep<T>(level: impl FnOnce() -> T) -> T {
    with_stack(HEADROOM, SEGMENT, level)
}

/// Runs `work` on a fresh stack segment of `segment` bytes, unless `headroom` bytes are free.
#[cfg(not(target_family = "wasm"))]
pub use stacker::maybe_grow as with_stack;

/// WebAssembly's call stack is the browser's, and cannot grow. There the limits on depth are lower,
/// and the playground recovers from an overflow by starting a new instance.
#[cfg(target_family = "wasm")]
pub fn with_stack<T>(_headroom: usize, _segment: usize, work: impl FnOnce() -> T) -> T {
    work()
}

/// Wraps a child in a recursive structure of any depth, so that dropping it goes through [`deep`].
#[derive(Clone, Debug)]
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

impl<T> DerefMut for Deep<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("it is emptied only when it is dropped")
    }
}

impl<T> Drop for Deep<T> {
    fn drop(&mut self) {
        deep(|| self.0 = None);
    }
}
