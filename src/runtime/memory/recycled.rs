//! Buffers that a thread keeps from one puzzle to the next.

use std::any::Any;
use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

thread_local! {
    static KEPT: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// Enough for both sides of a two-sided search. It bounds what a thread holds between puzzles.
const MOST_KEPT: usize = 12;

/// A value as this thread last left it, or a default one. Allocating afresh would cost a small puzzle more than
/// its search. Whoever holds one keeps it small, since it counts toward no limit while it waits.
#[derive(Debug)]
pub(crate) struct Recycled<T: Any>(Option<Box<T>>);

impl<T: Any + Default> Recycled<T> {
    pub(crate) fn take() -> Self {
        let kept = KEPT.with_borrow_mut(|kept| {
            let index = kept.iter().rposition(|value| value.is::<T>())?;
            kept.remove(index).downcast().ok()
        });
        Self(Some(kept.unwrap_or_default()))
    }
}

impl<T: Any> Deref for Recycled<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0.as_ref().expect("present until dropped")
    }
}

impl<T: Any> DerefMut for Recycled<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("present until dropped")
    }
}

impl<T: Any> Drop for Recycled<T> {
    fn drop(&mut self) {
        let Some(value) = self.0.take() else { return };
        let _ = KEPT.try_with(|kept| {
            let mut kept = kept.borrow_mut();
            if kept.len() == MOST_KEPT {
                kept.remove(0);
            }
            kept.push(value);
        });
    }
}
